package main

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func lsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "ls",
		Short:   "List the terminals",
		Long:    "List the terminals in tab order, each under the agent that opened it. A status that ends in ? is a guess.",
		Example: `  heed ls --json | jq -r '.[] | select(.state == "blocked") | .title'`,
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	allHosts := command.Flags().Bool("all-hosts", false, "add the terminals of every host, and a host for each")
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		if *allHosts {
			return listAllHosts(ctx, daemon, *asJSON)
		}
		terminals, err := daemon.Terminals(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(terminals)
		}
		printTableWithin(screenWidth(), lsHeader, lsRows(terminals))
		return warnOfProblems(ctx, daemon)
	})
	return command
}

var lsHeader = []string{"ID", "TITLE", "AGENT", "STATUS", "FOR", "FOLDER", "DETAIL"}

func lsRows(terminals []api.Terminal) (rows [][]string) {
	terminals, depths := nest(terminals)
	for _, t := range terminals {
		rows = append(rows, []string{t.ID, indent(depths[t.ID]) + t.Title, cmp.Or(t.Agent, "-"), statusOf(t), age(t.StateSince), placeOf(t), detailOf(t)})
	}
	return rows
}

// nest puts each terminal after its parent, if the two are in one workspace, and tells how deep each stands.
func nest(terminals []api.Terminal) (ordered []api.Terminal, depths map[string]int) {
	workspaces := map[string]string{}
	children := map[string][]api.Terminal{}
	for _, terminal := range terminals {
		workspaces[terminal.ID] = terminal.WorkspaceID
	}
	for _, terminal := range terminals {
		parentID := terminal.ParentID
		if workspaceID, isOpen := workspaces[parentID]; !isOpen || workspaceID != terminal.WorkspaceID {
			parentID = ""
		}
		children[parentID] = append(children[parentID], terminal)
	}
	depths = map[string]int{}
	var add func(list []api.Terminal, depth int)
	add = func(list []api.Terminal, depth int) {
		for _, terminal := range list {
			if _, isListed := depths[terminal.ID]; !isListed {
				ordered, depths[terminal.ID] = append(ordered, terminal), depth
				add(children[terminal.ID], depth+1)
			}
		}
	}
	add(children[""], 0)
	add(terminals, 0) // those that a damaged file has made their own ancestors
	return ordered, depths
}

// indent is for people alone, since a script takes the column for the title.
func indent(depth int) string {
	if depth == 0 || !isTerminal(os.Stdout) {
		return ""
	}
	return strings.Repeat("  ", depth-1) + "└ "
}

// detailOf gives a limit in the viewer's time, in place of the agent's own words for it.
func detailOf(terminal api.Terminal) string {
	if terminal.LimitedUntil.IsZero() || terminal.State != api.StateIdle {
		return terminal.Detail
	}
	limit := api.DescribeLimit(terminal.LimitedUntil, time.Now())
	switch {
	case terminal.CannotContinue:
		return limit + " · cannot continue"
	case terminal.WillContinue:
		return limit + " · will continue"
	}
	return limit
}

// placeOf leaves out the folder of a terminal behind a relay, which would pass for that of the program there.
func placeOf(terminal api.Terminal) string {
	if terminal.Relay != "" {
		return strings.TrimSpace("via " + terminal.Relay + " " + terminal.TmuxWindow)
	}
	if terminal.Host != "" { // whose ~ is another
		return terminal.Cwd
	}
	return shortPath(terminal.Cwd)
}

// shortPath writes the home folder as ~ for people, and leaves it whole for programs.
func shortPath(path string) string {
	home := os.Getenv("HOME")
	isInHome := home != "" && strings.HasPrefix(path+"/", home+"/")
	if isInHome && isTerminal(os.Stdout) {
		return "~" + strings.TrimPrefix(path, home)
	}
	return path
}
