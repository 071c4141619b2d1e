package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

// hostedTerminal has a host field even for this machine, where it is empty.
type hostedTerminal struct {
	api.Terminal

	Host string `json:"host"`
}

// listAllHosts asks only this machine's daemon, so it waits for no host.
func listAllHosts(ctx context.Context, daemon *client.Client, asJSON bool) error {
	hosts, err := listHosts(ctx, daemon)
	if err != nil {
		return err
	}
	terminals, err := daemon.Terminals(ctx)
	if err != nil {
		return err
	}
	all := []hostedTerminal{}
	var rows [][]string
	add := func(host string, terminals []api.Terminal) {
		for _, terminal := range terminals {
			all = append(all, hostedTerminal{terminal, host})
		}
		for _, row := range lsRows(terminals) {
			rows = append(rows, withHost(row, host))
		}
	}
	add("", terminals)
	var warnings []string
	for _, host := range hosts {
		terminals, err := daemon.HostTerminals(ctx, host.Name)
		add(host.Name, terminals)
		if warning := staleWarning(host, len(terminals), err); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	if asJSON {
		err = printJSON(all)
	} else {
		printTableWithin(screenWidth(), withHost(slices.Clone(lsHeader), "HOST"), rows)
		err = warnOfProblems(ctx, daemon)
	}
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "heed:", text.Flat(warning))
	}
	return err
}

// withHost puts the host first for people. For scripts it is last, so that the other columns are those of a plain ls.
func withHost(row []string, host string) []string {
	if isTerminal(os.Stdout) {
		return slices.Insert(row, 0, cmp.Or(host, "-"))
	}
	return append(row, host)
}

// staleWarning says why a host's rows may be out of date or missing, if they may.
func staleWarning(host api.Host, rows int, err error) string {
	switch {
	case host.State == api.HostConnected && err == nil:
		return ""
	case host.State == api.HostConnected:
		return fmt.Sprintf("the terminals of %s are left out: %v", host.Name, err)
	case rows == 0:
		return fmt.Sprintf("%s is not connected (%s), so its terminals are not known; `heed host ls` says why", host.Name, host.State)
	}
	return fmt.Sprintf("%s is not connected (%s), so its rows are the last that were heard; `heed host ls` says why", host.Name, host.State)
}
