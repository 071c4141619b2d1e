package main

import (
	"errors"
	"net/http"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func daemonRestart() *cobra.Command {
	command := &cobra.Command{
		Use: "restart", Short: "Replace the daemon, as after an update; every program runs on", Args: cobra.NoArgs,
		Long: "Replace the daemon with this version of Heed. Every terminal's programs run on, and the window reconnects by itself.\n" +
			"Only a daemon that is too old for that takes its programs with it. Heed then lists them, asks first, and resumes the agents.",
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask before ending the programs of a daemon that is too old")
	command.RunE = func(*cobra.Command, []string) error {
		ctx := command.Context()
		self, err := ownPath()
		if err != nil {
			return err
		}
		daemon, err := client.Connect(ctx, self)
		if isStandIn(err) {
			return daemon.HandOver(ctx, self)
		} else if err != nil {
			return err
		}
		info, err := daemon.Daemon(ctx)
		switch {
		case err != nil:
			return err
		case info.HolderPID == 0:
			return restartOutdated(ctx, daemon, self, *yes)
		}
		return daemon.HandOver(ctx, self)
	}
	return command
}

// isStandIn reports whether the holder has answered, since no daemon can start.
func isStandIn(err error) bool {
	refused, ok := errors.AsType[*client.Error](err)
	return ok && refused.Status == http.StatusServiceUnavailable
}
