package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func daemonCommand() *cobra.Command {
	return group("daemon", "Start, stop or inspect the daemon that holds the terminals", "  heed daemon status",
		&cobra.Command{
			Use: "start", Short: "Start the daemon, unless it runs", Args: cobra.NoArgs,
			RunE: withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error { return warnOfProblems(ctx, daemon) }),
		},
		&cobra.Command{Use: "stop", Short: "End every terminal and the daemon; the tabs come back at the next start", Args: cobra.NoArgs, RunE: stopDaemon},
		daemonStatus(), daemonRestart(), daemonRun(),
	)
}

func stopDaemon(command *cobra.Command, _ []string) error {
	daemon, err := client.Default()
	if err != nil {
		return err
	}
	if err := daemon.Stop(command.Context()); !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	return nil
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
