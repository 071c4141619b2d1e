package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/feature/workspace"
	"heed/backend/session/loss"
	"heed/backend/status/agent"
	"heed/backend/sys/git"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

func isUnknownRoute(err error) bool {
	refused, ok := errors.AsType[*client.Error](err)
	return ok && strings.HasPrefix(refused.Message, "this daemon has no route")
}

// removeThroughOutdatedDaemon works with a daemon that is too old to list what would be lost. That daemon
// cannot check that a yes is for what was shown, so this removes only a worktree in which it finds nothing at risk.
func removeThroughOutdatedDaemon(ctx context.Context, daemon *client.Client, id string) error {
	const ways = "the daemon is from before an update, and cannot check an answer against what you were shown, so nothing was done; " +
		"save or end what is at risk and try again, pass --yes to remove the worktree whatever it holds, or run `heed daemon restart` first"
	account, err := ownAccount(ctx, daemon, id)
	if err != nil {
		return fmt.Errorf("%w; %s", err, ways)
	}
	if len(account.Losses)+len(account.Notes) > 0 {
		printAccount(account)
		return errors.New(ways)
	}
	return daemon.RemoveWorktree(ctx, id, false)
}

// ownAccount looks at a worktree without the daemon's help. Each of its notes is a reason to stop.
func ownAccount(ctx context.Context, daemon *client.Client, id string) (api.Account, error) {
	survey, err := surveyStored(ctx, id)
	if err != nil {
		return api.Account{}, err
	}
	items, err := lossesInTerminals(ctx, daemon, id, survey.Folder)
	for _, found := range survey.Losses {
		items = append(items, loss.Item{Loss: found.Loss})
	}
	account := loss.Account(items)
	for _, subject := range survey.Unmerged {
		account.Notes = append(account.Notes, "Not merged: "+subject)
	}
	if survey.NewBranch != "" && survey.NewBranch != survey.Branch && !survey.DeletesBranch {
		account.Notes = append(account.Notes, "The branch "+survey.NewBranch+" may not be merged.")
	}
	return account, err
}

func surveyStored(ctx context.Context, id string) (git.Survey, error) {
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return git.Survey{}, err
	}
	registry, err := workspace.Open(workspace.FileIn(paths), func([]api.Workspace) {})
	if err != nil {
		return git.Survey{}, err
	}
	_, site, err := registry.FindWorktree(id)
	if err != nil {
		return git.Survey{}, err
	}
	if site.MovedTo != "" {
		return git.Survey{}, fmt.Errorf("the worktree was moved to %s, and `heed workspace rm` forgets it", site.MovedTo)
	}
	return git.New(ctx, os.Environ).Survey(site)
}

// lossesInTerminals lists the programs and parked messages of a workspace's terminals, and the programs that work in its folder.
func lossesInTerminals(ctx context.Context, daemon *client.Client, id, folder string) (items []loss.Item, err error) {
	terminals, err := daemon.Terminals(ctx)
	if err != nil {
		return nil, err
	}
	add := func(kind api.LossKind, text string) {
		items = append(items, loss.Item{Loss: api.Loss{Kind: kind, Text: text}})
	}
	inside := loss.WorkingIn(folder, os.Getpid())
	for _, terminal := range terminals {
		isOwn := terminal.WorkspaceID == id
		var programs []process.Info
		for _, info := range inside {
			if info.Session == terminal.PID && !agent.IsInteractiveShell(info.Argv) {
				programs = append(programs, info)
			}
		}
		if isOwn && !terminal.Exited {
			programs = append(programs, loss.JobLeaders(terminal.PID, os.Getpid())...)
		}
		slices.SortFunc(programs, func(a, b process.Info) int { return a.PID - b.PID })
		for _, info := range slices.CompactFunc(programs, func(a, b process.Info) bool { return a.PID == b.PID }) {
			add(api.LossProgram, loss.Describe(info))
		}
		if !isOwn {
			continue
		}
		if terminal.Running && len(programs) == 0 && terminal.ID != os.Getenv("HEED_TERMINAL_ID") {
			add(api.LossProgram, terminal.Title)
		}
		messages, err := daemon.Messages(ctx, terminal.ID)
		if err != nil {
			return nil, err
		}
		items = append(items, loss.Parked(messages)...)
	}
	return items, nil
}
