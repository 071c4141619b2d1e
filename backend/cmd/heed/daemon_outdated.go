package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/session/invocation"
	"heed/backend/session/loss"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

// A daemon from before there was a holder is the parent of its programs, so replacing it ends them.

func restartOutdated(ctx context.Context, daemon *client.Client, self string, isConfirmed bool) error {
	if err := checkRoomForTabs(); err != nil {
		return err
	}
	if !isConfirmed {
		if err := confirmRestart(ctx, daemon); err != nil {
			return err
		}
	}
	if os.Getenv("HEED_TERMINAL_ID") != "" {
		// This terminal is about to end, so the command runs again outside it.
		return daemon.Restart(ctx, self)
	}
	if err := replaceAndResume(ctx, daemon, self); err != nil {
		return err
	}
	return noteDoubts(ctx, daemon)
}

// checkRoomForTabs refuses on a full disk, where such a daemon would end without a word and lose its tabs.
func checkRoomForTabs() error {
	const roomForTabs = 256 << 10
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return err
	}
	probe := filepath.Join(paths.State, "room-for-tabs")
	defer os.Remove(probe)
	if err := store.WriteAtomic(probe, make([]byte, roomForTabs)); err != nil {
		return fmt.Errorf("nothing was done, since the tabs could not be saved: %w", err)
	}
	return nil
}

func replaceAndResume(ctx context.Context, daemon *client.Client, heedPath string) error {
	before, err := daemon.Terminals(ctx)
	if err != nil {
		return err
	}
	old, err := daemon.Daemon(ctx)
	if err != nil {
		return err
	}
	// The agents are looked at while they live, since the daemon may be too old to record how they were started.
	requests := map[string]api.ResumeIfSure{}
	for _, t := range before {
		if t.Agent != "" {
			environ, isDirect := invocation.InspectDirectStart(old.PID, t.PID, t.Agent)
			requests[t.ID] = api.ResumeIfSure{Looked: true, State: t.State, Witnessed: isDirect, Environ: environ}
		}
	}
	if err := daemon.Replace(ctx, heedPath); err != nil {
		return err
	}
	var failures []error
	for _, t := range before {
		if request, hadAgent := requests[t.ID]; hadAgent {
			failures = append(failures, resumeIfSure(ctx, daemon, t.ID, request))
		}
	}
	return errors.Join(failures...)
}

// resumeIfSure takes up a terminal's offer, if it has one. An offer that is refused for a doubt is no failure.
func resumeIfSure(ctx context.Context, daemon *client.Client, id string, request api.ResumeIfSure) error {
	if restored, _ := daemon.Terminal(ctx, id); restored.Resume == nil {
		return nil
	}
	err := daemon.ResumeIfSure(ctx, id, request)
	if refused, _ := daemon.Terminal(ctx, id); refused.ResumeDoubt != "" {
		return nil
	}
	return err
}

func confirmRestart(ctx context.Context, daemon *client.Client) error {
	if !isTerminal(os.Stdout) { // a script reads the list from standard output; a person gets it with the question
		rows, err := runningRows(ctx, daemon)
		if err != nil {
			return err
		}
		printTable(nil, rows)
	}
	load := func() (api.Account, error) { return programsToEnd(ctx, daemon) }
	return confirmLosses("Restarting ends these programs, and then resumes each agent that Heed is sure of. Go on?", load, func(token string) error {
		account, err := load()
		if err == nil && account.Token != token {
			return &client.Error{Status: http.StatusPreconditionFailed}
		}
		return err
	})
}

// runningRows gives the id, title, program and status of each terminal that has a program in front, other than this command.
func runningRows(ctx context.Context, daemon *client.Client) (rows [][]string, err error) {
	terminals, err := daemon.Terminals(ctx)
	for _, t := range terminals {
		if t.Running && outdatedTerminal(t).ForegroundGroup() != os.Getpid() {
			rows = append(rows, []string{t.ID, t.Title, cmp.Or(t.AgentName, t.Program), statusOf(t)})
		}
	}
	return rows, err
}

// programsToEnd also works with a daemon that is too old to list its losses, since a restart is how that one is replaced.
func programsToEnd(ctx context.Context, daemon *client.Client) (api.Account, error) {
	account, err := daemon.DaemonLosses(ctx)
	if !isUnknownRoute(err) {
		return account, err
	}
	terminals, err := daemon.Terminals(ctx)
	var items []loss.Item
	for _, t := range terminals {
		items = append(items, loss.Terminals{Caller: os.Getpid()}.Programs(outdatedTerminal(t))...)
	}
	return loss.Account(items), err
}

// outdatedTerminal is a loss.Terminal as far as it can be seen from outside its daemon.
type outdatedTerminal api.Terminal

func (t outdatedTerminal) Info() api.Terminal         { return api.Terminal(t) }
func (t outdatedTerminal) ShellLine() string          { return "" }
func (t outdatedTerminal) WrappedShell() process.Info { return process.Info{} }

func (t outdatedTerminal) ForegroundGroup() int {
	first, _ := process.Inspect(t.PID)
	return first.FrontGroup
}
