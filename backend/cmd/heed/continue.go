package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func continueCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "continue ID",
		Short: "Have an agent go on when its usage limit resets",
		Long: `Have an agent go on with the turn that a usage limit ended, once the limit has reset.
Heed then closes the agent's menu about the limit, if that is open, and types a short message.
It does nothing if the agent goes on by itself, or if you begin another turn or quit the agent first.`,
		Example: `  heed continue api
  heed continue api --cancel`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
	}
	cancel := command.Flags().Bool("cancel", false, "do not continue after all")
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		if *cancel {
			return daemon.CancelContinuing(ctx, args[0])
		}
		message, err := daemon.Continue(ctx, args[0], api.ContinueAtReset{Conversation: ownConversation()})
		if err != nil {
			return err
		}
		return errors.Join(printReceipt(message, *asJSON), undelivered(message))
	})
	return command
}
