package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/feature/hosts"
	"heed/backend/feature/hosts/relay"
)

// linkCommand is run by viewers of other versions, so its arguments never change.
func linkCommand() *cobra.Command {
	command := &cobra.Command{Use: "link", Short: "Be the far end of another machine's link to this one", Hidden: true, Args: cobra.NoArgs}
	command.Example = "  heed link --check"
	var options relay.Options
	command.Flags().StringVar(&options.Fence, "fence", "", "the word that starts the line before the streams")
	command.Flags().StringVar(&options.Copy, "copy", "", "where the viewer puts its copy of heed")
	onlyCheck := command.Flags().Bool("check", false, "only print the capabilities")
	command.RunE = func(*cobra.Command, []string) (err error) {
		if *onlyCheck {
			for _, capability := range hosts.Capabilities() {
				fmt.Print(capability, " ")
			}
			return nil
		}
		if options.Program, err = ownPath(); err != nil {
			return err
		}
		return relay.Run(command.Context(), options)
	}
	return command
}
