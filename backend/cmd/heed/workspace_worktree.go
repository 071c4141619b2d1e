package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/shellword"
	"heed/backend/sys/text"
)

// noticeableDelay is when a person starts to wonder whether a command hangs.
const noticeableDelay = 3 * time.Second

func worktreeCommand() *cobra.Command {
	command := group("worktree", "Make, merge or remove a git worktree with a workspace of its own",
		"  heed workspace worktree add shop fix-login -- claude\n  heed workspace worktree rm fix-login",
		worktreeAddCommand(), worktreeMergeCommand(), worktreeRmCommand(), worktreeLsCommand(), worktreeOpenCommand())
	command.AddCommand(keepSetupCommand(), takeSetupCommand(), dropKeysCommand())
	return command
}

func worktreeAddCommand() *cobra.Command {
	var asJSON *bool
	var base string
	command := workspaceVerb("add WORKSPACE BRANCH [-- CMD...]", "Make a branch and worktree, open a terminal in it and print the terminal's id", cobra.MinimumNArgs(2),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			if base != "" {
				// A daemon that lacks this route would pass over the base.
				if _, err := daemon.Branches(ctx, args[0]); err != nil {
					return err
				}
			}
			done := explainDelay()
			made, err := daemon.NewWorktree(ctx, args[0], api.NewWorktree{
				Branch: args[1], Base: base, Run: shellword.Join(args[2:]...), DesktopEnv: loginenv.Desktop(os.Environ()),
			})
			done()
			if err != nil {
				return err
			}
			warnOfSameName(ctx, daemon, made.Workspace)
			if *asJSON {
				return printJSON(made)
			}
			fmt.Println(made.Terminal.ID)
			return nil
		})
	command.Long = command.Short + ".\nBRANCH is a local branch, a remote's, or a new one that starts at WORKSPACE's HEAD." +
		"\nThe terminal runs the workspace's set-up command, and then CMD if that succeeded."
	command.Flags().StringVar(&base, "base", "", "start BRANCH, which must then be new, at this branch, tag or commit")
	asJSON = jsonFlag(command)
	return command
}

// warnOfSameName speaks up when the name of a new worktree's workspace does not tell it from the others.
func warnOfSameName(ctx context.Context, daemon *client.Client, made api.Workspace) {
	workspaces, _ := daemon.Workspaces(ctx)
	for _, other := range workspaces {
		if other.Name == made.Name && other.ID != made.ID {
			fmt.Fprintf(os.Stderr, "heed: the workspace of %s is named %q too, so call the new one by its id, %s, or rename it\n",
				text.Flat(other.Folder), made.Name, made.ID)
			return
		}
	}
}

func worktreeRmCommand() *cobra.Command {
	var force bool
	command := workspaceVerb("rm WORKSPACE", "Close a worktree's tabs and delete its folder; asks first if that loses anything", cobra.ExactArgs(1),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			if force {
				defer explainDelay()()
				return daemon.RemoveWorktree(ctx, args[0], true)
			}
			return removeWorktreeAsking(ctx, daemon, args[0])
		})
	command.Aliases = []string{"remove"}
	command.Flags().BoolVarP(&force, "yes", "y", false, "remove it without asking, whatever files, commits and programs that loses")
	return command
}

func removeWorktreeAsking(ctx context.Context, daemon *client.Client, reference string) error {
	const question = "Remove the worktree?"
	// A name may pass to another workspace while the question is open.
	// Another tool's worktree may be no workspace, and is then found only by its id.
	id := reference
	if workspace, err := daemon.Workspace(ctx, reference); err == nil {
		id = workspace.ID
	}
	var wasAsked bool
	load := func() (api.Account, error) {
		done := explainDelay()
		account, err := daemon.WorktreeLosses(ctx, id)
		done()
		wasAsked = wasAsked || len(account.Losses) > 0
		if err != nil || wasAsked || len(account.Notes) == 0 {
			return account, err
		}
		printAccount(account)
		// Unmerged commits are not lost, but still need a yes: scripts rely on that to notice unfinished work.
		work, err := daemon.UnsavedWork(ctx, id)
		if err != nil || len(work.Unmerged) == 0 {
			return account, err
		}
		wasAsked = true
		return account, confirm(question)
	}
	err := confirmLosses(question, load, func(token string) error {
		defer explainDelay()()
		return daemon.RemoveConfirmedWorktree(ctx, id, token)
	})
	if isUnknownRoute(err) {
		return removeThroughOutdatedDaemon(ctx, daemon, id)
	}
	return err
}

// explainDelay tells a person what a request may be waiting for, unless done is called soon.
func explainDelay() (done func()) {
	timer := time.AfterFunc(noticeableDelay, func() {
		if isTerminal(os.Stderr) {
			fmt.Fprintln(os.Stderr, "heed: still waiting for git, one of its hooks, or another worktree of this repository; Ctrl+C gives up")
		}
	})
	return func() { timer.Stop() }
}
