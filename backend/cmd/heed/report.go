package main

import (
	"os"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/hookcall"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "report busy|idle|awaiting",
		Short:     "Set this terminal's status from a script",
		Long:      "Set this terminal's status from a script or at a prompt. Going from busy to idle means finished.",
		Example:   "  heed report busy; make; heed report idle",
		ValidArgs: []string{string(api.PlainBusy), string(api.PlainIdle), string(api.PlainAwaiting)},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			return hookcall.Report(api.PlainState(args[0]), os.Getenv)
		},
	}
}
