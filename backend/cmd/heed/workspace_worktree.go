package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/loginenv"
	"heed/backend/shellword"
)

func worktreeCommand() *cobra.Command {
	return group("worktree", "Make or remove a git worktree with a workspace of its own",
		"  heed workspace worktree add shop fix-login -- claude\n  heed workspace worktree rm fix-login",
		worktreeAddCommand(), worktreeRmCommand())
}

func worktreeAddCommand() *cobra.Command {
	var asJSON *bool
	command := workspaceVerb("add WORKSPACE BRANCH [-- CMD...]", "Make a branch and worktree, open a terminal in it and print the terminal's id", cobra.MinimumNArgs(2),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			made, err := daemon.NewWorktree(ctx, args[0], api.NewWorktree{
				Branch: args[1], Run: shellword.Join(args[2:]...), DesktopEnv: loginenv.Desktop(os.Environ()),
			})
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(made)
			}
			fmt.Println(made.Terminal.ID)
			return nil
		})
	command.Long = command.Short + ".\nThe terminal runs the workspace's set-up command, and then CMD if that succeeded."
	asJSON = jsonFlag(command)
	return command
}

func worktreeRmCommand() *cobra.Command {
	var force bool
	command := workspaceVerb("rm WORKSPACE", "Close a worktree's tabs and delete its folder; asks first if it holds unsaved work", cobra.ExactArgs(1),
		func(ctx context.Context, daemon *client.Client, args []string) (err error) {
			if !force {
				if force, err = confirmUnsavedWork(ctx, daemon, args[0]); err != nil {
					return err
				}
			}
			return daemon.RemoveWorktree(ctx, args[0], force)
		})
	command.Aliases = []string{"remove"}
	command.Flags().BoolVarP(&force, "yes", "y", false, "remove it without asking, even with uncommitted files or unmerged commits")
	return command
}

// confirmUnsavedWork names what is at risk and asks. It reports whether there is such work, and fails unless the user agrees.
func confirmUnsavedWork(ctx context.Context, daemon *client.Client, workspace string) (bool, error) {
	work, err := daemon.UnsavedWork(ctx, workspace)
	if err != nil || len(work.Uncommitted)+len(work.Unmerged) == 0 {
		return false, err
	}
	for _, file := range work.Uncommitted {
		fmt.Fprintln(os.Stderr, "uncommitted:", oneLine(file))
	}
	for _, subject := range work.Unmerged {
		fmt.Fprintln(os.Stderr, "unmerged:   ", oneLine(subject))
	}
	return true, confirm("Uncommitted files will be lost; commits on a branch stay there. Remove the worktree?")
}
