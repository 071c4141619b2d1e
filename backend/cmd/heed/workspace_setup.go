package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/workspace"
)

// The two verbs here serve the scripts that run a set-up command. Between them lies a
// file with the folder and then the variables, parted by the one byte that none can hold.

func ownShellState() workspace.ShellState {
	folder, _ := os.Getwd() // one that was deleted is not handed on
	return workspace.ShellState{Folder: folder, Environ: os.Environ()}
}

func keepSetupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "keep-setup FILE", Short: "Write down what a set-up command leaves behind", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			state := ownShellState()
			return os.WriteFile(args[0], []byte(state.Folder+"\x00"+strings.Join(state.Environ, "\x00")), 0o600)
		},
	}
}

func takeSetupCommand() *cobra.Command {
	command := &cobra.Command{Use: "take-setup FILE", Short: "Print the commands that hand it on to this shell", Hidden: true, Args: cobra.ExactArgs(1)}
	isFish := command.Flags().Bool("fish", false, "write for fish")
	command.RunE = func(_ *cobra.Command, args []string) error {
		kept, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		// After an exec nothing has been kept.
		if folder, environ, ok := strings.Cut(string(kept), "\x00"); ok {
			fmt.Println(ownShellState().CommandsToReach(workspace.ShellState{Folder: folder, Environ: strings.Split(environ, "\x00")}, *isFish))
		}
		return os.Remove(args[0])
	}
	return command
}
