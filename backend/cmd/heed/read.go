package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

func readCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "read ID",
		Short:             "Print a terminal's screen as text",
		Example:           "  heed read api --lines 500",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
	}
	lines := command.Flags().Uint32("lines", 0, "print the last N lines, history included")
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		rows, err := daemon.Text(ctx, args[0], int(*lines))
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(api.Text{Lines: rows})
		}
		if screen := strings.TrimRight(strings.Join(rows, "\n"), "\n"); screen != "" {
			fmt.Println(text.PrintableLines(screen))
		}
		return nil
	})
	return command
}
