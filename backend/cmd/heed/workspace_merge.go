package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

type mergeFlags struct {
	api.NewMerge

	onlyCommits, yes, dryRun bool
	asJSON                   *bool
}

func worktreeMergeCommand() *cobra.Command {
	var flags mergeFlags
	command := workspaceVerb("merge WORKTREE", "Merge a worktree into the branch that it was made from, or change nothing", cobra.ExactArgs(1),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			return needsNewDaemon(mergeWorktree(ctx, daemon, args[0], flags))
		})
	command.Long = command.Short + ".\nIt uses your git, with your hooks and signing, and never pushes. On a terminal it asks first."
	command.Example = "  heed workspace worktree merge fix-login\n  heed workspace worktree merge fix-login --squash --commit -m 'Fix the login'"
	command.Flags().BoolVar(&flags.Squash, "squash", false, "give the target one commit with all the changes")
	command.Flags().BoolVar(&flags.Commit, "commit", false, "first commit what is uncommitted in the worktree")
	command.Flags().BoolVar(&flags.onlyCommits, "only-commits", false, "leave what is uncommitted in the worktree")
	command.Flags().StringVarP(&flags.Message, "message", "m", "", "message for --commit and --squash, or else for the merge commit")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "ask nothing, and merge in spite of a warning; the worktree stays")
	command.Flags().BoolVarP(&flags.dryRun, "dry-run", "n", false, "only show what would be merged")
	command.MarkFlagsMutuallyExclusive("commit", "only-commits")
	flags.asJSON = jsonFlag(command)
	return command
}

func needsNewDaemon(err error) error {
	if isUnknownRoute(err) {
		return errors.New("the daemon is from before an update, and cannot do this: run `heed daemon restart`")
	}
	return err
}

func (f mergeFlags) asks() bool { return isTerminal(os.Stdin) && !f.yes && !*f.asJSON }

func mergeWorktree(ctx context.Context, daemon *client.Client, reference string, flags mergeFlags) error {
	done := explainDelay()
	plan, err := daemon.PlanMerge(ctx, reference)
	done()
	if err != nil {
		return err
	}
	if flags.dryRun && *flags.asJSON {
		return printJSON(plan)
	}
	if plan.CommitCount == 0 && (plan.UncommittedCount == 0 || flags.onlyCommits) {
		return fmt.Errorf("there is nothing to merge: %s has every commit of %s", plan.Target, plan.Name)
	}
	printMergePlan(plan)
	if flags.dryRun {
		return nil
	}
	request, err := agreeOnMerge(plan, flags)
	if err != nil {
		return err
	}
	result, err := mergeUntilInterrupted(ctx, daemon, plan.WorkspaceID, request)
	if client.IsChanged(err) && flags.asks() {
		fmt.Fprintln(os.Stderr, "That has changed meanwhile:")
		return mergeWorktree(ctx, daemon, plan.WorkspaceID, flags)
	}
	if err != nil {
		return err
	}
	if *flags.asJSON {
		if err := printJSON(result); err != nil {
			return err
		}
	}
	if result.Failure != nil {
		return explainMergeFailure(ctx, daemon, result, flags.asks())
	}
	if !*flags.asJSON {
		fmt.Printf("Merged %s into %s, which is now at %s.\n", text.Flat(plan.Name), text.Flat(plan.Target), result.Commit)
	}
	printLines("", result.Notes)
	if flags.asks() && plan.Removable {
		return offerRemoval(ctx, daemon, plan.WorkspaceID)
	}
	return nil
}

func printLines(margin string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, margin+text.Flat(line))
	}
}

