package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func closeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "close ID...",
		Short:             "Close terminals, and end their programs",
		Example:           `  heed close api web`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeTerminals,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			var failures []error
			for _, id := range args {
				failures = append(failures, daemon.CloseTerminal(ctx, id))
			}
			return errors.Join(failures...)
		}),
	}
}
