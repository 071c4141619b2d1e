package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/shellword"
	"heed/backend/sys/text"
)

const noDash = "a host's name or destination cannot start with a dash"

var errDaemonBeforeHosts = errors.New("the running daemon is from before an update, and knows no hosts; `heed daemon restart` replaces it")

func hostCommand() *cobra.Command {
	command := group("host", "Add, list and remove other machines",
		"  heed host add build me@build.example.com\n  heed host ls\n  heed --host build ls",
		hostAdd(), hostList(), hostConnect(), hostUpdate(), hostRemove(), hostUninstall())
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w (%s)", err, noDash)
		}
		return err
	})
	return command
}

// withHosts is withDaemon for a verb whose arguments name a host.
func withHosts(run verb) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		for _, arg := range args {
			if strings.HasPrefix(arg, "-") {
				return usagef("%s, as %q does", noDash, arg)
			}
		}
		return withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			if _, err := listHosts(ctx, daemon); err != nil {
				return err
			}
			return run(ctx, daemon, args)
		})(command, args)
	}
}

func listHosts(ctx context.Context, daemon *client.Client) ([]api.Host, error) {
	hosts, err := daemon.Hosts(ctx)
	if isUnknownRoute(err) {
		return nil, errDaemonBeforeHosts
	}
	return append([]api.Host{}, hosts...), err
}

func findHost(ctx context.Context, daemon *client.Client, name string) (api.Host, error) {
	hosts, err := listHosts(ctx, daemon)
	if err != nil {
		return api.Host{}, err
	}
	index := slices.IndexFunc(hosts, func(host api.Host) bool { return host.Name == name })
	if index < 0 {
		return api.Host{}, fmt.Errorf("there is no host %q; `heed host ls` lists them, and `heed host add` adds one", name)
	}
	return hosts[index], nil
}

func hostList() *cobra.Command {
	command := &cobra.Command{Use: "ls", Short: "List the hosts, and how each link stands", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		hosts, err := listHosts(ctx, daemon)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(hosts)
		}
		var rows [][]string
		for _, host := range hosts {
			rows = append(rows, []string{host.Name, string(host.State), cmp.Or(host.Version, "-"), cmp.Or(host.Via, host.Destination), host.Error})
		}
		printTable([]string{"NAME", "STATE", "VERSION", "DESTINATION", "ERROR"}, rows)
		return nil
	})
	return command
}

func hostRemove() *cobra.Command {
	return &cobra.Command{
		Use:               "rm NAME",
		Short:             "Forget a host; its terminals run on",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeHost,
		RunE: withHosts(func(ctx context.Context, daemon *client.Client, args []string) error {
			host, err := findHost(ctx, daemon, args[0])
			if err != nil {
				return err
			}
			if err := daemon.RemoveHost(ctx, host.Name); err != nil {
				return err
			}
			again := shellword.Join("heed", "host", "add", host.Name, host.Destination)
			if host.Via != "" {
				again = shellword.Join("heed", "host", "add", host.Name, "--via", host.Via)
			}
			fmt.Fprintf(os.Stderr, "Heed has only forgotten %s. Any terminals there run on. To stop them:\n  %s\n  heed --host %[1]s daemon stop\n",
				text.Flat(host.Name), text.Flat(again))
			return nil
		}),
	}
}

func hostUninstall() *cobra.Command {
	command := &cobra.Command{
		Use:               "uninstall NAME",
		Short:             "End a host's terminals, and remove heed with its hooks and skill from it",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeHost,
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.RunE = withHosts(func(ctx context.Context, daemon *client.Client, args []string) error {
		name := args[0]
		if !*yes {
			question := fmt.Sprintf("End every terminal on %s, and remove heed with its hooks and skill from it?", name)
			if err := confirmStop(ctx, daemon.OnHost(name), question); err != nil {
				return err
			}
		}
		if err := daemon.UninstallHost(ctx, name); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Heed is removed from %s. `heed host rm %[1]s` forgets the host too.\n", text.Flat(name))
		return nil
	})
	return command
}

// confirmStop lists what stopping a host's daemon would end, if anything, and asks. It asks again if the list has changed meanwhile.
func confirmStop(ctx context.Context, host *client.Client, question string) error {
	shown, err := host.DaemonLosses(ctx)
	for err == nil {
		printAccount(shown)
		if err := confirm(question); err != nil {
			return err
		}
		agreed := shown.Token
		if shown, err = host.DaemonLosses(ctx); err != nil || shown.Token == agreed {
			break
		}
		fmt.Fprintln(os.Stderr, "That has changed meanwhile:")
	}
	return err
}

// completeHost completes the first argument with a host's name.
func completeHost(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if daemon, err := client.Default(); err == nil && len(args) == 0 {
		hosts, _ := daemon.Hosts(command.Context())
		for _, host := range hosts {
			choices = append(choices, cobra.CompletionWithDesc(host.Name, string(host.State)))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
