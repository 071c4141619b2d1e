package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/cmd/heed/attach"
	"heed/backend/sys/text"
)

// heartbeatInterval is well inside the two minutes after which focus lapses.
const heartbeatInterval = 5 * time.Second

func attachCommand() *cobra.Command {
	var options attach.Options
	command := &cobra.Command{
		Use:               "attach ID",
		Short:             "Use a terminal from inside any other, as over SSH",
		Long:              "Show a live terminal here and send it your keys. It counts as focus. Detaching leaves it running.",
		Example:           "  heed attach api\n  heed attach api --detach-key 'ctrl-]'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
	}
	detachKey := command.Flags().String("detach-key", `ctrl-\`, "the key that detaches")
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		if options.DetachKey, err = attach.ParseKey(*detachKey); err != nil {
			return usageError{err}
		}
		if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
			return errors.New("attach needs a terminal (over SSH, use ssh -t); scripts can use type and read")
		}
		return nil
	}
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		terminal, err := daemon.Terminal(ctx, args[0])
		if err != nil {
			return err
		}
		if terminal.ID == os.Getenv("HEED_TERMINAL_ID") {
			return errors.New("a terminal cannot attach to itself")
		}
		fmt.Printf("[%s detaches]\n", *detachKey)
		return attachTo(ctx, daemon, terminal, options)
	})
	return command
}

func attachTo(ctx context.Context, daemon *client.Client, terminal api.Terminal, options attach.Options) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP) // so that the user's terminal is handed back
	defer stop()
	events, err := daemon.Follow(ctx)
	if err != nil {
		return err
	}
	defer events.Close()
	options.Replaced = followCrashes(ctx, events, terminal)
	var lastBeat time.Time
	options.OnInput = func() {
		if time.Since(lastBeat) > heartbeatInterval {
			lastBeat = time.Now()
			events.Present(ctx, api.Presence{Focused: terminal.ID})
		}
	}
	options.OnInput()

	view, err := daemon.OpenView(ctx, terminal)
	if err != nil {
		return err
	}
	defer view.Close()
	ending := "detached from"
	err = attach.Run(ctx, view, os.Stdin, os.Stdout, options)
	if refused, ok := errors.AsType[*client.Error](err); ok && refused.Status == http.StatusNotFound {
		ending = "closed:"
	} else if err != nil && ctx.Err() == nil {
		return err
	} else if view.HasUnsentInput() {
		fmt.Println("[the last keys were not sent, since the daemon was restarting]")
	}
	fmt.Printf("[%s %s]\n", ending, text.Flat(terminal.Title))
	return nil
}

// followCrashes tells when the terminal's agent has ended unasked, which is when it offers to resume.
// It reads all events, since the daemon drops a client that does not, and its focus with it.
func followCrashes(ctx context.Context, events *client.Follower, terminal api.Terminal) <-chan struct{} {
	crashed := make(chan struct{}, 1)
	go func() {
		for event, err := events.Next(ctx); err == nil; event, err = events.Next(ctx) {
			if event.Type != api.EventTerminal || event.Terminal.ID != terminal.ID {
				continue
			}
			if terminal.Resume == nil && event.Terminal.Resume != nil && len(crashed) == 0 {
				crashed <- struct{}{}
			}
			terminal = *event.Terminal
		}
	}()
	return crashed
}
