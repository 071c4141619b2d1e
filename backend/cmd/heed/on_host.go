package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/feature/hosts/verbs"
)

// This file is the viewer's side of `heed --host NAME VERB…`, and for_viewer.go the host's.

const (
	hostFlag = "host"
	// timeoutGrace lets the host's own --timeout come first, while there is a link.
	timeoutGrace = 2 * time.Second
)

var (
	// verbsOfThisMachine make no sense on a host, or would stay there.
	verbsOfThisMachine = []string{"host", "hook", "report", "link", "daemon run"}
	// verbsRunHere need this machine's terminal, window or last view of the host, or else end the link. They use the host's routes.
	verbsRunHere = []string{"attach", "focus", "events", "daemon stop"}
	// verbsThatWait go by the present state, so they can start again on a new link.
	verbsThatWait = []string{"wait", "messages wait"}
)

func verbName(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), "heed ")
}

// cutHost takes --host from the front of the arguments. It counts only there, so no text or command can be taken for it.
func cutHost(args []string) (name string, rest []string, isGiven bool) {
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], "--host="):
		return strings.TrimPrefix(args[0], "--host="), args[1:], true
	case len(args) > 1 && args[0] == "--host":
		return args[1], args[2:], true
	}
	return "", args, false
}

// checkVerbForHost refuses what cannot be done for a viewer. A verb that this heed does not know may be one of a newer host's.
func checkVerbForHost(args []string) (*cobra.Command, error) {
	command, _, _ := rootCommand().Find(args)
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return nil, usagef("--host needs a command after the name, as in `heed --host NAME ls`")
	}
	for each := command; each.HasParent(); each = each.Parent() {
		if each.Hidden || slices.Contains(verbsOfThisMachine, verbName(each)) {
			return nil, usagef("`heed %s` cannot be run with --host", verbName(each))
		}
	}
	return command, nil
}

func executeOnHost(name string, args []string) exitCode {
	root := rootCommand()
	if name == "" || strings.HasPrefix(name, "-") {
		return conclude(root, usagef("--host takes a host's name, not %q", name))
	}
	command, err := checkVerbForHost(args)
	if err != nil {
		return conclude(root, err)
	}
	if slices.Contains(verbsRunHere, verbName(command)) {
		return execute(context.WithValue(context.Background(), hostKey{}, name), args)
	}
	return conclude(root, runOnHost(context.Background(), name, command, args))
}

type hostKey struct{}

// hostOf names the host for which one of verbsRunHere runs, and is empty without --host.
func hostOf(ctx context.Context) string {
	name, _ := ctx.Value(hostKey{}).(string)
	return name
}

func runOnHost(ctx context.Context, name string, command *cobra.Command, args []string) error {
	daemon, err := connect(ctx)
	if err != nil {
		return err
	}
	if _, err := findHost(ctx, daemon, name); err != nil {
		return err
	}
	if slices.Equal(args, []string{"daemon", "start"}) && requireLink(ctx, daemon, name) != nil { // connecting is what starts it
		return setUpHost(ctx, daemon, api.HostSetup{Action: api.SetupConnect, Name: name})
	}
	if slices.Contains(verbsThatWait, verbName(command)) {
		_ = command.ParseFlags(args) // the host words what is wrong with them
		err = waitOnHost(ctx, daemon, name, args, command.Flag("timeout").Value.(*timeout).Duration)
	} else if err = requireLink(ctx, daemon, name); err == nil {
		_, err = runVerb(ctx, daemon, name, args)
	}
	switch {
	case errors.Is(err, verbs.ErrCutOff):
		return fmt.Errorf("the link to %s dropped before the command ended, so it may or may not have been done", name)
	case errors.Is(err, verbs.ErrJunk):
		return fmt.Errorf("%s answered with something that is not Heed's, so the command may or may not have been done", name)
	}
	return err
}

// waitOnHost starts a wait again on each new link, for as long as the host's programs are the same ones.
func waitOnHost(ctx context.Context, daemon *client.Client, name string, args []string, limit time.Duration) error {
	if err := requireLink(ctx, daemon, name); err != nil {
		return err
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit+timeoutGrace)
		defer cancel()
	}
	first, err := daemon.OnHost(name).Daemon(ctx)
	for err == nil {
		var hasPrinted bool
		if hasPrinted, err = runVerb(ctx, daemon, name, args); hasPrinted || !isLinkDown(err) {
			break
		}
		fmt.Fprintf(os.Stderr, "heed: the link to %s dropped; waiting for it to return\n", name)
		err = awaitSameHost(ctx, daemon, name, first.HolderPID)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		fmt.Fprintf(os.Stderr, "heed: timed out after %v\n", limit)
		return exitTimedOut
	}
	return err
}

func isLinkDown(err error) bool {
	refused, isRefusal := errors.AsType[*client.Error](err)
	return errors.Is(err, verbs.ErrCutOff) || isRefusal && refused.Status == http.StatusBadGateway
}
