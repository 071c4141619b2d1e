package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
)

func newCommand() *cobra.Command {
	var request api.NewTerminal
	var size, split string
	var env []string
	command := &cobra.Command{
		Use:   "new [flags] [-- CMD...]",
		Short: "Open a terminal and print its id",
		Long: `Open a terminal with your shell, or with CMD, and print its id. A terminal closes when CMD succeeds, and stays when it fails.
One that an agent opens is listed under that agent, in its workspace.`,
		Example: `  heed new --name api --cwd ~/src/api -- claude
  heed new --run 'npm run dev' --beside api --split right`,
		PreRunE: func(_ *cobra.Command, args []string) error {
			request.Command = args
			request.Split = api.Direction(split)
			request.Conversation = ownConversation()
			request.DesktopEnv = loginenv.Desktop(os.Environ())
			return fillRequest(&request, size, env)
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&request.Cwd, "cwd", "", "folder to start in (default: the workspace's, or the current one)")
	flags.StringVar(&request.Name, "name", "", "name of the tab")
	flags.StringVar(&request.Workspace, "workspace", "", "id or name of the workspace (default: the calling tab's, for a folder inside it)")
	flags.StringVar(&size, "size", "", "columns and rows until a window shows it (default 120x36)")
	flags.StringArrayVar(&env, "env", nil, "K=V to add to the environment; repeatable")
	flags.StringVar(&request.Run, "run", "", "command line for the shell to run at its first prompt")
	flags.StringVar(&request.Beside, "beside", "", "terminal whose folder and workspace are the defaults")
	flags.StringVar(&split, "split", "", "right or down: open a pane in the tab of --beside")
	asJSON := jsonFlag(command)
	_ = command.MarkFlagDirname("cwd")
	_ = command.RegisterFlagCompletionFunc("beside", completeTerminals)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		terminal, err := daemon.NewTerminal(ctx, request)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(terminal)
		}
		fmt.Println(terminal.ID)
		return warnOfProblems(ctx, daemon)
	})
	return command
}

func fillRequest(request *api.NewTerminal, size string, env []string) (err error) {
	if size != "" {
		cols, rows, _ := strings.Cut(strings.ToLower(size), "x")
		request.Cols, _ = strconv.Atoi(cols)
		request.Rows, _ = strconv.Atoi(rows)
		if request.Cols < 1 || request.Rows < 1 {
			return usagef("--size takes columns and rows, such as 120x36, not %q", size)
		}
	}
	request.Env = map[string]string{}
	for _, pair := range env {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return usagef("--env takes K=V, not %q", pair)
		}
		request.Env[name] = value
	}
	inheritsFolder := request.Workspace != "" || request.Beside != ""
	if request.Cwd != "" || !inheritsFolder {
		if request.Cwd, err = filepath.Abs(loginenv.ExpandHome(os.Environ(), request.Cwd)); err != nil {
			return fmt.Errorf("cannot tell the current folder, so give a full path with --cwd: %w", err)
		}
	}
	return nil
}
