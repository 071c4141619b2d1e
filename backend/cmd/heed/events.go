package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func eventsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "events",
		Short:   "Print each change of status as a line of JSON",
		Example: `  heed events | jq -r 'select(.activity.attention == "finished") | .name'`,
		Args:    cobra.NoArgs,
	}
	all := command.Flags().Bool("all", false, "print a snapshot first, and then events of every type")
	command.Flags().Bool("json", true, "print JSON, as it always does")
	command.RunE = withDaemon(whileLinked(func(ctx context.Context, daemon *client.Client, _ []string) error {
		events, err := daemon.Follow(ctx)
		if err != nil {
			return err
		}
		defer events.Close()
		encoder := json.NewEncoder(textOnly(os.Stdout))
		encoder.SetEscapeHTML(false)
		for event := (api.Event{Type: api.EventSnapshot, Snapshot: &events.Snapshot}); err == nil; event, err = events.Next(ctx) {
			if *all || event.Type == api.EventActivity {
				if err := encoder.Encode(event); err != nil {
					return err
				}
			}
		}
		return err
	}))
	return command
}
