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

func stopDaemon(command *cobra.Command, _ []string) error {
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
