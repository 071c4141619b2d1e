package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func lsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "ls",
		Short:   "List the terminals",
		Long:    "List the terminals in tab order. A status that ends in ? is a guess.",
		Example: `  heed ls --json | jq -r '.[] | select(.state == "blocked") | .title'`,
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		terminals, err := daemon.Terminals(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(terminals)
		}
		var rows [][]string
		for _, t := range terminals {
			rows = append(rows, []string{t.ID, t.Title, cmp.Or(t.Agent, "-"), statusOf(t), age(t.StateSince), placeOf(t), t.Detail})
		}
		printTableWithin(screenWidth(), []string{"ID", "TITLE", "AGENT", "STATUS", "FOR", "FOLDER", "DETAIL"}, rows)
		return warnOfProblems(ctx, daemon)
	})
	return command
}

// placeOf leaves out the folder of a terminal behind a relay, which would pass for that of the program there.
func placeOf(terminal api.Terminal) string {
	if terminal.Relay != "" {
		return strings.TrimSpace("via " + terminal.Relay + " " + terminal.TmuxWindow)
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
