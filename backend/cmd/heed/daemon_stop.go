package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"heed/backend/api/client"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

const (
	// stopPatience is for a daemon to make its socket again, or for the holder to follow it out.
	stopPatience = 10 * time.Second
	stopPoll     = 10 * time.Millisecond
)

func daemonStop() *cobra.Command {
	command := &cobra.Command{Use: "stop", Short: "End every terminal and the daemon; the tabs come back at the next start", Args: cobra.NoArgs}
	yes := command.Flags().BoolP("yes", "y", false, "with --host, do not ask")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if hostOf(command.Context()) == "" {
			return stopDaemon(command)
		}
		return withDaemon(func(ctx context.Context, host *client.Client, _ []string) error { return stopHost(ctx, host, *yes) })(command, args)
	}
	return command
}

// stopHost asks a person first, since the programs that end are out of their sight. A script is not asked, here or there.
func stopHost(ctx context.Context, host *client.Client, isConfirmed bool) error {
	if !isConfirmed && isTerminal(os.Stdin) {
		if err := confirmStop(ctx, host, "End every terminal on "+hostOf(ctx)+"?"); err != nil {
			return err
		}
	}
	return host.Stop(ctx)
}

func stopDaemon(command *cobra.Command) error {
	daemon, err := client.Default()
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(stopPatience); time.Now().Before(deadline); time.Sleep(stopPoll) {
		err := stopAndAwait(command.Context(), daemon)
		switch isAbsent := errors.Is(err, client.ErrNotRunning); {
		case isAbsent && !isLocked(daemon.Socket()):
			return nil
		case !isAbsent && !isStandIn(err): // a daemon that restarts also answers 503
			return err
		}
	}
	return fmt.Errorf("a Heed daemon runs, but does not answer on %s; `pgrep -af 'heed daemon'` finds it, and `kill` stops it", daemon.Socket())
}

// stopAndAwait returns once the holder has gone too.
func stopAndAwait(ctx context.Context, daemon *client.Client) error {
	gone := make(chan struct{})
	if info, _ := daemon.Daemon(ctx); info.HolderPID != 0 {
		defer process.OnExit(info.HolderPID, func() { close(gone) })()
	} else {
		close(gone)
	}
	if err := daemon.Stop(ctx); err != nil {
		return err
	}
	select {
	case <-gone:
	case <-time.After(stopPatience):
	}
	return nil
}

// isLocked reports whether a Heed holds the lock that goes with a socket.
func isLocked(socket string) bool {
	paths, err := store.Locate(os.Getenv)
	if err != nil || paths.Socket != socket {
		return false
	}
	lock := flock.New(paths.Lock, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
}
