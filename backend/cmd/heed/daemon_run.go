package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"heed/backend/api/client"
	"heed/backend/daemon"
	"heed/backend/session/holder"
	"heed/backend/sys/store"
)

func daemonRun() *cobra.Command {
	command := &cobra.Command{Use: "run", Short: "Run the holder, and with it the daemon, in the foreground, as under systemd", Args: cobra.NoArgs}
	detached := command.Flags().Bool(client.ReadyFlag, false, "")
	_ = command.Flags().MarkHidden(client.ReadyFlag)
	command.RunE = func(*cobra.Command, []string) error {
		if !*detached {
			return runHolder(command.Context(), func() {})
		}
		const readyDescriptor = 3
		syscall.CloseOnExec(readyDescriptor) // or the starter would wait for the restored shells to end
		dropInherited()
		starter := os.NewFile(readyDescriptor, "ready")
		err := runHolder(command.Context(), func() { starter.Close() })
		if err != nil && !errors.Is(err, holder.ErrAlreadyRunning) {
			fmt.Fprintln(starter, err)
		}
		return err
	}
	return command
}

func runHolder(ctx context.Context, listening func()) error {
	self, err := ownPath()
	if err != nil {
		return err
	}
	if err := leaveFolder(); err != nil {
		return err
	}
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	return holder.Run(ctx, holder.Options{Paths: paths, Program: self, Args: []string{"daemon", "serve"}, Listening: listening})
}

// daemonServe is what a holder runs, also an older one, so its name stays.
func daemonServe() *cobra.Command {
	return &cobra.Command{Use: "serve", Hidden: true, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		paths, err := store.Locate(os.Getenv)
		if err != nil {
			return err
		}
		ctx, stop := untilSignalled(command.Context())
		defer stop()
		return daemon.Run(ctx, daemon.Options{Paths: paths, Environ: os.Environ()})
	}}
}

func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

// leaveFolder moves to the root, since the folder in which the daemon was started may later be deleted or unmounted.
func leaveFolder() error {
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

// dropInherited drops what the starter's shell happened to pass on, which every terminal would get in turn.
func dropInherited() {
	// Inside $(…) a shell ignores these, and Ctrl-Z would then stop nothing. A caught signal is reset for children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)

	// A script's lock or pipe would be held for good. Go marks all of its own descriptors close-on-exec.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		descriptor, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETFD, 0)
		isInherited := err == nil && flags&unix.FD_CLOEXEC == 0
		if isInherited && descriptor > syscall.Stderr {
			_ = syscall.Close(descriptor)
		}
	}
}
