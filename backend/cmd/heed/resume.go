package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "resume ID... | --all",
		Short:             "Resume the conversations that restored terminals held",
		Example:           "  heed resume --all",
		ValidArgsFunction: completeTerminals,
	}
	all := command.Flags().Bool("all", false, "resume every terminal that offers it")
	command.Args = func(_ *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("give either terminals or --all")
		}
		return nil
	}
	command.RunE = withDaemon(resume)
	return command
}

// resume takes up the given terminals' conversations, or with none given, all that are offered.
func resume(ctx context.Context, daemon *client.Client, ids []string) error {
	if len(ids) == 0 {
		terminals, err := daemon.Terminals(ctx)
		if err != nil {
			return err
		}
		for _, terminal := range terminals {
			if terminal.Resume != nil {
				ids = append(ids, terminal.ID)
			}
		}
	}
	var failures []error
	for _, id := range ids {
		failures = append(failures, daemon.Resume(ctx, id))
	}
	return errors.Join(failures...)
}
