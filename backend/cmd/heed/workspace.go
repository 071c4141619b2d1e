package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/text"
)

func workspaceCommand() *cobra.Command {
	command := group("workspace", "Group tabs by project, and make git worktrees",
		"  heed workspace add ~/src/shop\n  heed new --workspace shop -- claude\n  heed workspace worktree add shop fix-login -- claude",
		workspaceLsCommand(), workspaceAddCommand(), workspaceRenameCommand(), workspaceRmCommand(),
		workspaceSetupCommand(), workspaceMoveCommand(), worktreeCommand(),
	)
	command.Long = "A workspace is a name and a folder. WORKSPACE is its id, its name or a unique prefix of its id."
	return command
}

func workspaceLsCommand() *cobra.Command {
	command := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the workspaces", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		workspaces, err := daemon.Workspaces(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(workspaces)
		}
		printWorkspaces(workspaces)
		return warnOfProblems(ctx, daemon)
	})
	return command
}

// printWorkspaces adds a last column only where a worktree has something to say in it.
func printWorkspaces(workspaces []api.Workspace) {
	headings := []string{"ID", "NAME", "STATUS", "BRANCH", "FOLDER", "COMMITS"}
	rows := workspaceRows(workspaces, "")
	if last := len(headings) - 1; !slices.ContainsFunc(rows, func(row []string) bool { return row[last] != "-" }) {
		headings = headings[:last]
		for i := range rows {
			rows[i] = rows[i][:last]
		}
	}
	printTable(headings, rows)
	for _, w := range workspaces {
		if w.OtherWorktrees != nil && isTerminal(os.Stdout) {
			fmt.Fprintf(os.Stderr, "%s has other worktrees, which `heed workspace worktree ls` lists.\n", text.Flat(w.Name))
		}
	}
}

func describeStanding(w api.Workspace) string {
	switch {
	case w.Merged:
		return "merged into " + w.Target
	case w.Ahead > 0:
		return fmt.Sprintf("%d ahead of %s", w.Ahead, w.Target)
	}
	return "-"
}

// workspaceRows lists the workspaces under one parent, each followed by its worktrees.
func workspaceRows(workspaces []api.Workspace, parentID string) (rows [][]string) {
	margin := ""
	if parentID != "" && isTerminal(os.Stdout) {
		margin = "  "
	}
	for _, w := range workspaces {
		if w.ParentID == parentID {
			rows = append(rows, []string{w.ID, margin + w.Name, string(w.Status), cmp.Or(w.Branch, "-"), shortPath(w.Folder), describeStanding(w)})
			rows = append(rows, workspaceRows(workspaces, w.ID)...)
		}
	}
	return rows
}

func workspaceAddCommand() *cobra.Command {
	var request api.NewWorkspace
	command := &cobra.Command{
		Use:               "add [FOLDER]",
		Short:             "Add a workspace, by default for the current folder, and print its id",
		Example:           "  heed workspace add ~/src/shop --name shop\n  heed workspace add --from \"$HEED_TERMINAL_ID\"",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		PreRunE: func(command *cobra.Command, args []string) (err error) {
			if !command.Flags().Changed("from") {
				request.Folder, err = filepath.Abs(loginenv.ExpandHome(os.Environ(), cmp.Or(args...)))
			} else if len(args) > 0 || request.FromTerminal == "" {
				err = usagef("--from takes a terminal's id or name, in place of a folder")
			}
			return err
		},
	}
	command.Flags().StringVar(&request.Name, "name", "", "name of the workspace (default: the folder's)")
	command.Flags().StringVar(&request.FromTerminal, "from", "", "terminal whose git root is the folder; its tab moves to the workspace")
	_ = command.RegisterFlagCompletionFunc("from", completeTerminals)
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		workspace, err := daemon.NewWorkspace(ctx, request)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(workspace)
		}
		fmt.Println(workspace.ID)
		return nil
	})
	return command
}

// workspaceVerb is a command whose first argument is a workspace.
func workspaceVerb(use, short string, args cobra.PositionalArgs, run verb) *cobra.Command {
	named := func(_ *cobra.Command, args []string) error {
		if args[0] == "" {
			return usagef("the workspace's id or name is empty")
		}
		return nil
	}
	return &cobra.Command{Use: use, Short: short, Args: cobra.MatchAll(args, named), ValidArgsFunction: completeWorkspace, RunE: withDaemon(run)}
}

func workspaceRenameCommand() *cobra.Command {
	return workspaceVerb("rename WORKSPACE NAME", "Rename a workspace", cobra.ExactArgs(2),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			_, err := daemon.ChangeWorkspace(ctx, args[0], api.WorkspaceChange{Name: &args[1]})
			return err
		})
}

func workspaceRmCommand() *cobra.Command {
	command := workspaceVerb("rm WORKSPACE", "Remove a workspace; its tabs stay open and its files stay", cobra.ExactArgs(1),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			return daemon.RemoveWorkspace(ctx, args[0])
		})
	command.Aliases = []string{"remove"}
	return command
}

func workspaceSetupCommand() *cobra.Command {
	command := workspaceVerb("setup WORKSPACE [LINE]", "Show or set the command that runs in each new worktree; '' removes it", cobra.RangeArgs(1, 2),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			workspace, err := daemon.Workspace(ctx, args[0])
			if err == nil && workspace.ParentID != "" {
				workspace, err = daemon.Workspace(ctx, workspace.ParentID)
			}
			switch {
			case err == nil && len(args) > 1:
				_, err = daemon.ChangeWorkspace(ctx, workspace.ID, api.WorkspaceChange{Setup: &args[1]})
			case workspace.Setup != "":
				fmt.Println(text.PrintableLines(workspace.Setup))
			}
			return err
		})
	command.Example = `  heed workspace setup shop 'cp "$HEED_REPOSITORY/.env" . && npm ci'`
	return command
}

func workspaceMoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "move ID WORKSPACE",
		Short:   "Move a terminal's tab to a workspace; '' takes it out of any",
		Example: "  heed workspace move 3fa2 shop",
		Args:    cobra.ExactArgs(2),
		ValidArgsFunction: func(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return completeTerminal(command, args, prefix)
			}
			return completeWorkspace(command, args[1:], prefix)
		},
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			terminal, err := daemon.Terminal(ctx, args[0])
			if err != nil {
				return err
			}
			return daemon.ChangeTab(ctx, terminal.TabID, api.TabChange{WorkspaceID: &args[1]})
		}),
	}
}

// completeWorkspace completes the first argument with a workspace's name.
func completeWorkspace(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if daemon, err := client.Default(); err == nil && len(args) == 0 {
		workspaces, _ := daemon.Workspaces(command.Context())
		for _, workspace := range workspaces {
			choices = append(choices, cobra.CompletionWithDesc(workspace.Name, text.Flat(workspace.Folder)))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
