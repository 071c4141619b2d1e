package main

import "github.com/spf13/cobra"

// hookCommand is here for help and completion: main runs a real call before any flag is parsed.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook AGENT EVENT",
		Short:   "Pass an agent's event to Heed; its hooks call this",
		Long:    "Pass an agent's event to Heed, with the payload on standard input. It prints nothing, exits 0, and gives up within 500 ms.",
		Example: `  echo '{}' | heed hook claude Stop`,
		Args:    cobra.ExactArgs(2),
		Run:     func(*cobra.Command, []string) {},
	}
}
