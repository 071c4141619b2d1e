package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func typeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "type ID [TEXT]",
		Short: "Send raw keys, exactly as given",
		Long:  "Send raw keys, exactly as given, whatever the terminal shows. Without TEXT, they come from standard input.",
		Example: `  heed type build $'make test\r'
  printf '\003' | heed type build`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeTerminal,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			keys, err := textArgument(args[1:])
			if err != nil {
				return err
			}
			return daemon.Type(ctx, args[0], keys)
		}),
	}
	command.Flags().SetInterspersed(false) // keys may start with a dash
	return command
}

// textArgument is the one argument given, or else standard input.
func textArgument(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	text, err := io.ReadAll(io.LimitReader(input, api.MaxInput+1))
	if len(text) > api.MaxInput {
		return "", fmt.Errorf("the input is over the limit of %d MiB, so none of it was sent", api.MaxInput>>20)
	}
	return string(text), err
}
