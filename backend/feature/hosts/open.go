package hosts

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/version"
)

// scriptRows are the lines that `heed daemon restart` prints for scripts, before its list for people.
var scriptRows = lazyregexp.New(`(?m)^.*\t.*\n`)

// attempt is one try at a link. A try in the background has no action and no user.
type attempt struct {
	setup api.HostSetup
	user  carrier.User
	// after is the id of a link that has dropped, which the host may not know yet.
	after string
}

func (a attempt) progress(text string, done, total int64) {
	if a.user != nil {
		_, _ = a.user(api.SetupStep{Kind: api.StepProgress, Text: text, Done: done, Total: total})
	}
}

// open logs in, installs heed if the attempt calls for that, and returns a link with a snapshot. The link outlives ctx.
func (s *Service) open(ctx context.Context, to record, try attempt) (opened *link, err error) {
	try.progress("Logging in to "+to.Name, 0, 0)
	environ := make(chan []string, 1)
	go func() { environ <- s.options.Environ(try.setup.DesktopEnv) }() // the user's start-up files must not hold up a stop
	options := carrier.Options{Name: to.Name, Route: to.Route}
	select {
	case options.Environ = <-environ:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if try.setup.CanAsk {
		options.User = try.user
	}
	carried, err := carrier.Start(context.WithoutCancel(ctx), options)
	if err != nil {
		return nil, err
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = carried.Close() })
	defer func() {
		if stopWatching(); err != nil {
			_ = carried.Close()
		}
	}()

	if err := s.provide(carried, to.Name, try); err != nil {
		return nil, err
	}
	try.progress("Starting Heed on "+to.Name, 0, 0)
	if err := carried.Link(); err != nil {
		return nil, err
	}
	if opened, err = newLink(to.Name, try.after, carried); err != nil {
		return nil, err
	}
	if err := s.begin(ctx, opened, try); err != nil {
		opened.close()
		return nil, err
	}
	return opened, nil
}

// provide makes sure that the host has a heed that can be the far end.
func (s *Service) provide(carried *carrier.Carrier, name string, try attempt) error {
	probe, err := carried.Probe()
	if err != nil {
		return err
	}
	isUpdate := try.setup.Action == api.SetupUpdate
	if probe.IsUsable && !isUpdate {
		return nil
	}
	isUnknown := func(capability api.Capability) bool { return !slices.Contains(Capabilities(), capability) }
	if slices.ContainsFunc(probe.Capabilities, isUnknown) {
		return fmt.Errorf("%s has a newer Heed than this machine, so it was left as it is. Update Heed here", name)
	}
	program, err := carried.ProgramFor(probe, s.options.Program)
	if err != nil {
		return err
	}
	// Asking for an update is consent to replace a heed that is there.
	if !try.setup.Yes && !probe.IsUsable {
		if err := askToInstall(carried, name, probe, try.setup.CanAsk); err != nil {
			return err
		}
	}
	return carried.Install(probe, program, func(done, total int64) { try.progress("Copying heed to "+name, done, total) })
}

func askToInstall(carried *carrier.Carrier, name string, probe carrier.Probe, canAsk bool) error {
	lack := name + " has no heed"
	if probe.OldVersion != "" {
		lack = fmt.Sprintf("%s has Heed %s, which is too old to be a host", name, probe.OldVersion)
	}
	if !canAsk {
		return carrier.Fail(api.HostError, "%s, and nothing is put there unasked. Connect from the window or a terminal, or pass --yes", lack)
	}
	answer, err := carried.Ask(api.SetupStep{Kind: api.StepConfirm, Text: fmt.Sprintf("%s. Copy heed %s to %s there?", lack, version.Version, probe.Copy)})
	if err == nil && !answer.Yes {
		return carrier.Fail(api.HostError, "nothing was put on %s, and Heed cannot reach it without", name)
	}
	return err
}

// begin greets the relay, has it replace the daemon for an update, and opens the events.
func (s *Service) begin(ctx context.Context, l *link, try attempt) error {
	greeting, cancel := context.WithTimeoutCause(ctx, snapshotPatience, carrier.Fail(api.HostConnecting, "Heed on %s does not answer", l.name))
	defer cancel()
	err := l.greet(greeting)
	// Before the events, from which on a daemon leaves its banners to the viewer.
	var daemon api.DaemonInfo
	if err == nil && try.setup.Action == api.SetupAdd && l.call(greeting, http.MethodGet, "/api/daemon", &daemon) == nil {
		err = s.checkNotOwn(l.name, daemon)
	}
	if err == nil && try.setup.Action == api.SetupUpdate {
		err = l.replaceDaemon(ctx, try)
	}
	if err == nil {
		err = l.openEvents(ctx)
	}
	if errors.Is(err, errStreamLost) || errors.Is(err, errStopped) {
		err = l.explain(ctx, fmt.Errorf("the daemon on %s went away", l.name))
	}
	if l.life.Err() != nil {
		return context.Cause(l.life)
	}
	return err
}

// replaceDaemon asks first if the daemon is of the first release, whose programs end with it.
func (l *link) replaceDaemon(ctx context.Context, try attempt) error {
	var daemon api.DaemonInfo
	endsPrograms := l.call(ctx, http.MethodGet, "/api/daemon", &daemon) == nil && daemon.HolderPID == 0
	err := l.call(ctx, http.MethodPost, "/link/restart", nil)
	if err == nil {
		return nil
	}
	losses, _, wasRefused := strings.Cut(err.Error(), "heed: there is no terminal to ask on")
	if !endsPrograms || !wasRefused {
		return fmt.Errorf("the new heed is on %s, but did not take over there: %w", l.name, err)
	}
	ending := fmt.Sprintf("Heed %s on %s is too old to be replaced without ending these programs:\n%s", daemon.Version, l.name, losses)
	if !try.setup.CanAsk {
		return fmt.Errorf("nothing was ended. %sUpdate from the window or a terminal, or run `heed --host %s daemon restart --yes`", ending, l.name)
	}
	question := scriptRows().ReplaceAllString(ending, "") + "End them, and resume each agent that Heed is sure of?"
	answer, err := try.user(api.SetupStep{Kind: api.StepConfirm, Text: question})
	if err != nil {
		return err
	}
	if !answer.Yes {
		return fmt.Errorf("nothing was ended, and %s keeps its old Heed", l.name)
	}
	return l.call(ctx, http.MethodPost, "/link/restart?yes=1", nil)
}

func (s *Service) checkNotOwn(name string, daemon api.DaemonInfo) error {
	if daemon.PID == os.Getpid() && daemon.URL == s.options.URL {
		return carrier.Fail(api.HostError, "%s is this machine's own Heed, which needs no link", name)
	}
	return nil
}

// checkDistinct refuses a second way to a daemon that this machine has already.
func (s *Service) checkDistinct(host *Host, daemon api.DaemonInfo) error {
	if err := s.checkNotOwn(host.name, daemon); err != nil {
		return err
	}
	for _, other := range s.all() {
		known := other.mirror.daemon.Load()
		if other != host && known != nil && known.HolderPID == daemon.HolderPID && known.URL == daemon.URL && known.Socket == daemon.Socket {
			return carrier.Fail(api.HostError, "%s is the same Heed as the host %s. Use that one, or remove it first", host.name, other.name)
		}
	}
	return nil
}
