package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
	"heed/backend/daemon"
	"heed/backend/store"
)

func daemonRun() *cobra.Command {
	command := &cobra.Command{Use: "run", Short: "Run the daemon in the foreground, as under systemd", Args: cobra.NoArgs}
	detached := command.Flags().Bool(client.ReadyFlag, false, "")
	_ = command.Flags().MarkHidden(client.ReadyFlag)
	command.RunE = func(*cobra.Command, []string) error {
		if !*detached {
			return runDaemon(command.Context(), func() {})
		}
		const readyDescriptor = 3
		syscall.CloseOnExec(readyDescriptor) // or the starter would wait for the restored shells to end
		starter := os.NewFile(readyDescriptor, "ready")
		err := runDaemon(command.Context(), func() { starter.Close() })
		if err != nil && !errors.Is(err, daemon.ErrAlreadyRunning) {
			fmt.Fprintln(starter, err)
		}
		return err
	}
	return command
}

func runDaemon(ctx context.Context, listening func()) error {
	self, err := ownPath()
	if err != nil {
		return err
	}
	if err := settleIn(); err != nil {
		return err
	}
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return daemon.Run(ctx, daemon.Options{Paths: paths, Environ: os.Environ(), CLI: self, Listening: listening})
}

// settleIn leaves the starter's folder, which may later be deleted or unmounted.
func settleIn() error {
	if home := os.Getenv("HEED_HOME"); home != "" {
		absolute, err := filepath.Abs(home)
		if err != nil {
			return err
		}
		if err := os.Setenv("HEED_HOME", absolute); err != nil {
			return err
		}
	}
	return os.Chdir("/")
}