func printMergePlan(plan api.MergePlan) {
	lines := []string{fmt.Sprintf("%s into %s, in %s:", plan.Name, plan.Target, shortPath(cmp.Or(plan.TargetFolder, "a temporary checkout")))}
	for _, commit := range plan.Commits {
		lines = append(lines, commit.ID+" "+commit.Subject)
	}
	if more := plan.CommitCount - len(plan.Commits); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more commits", more))
	}
	for _, file := range plan.Uncommitted {
		lines = append(lines, fmt.Sprintf("uncommitted, %s: %s", file.Change, file.Path))
	}
	if more := plan.UncommittedCount - len(plan.Uncommitted); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more uncommitted files", more))
	}
	printLines("", lines[:1])
	printLines("  ", lines[1:])
	printLines("", plan.Notes)
	printLines("", plan.Warnings)
}

// agreeOnMerge settles what the flags leave open. A script is never asked, so it is refused where there is a doubt.
func agreeOnMerge(plan api.MergePlan, flags mergeFlags) (api.NewMerge, error) {
	request := flags.NewMerge
	request.Token = plan.Token
	isOpen := plan.UncommittedCount > 0 && !request.Commit && !flags.onlyCommits
	if !flags.asks() {
		switch {
		case isOpen:
			return request, errors.New("the worktree has uncommitted files, so nothing was done; pass --commit with -m MESSAGE, or --only-commits")
		case len(plan.Warnings) > 0 && !flags.yes:
			return request, errors.New("there is a warning, so nothing was done; pass --yes to go on")
		}
		return request, nil
	}
	if isOpen {
		request.Commit = confirm("Commit the uncommitted files first?") == nil
	}
	if request.Commit && plan.UncommittedCount > 0 && request.Message == "" {
		fmt.Fprint(os.Stderr, onHost("Commit message: "))
		request.Message, _ = input.ReadString('\n') // the daemon refuses an empty one
	}
	verb := "Merge"
	if request.Squash {
		verb = "Squash"
	}
	return request, confirm(fmt.Sprintf("%s into %s?", verb, text.Flat(plan.Target)))
}

// mergeUntilInterrupted cancels the merge on Ctrl+C, and still waits to hear how it ended. A second Ctrl+C does not wait.
func mergeUntilInterrupted(ctx context.Context, daemon *client.Client, id string, request api.NewMerge) (api.MergeResult, error) {
	defer explainDelay()()
	interrupted, stopListening := signal.NotifyContext(ctx, os.Interrupt)
	defer stopListening()
	defer context.AfterFunc(interrupted, func() {
		stopListening()
		_ = daemon.CancelMerge(ctx, id) // the merge's own answer tells what happened
	})()
	return daemon.Merge(ctx, id, request)
}

func explainMergeFailure(ctx context.Context, daemon *client.Client, result api.MergeResult, asks bool) error {
	failure := result.Failure
	printLines("", []string{failure.Summary})
	printLines("  ", failure.Files)
	if failure.Output != "" {
		fmt.Fprintln(os.Stderr, text.PrintableLines(failure.Output))
	}
	printLines("", result.Notes)
	if asks && failure.AgentID != "" && confirm("Send this to the worktree's agent?") == nil {
		message, err := daemon.Send(ctx, failure.AgentID, api.NewMessage{Text: failure.ForAgent})
		if err != nil {
			return err
		}
		printLines("", []string{strings.TrimSpace(fmt.Sprintf("The message is %s. %s", message.Receipt, message.Reason))})
	}
	if len(result.Notes) > 0 {
		return errors.New("nothing was merged")
	}
	return errors.New("nothing was merged, and both checkouts are as they were")
}

// offerRemoval takes a no as no failure, since the merge is made.
func offerRemoval(ctx context.Context, daemon *client.Client, id string) error {
	for {
		account, err := daemon.WorktreeLosses(ctx, id)
		if err != nil {
			printLines("", []string{"The worktree stays: " + err.Error()})
			return nil
		}
		printAccount(account)
		if agreed := confirm("Remove the worktree, and close its tabs?") == nil; !agreed {
			return nil
		}
		if err := daemon.RemoveConfirmedWorktree(ctx, id, account.Token); !client.IsChanged(err) {
			return err
		}
		fmt.Fprintln(os.Stderr, "That has changed meanwhile:")
	}
}
