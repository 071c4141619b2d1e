package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func daemonCommand() *cobra.Command {
	return group("daemon", "Start, stop, restart or inspect the daemon", "  heed daemon status",
		&cobra.Command{
			Use: "start", Short: "Start the daemon, unless it runs", Args: cobra.NoArgs,
			RunE: withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error { return warnOfProblems(ctx, daemon) }),
		},
		daemonStop(), daemonStatus(), daemonRestart(), daemonRun(), daemonServe(),
	)
}

func daemonStatus() *cobra.Command {
	command := &cobra.Command{Use: "status", Short: "Describe the daemon; exit code 1 if it is not running", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		daemon, err := client.Default()
		if err != nil {
			return err
		}
		info, err := daemon.Daemon(command.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(info)
		}
		fmt.Printf("running: version %s, pid %d\nterminals: %d\nwindows: %d\nsocket: %s\nsettings: %s\n",
			info.Version, info.PID, info.Terminals, info.Windows, info.Socket, info.ConfigPath)
		return warnOfProblems(command.Context(), daemon)
	}
	return command
}
