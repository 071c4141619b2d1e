package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/cmd/heed/hookcall"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "report busy|idle|awaiting",
		Short:     "Set this terminal's status from a script",
		Long:      "Set this terminal's status from a script or at a prompt. Going from busy to idle means finished.",
		Example:   "  heed report busy; make; heed report idle",
		ValidArgs: []string{string(api.PlainBusy), string(api.PlainIdle), string(api.PlainAwaiting)},
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(command.ValidArgs, args[0]) {
				return usagef("report takes one of %v, not %q", command.ValidArgs, args)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			return hookcall.Report(api.PlainState(args[0]), os.Getenv)
		},
	}
}
