package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

var waitTargets = []string{"working", "blocked", "idle", "unknown", "finished", "needs_input", "failed", "exited"}

// waiter holds the flags of wait. An empty target is any state but working.
type waiter struct {
	target string
	anyOne bool
}

func waitCommand() *cobra.Command {
	var w waiter
	command := &cobra.Command{
		Use:   "wait ID...",
		Short: "Block until an agent stops working, or reaches a state",
		Long: `Block until each terminal has stopped working, or with --for, is in that state.
Without --for, the exit code is 3 if an agent needs input and 4 if its turn or command failed.`,
		Example: `  heed wait api --timeout 10m
  heed wait api --for working
  heed wait api web docs --any`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeTerminals,
		PreRunE: func(*cobra.Command, []string) error {
			if w.target != "" && !slices.Contains(waitTargets, w.target) {
				return usagef("--for takes one of %v, not %q", waitTargets, w.target)
			}
			return nil
		},
	}
	command.Flags().StringVar(&w.target, "for", "", fmt.Sprintf("one of %v", waitTargets))
	command.Flags().BoolVar(&w.anyOne, "any", false, "return when the first terminal is there")
	command.Flags().Bool("all", false, "return when all of them are there (the default)")
	command.MarkFlagsMutuallyExclusive("any", "all")
	_ = command.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(waitTargets, cobra.ShellCompDirectiveNoFileComp))
	timeout, asJSON := timeoutFlag(command), jsonFlag(command)
	command.RunE = withDaemon(timeout.bound(func(ctx context.Context, daemon *client.Client, args []string) error {
		arrived, err := w.wait(ctx, daemon, args)
		if err != nil {
			return err
		}
		w.consume(ctx, daemon, arrived)
		return w.conclude(arrived, *asJSON, len(args) > 1)
	}))
	return command
}

// wait returns each terminal as it was when it arrived at the target.
func (w waiter) wait(ctx context.Context, daemon *client.Client, references []string) ([]api.Terminal, error) {
	events, err := daemon.Follow(ctx)
	if err != nil {
		return nil, err
	}
	defer events.Close()
	pending, ended, err := resolve(ctx, daemon, references)
	if err != nil {
		return nil, err
	}

	if w.wantsAnswers() {
		holding, stop := context.WithCancel(ctx)
		defer stop()
		wait := api.Wait{TerminalIDs: slices.Collect(maps.Keys(pending)), Conversation: ownConversation()}
		go func() { _ = daemon.HoldAnswers(holding, wait) }() // at worst the user is called
	}

	var arrived []api.Terminal
	for updates := slices.Concat(ended, events.Snapshot.Terminals); ; {
		for _, terminal := range updates {
			if reference, ok := pending[terminal.ID]; ok && w.hasArrived(terminal) {
				arrived = append(arrived, terminal)
				delete(pending, terminal.ID)
			} else if ok && terminal.Exited {
				return nil, fmt.Errorf("%s exited with code %d, and was never %s", reference, terminal.ExitCode, w.target)
			}
		}
		isOneEnough := w.anyOne && len(arrived) > 0
		if len(pending) == 0 || isOneEnough {
			return arrived, nil
		}
		event, err := events.Next(ctx)
		if err != nil {
			return nil, fmt.Errorf("waiting for %v: %w", slices.Sorted(maps.Values(pending)), err)
		}
		if reference, ok := pending[event.TerminalID]; ok && event.Type == api.EventClosed {
			return nil, fmt.Errorf("%s was closed", reference)
		}
		updates = nil
		if event.Terminal != nil {
			updates = []api.Terminal{*event.Terminal}
		}
	}
}

// wantsAnswers reports whether a finished turn is what the wait is for.
func (w waiter) wantsAnswers() bool {
	return w.target == "" || w.target == "finished" || w.target == "idle"
}

// consume spares the user the call for the answers that an agent has waited for.
func (w waiter) consume(ctx context.Context, daemon *client.Client, arrived []api.Terminal) {
	for _, terminal := range arrived {
		if w.wantsAnswers() && terminal.Outcome == api.OutcomeFinished {
			_ = daemon.ConsumeAnswer(ctx, terminal.ID, api.Answer{Turn: terminal.Turn, Conversation: ownConversation()}) // at worst the user is called
		}
	}
}

// resolve maps each terminal's id to what the user called it. Ended holds those
// whose command was over, and whose tab had closed, before anyone waited for it.
func resolve(ctx context.Context, daemon *client.Client, references []string) (called map[string]string, ended []api.Terminal, err error) {
	called = map[string]string{}
	for _, reference := range references {
		terminal, err := daemon.Terminal(ctx, reference)
		if refused, ok := errors.AsType[*client.Error](err); ok && refused.Status == http.StatusNotFound {
			if last, unknown := daemon.Ended(ctx, reference); unknown == nil {
				ended = append(ended, last)
				called[last.ID] = reference
				continue
			}
		}
		if err != nil {
			return nil, nil, err
		}
		called[terminal.ID] = reference
	}
	return called, ended, nil
}

func (w waiter) hasArrived(t api.Terminal) bool {
	switch w.target {
	case "":
		// A program that has said nothing yet may be an agent on its way up, or a plain command at work.
		mayBeWorking := t.State == api.StateUnknown && t.Running
		isBusy := t.State == api.StateWorking || mayBeWorking
		return t.Exited || !isBusy
	case "exited":
		return t.Exited
	case "needs_input":
		return t.State == api.StateBlocked
	case "finished", "failed":
		// A user who is watching clears the attention at once.
		endedSo := t.State == api.StateIdle && string(t.Outcome) == w.target
		return string(t.Attention) == w.target || endedSo
	default:
		return string(t.State) == w.target
	}
}

func (w waiter) conclude(arrived []api.Terminal, asJSON, several bool) error {
	code := exitOK
	var rows [][]string
	for _, terminal := range arrived {
		rows = append(rows, []string{terminal.ID, statusOf(terminal), terminal.Title})
		if w.target == "" {
			code = max(code, exitCodeAtRest(terminal))
		}
	}
	if asJSON {
		if err := printJSON(arrived); err != nil {
			return err
		}
	} else if several {
		printTable([]string{"ID", "STATUS", "TITLE"}, rows)
	}
	return code
}

func exitCodeAtRest(t api.Terminal) exitCode {
	switch {
	case t.State == api.StateBlocked:
		return exitNeedsInput
	case t.Attention == api.AttentionFailed, t.Outcome == api.OutcomeFailed, t.Exited && t.ExitCode != 0:
		return exitTurnFailed
	default:
		return exitOK
	}
}
