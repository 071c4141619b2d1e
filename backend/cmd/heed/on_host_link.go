package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

// linkPoll is how often this machine's daemon is asked about a link that a verb is waiting for.
const linkPoll = 100 * time.Millisecond

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(linkPoll):
		return nil
	}
}

// requireLink fails unless a host is connected. It waits only for the first attempt of a daemon that has just started.
func requireLink(ctx context.Context, daemon *client.Client, name string) error {
	for {
		host, err := findHost(ctx, daemon, name)
		if err != nil || host.State == api.HostConnected {
			return err
		}
		if isFirstAttempt := host.State == api.HostConnecting && host.Error == ""; !isFirstAttempt {
			return fmt.Errorf("nothing was done, since %w", notConnected(host))
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

func notConnected(host api.Host) error {
	if host.Error == "" {
		return fmt.Errorf("%s is not connected", host.Name)
	}
	return fmt.Errorf("%s is not connected: %s", host.Name, host.Error)
}

// awaitSameHost waits for a link to return. Under another holder the tabs are back, but what ran in them is not.
func awaitSameHost(ctx context.Context, daemon *client.Client, name string, holderPID int) error {
	for {
		if err := pause(ctx); err != nil {
			return err
		}
		host, err := findHost(ctx, daemon, name)
		if err != nil {
			return err
		}
		if host.State == api.HostError {
			return notConnected(host)
		}
		if host.State != api.HostConnected {
			continue
		}
		if info, err := daemon.OnHost(name).Daemon(ctx); err == nil && info.HolderPID != holderPID {
			return errProgramsEnded(name)
		} else if !isLinkDown(err) {
			return err
		}
	}
}

func errProgramsEnded(name string) error {
	return fmt.Errorf("the programs on %s ended while the link was down, as at a reboot", name)
}

// watchLink says when a host's link drops and returns. It ends when that can no longer return by itself or by a login.
func watchLink(ctx context.Context, daemon *client.Client, name string) error {
	events, err := daemon.Follow(ctx)
	if err != nil {
		return err
	}
	defer events.Close()
	wasUp := true
	for event := (api.Event{Type: api.EventHosts}); err == nil; event, err = events.Next(ctx) {
		if event.Type != api.EventHosts && event.Type != api.EventSnapshot {
			continue
		}
		host, err := findHost(ctx, daemon, name)
		switch isUp := host.State == api.HostConnected; {
		case err != nil:
			return err
		case host.State == api.HostError:
			return notConnected(host)
		case wasUp && !isUp:
			fmt.Fprintf(os.Stderr, "heed: the link to %s dropped; what changes meanwhile is printed when it returns\n", text.Flat(name))
		case isUp && !wasUp:
			fmt.Fprintf(os.Stderr, "heed: the link to %s is back\n", text.Flat(name))
		}
		wasUp = host.State == api.HostConnected
	}
	return err
}

// whileLinked runs a verb that follows a host's events, which would otherwise stay silent for good once that host has stopped.
func whileLinked(run verb) verb {
	return func(ctx context.Context, daemon *client.Client, args []string) error {
		name := hostOf(ctx)
		if name == "" {
			return run(ctx, daemon, args)
		}
		ctx, end := context.WithCancelCause(ctx)
		defer end(nil)
		go func() { end(watchLink(ctx, client.New(daemon.Socket()), name)) }()
		err := run(ctx, daemon, args)
		if errors.Is(err, context.Canceled) {
			return context.Cause(ctx)
		}
		return err
	}
}
