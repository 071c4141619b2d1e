package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"heed/backend/feature/workspace/worktree"
	"heed/backend/sys/pty"
)

// The hidden verbs here serve the scripts that run a set-up command. keep-setup writes the folder and the variables
// that the command left, separated by NUL bytes, to a file, and take-setup reads them for the terminal's shell.
// The file has no name, so that no kill can leave it behind. The scripts hold it open as these descriptors.
const stateWriter, stateReader = 6, 7

// stateFile refuses a file with a name, which the set-up command has opened in the place of the scripts' own.
func stateFile(descriptor int) (*os.File, error) {
	var info syscall.Stat_t
	if err := syscall.Fstat(descriptor, &info); err != nil || info.Mode&syscall.S_IFMT != syscall.S_IFREG || info.Nlink > 0 {
		return nil, fmt.Errorf("the set-up command's variables are not handed on, since it has used the file descriptor %d", descriptor)
	}
	return os.NewFile(uintptr(descriptor), "the set-up command's variables"), nil
}

func ownShellState() worktree.ShellState {
	folder, _ := os.Getwd() // one that was deleted is not handed on
	return worktree.ShellState{Folder: folder, Environ: os.Environ()}
}

func keepSetupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "keep-setup", Short: "Write down what a set-up command leaves behind", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			file, err := stateFile(stateWriter)
			if err != nil {
				return err
			}
			if err := file.Truncate(0); err != nil {
				return err
			}
			state := ownShellState()
			_, err = file.WriteString(state.Folder + "\x00" + strings.Join(state.Environ, "\x00"))
			return err
		},
	}
}

func takeSetupCommand() *cobra.Command {
	command := &cobra.Command{Use: "take-setup", Short: "Print the commands that hand it on to this shell", Hidden: true, Args: cobra.NoArgs}
	isFish := command.Flags().Bool("fish", false, "write for fish")
	command.RunE = func(*cobra.Command, []string) error {
		reader, readerErr := stateFile(stateReader)
		writer, writerErr := stateFile(stateWriter)
		if err := errors.Join(readerErr, writerErr); err != nil {
			return err
		}
		kept, err := io.ReadAll(reader)
		// After an exec nothing has been kept.
		if folder, environ, ok := strings.Cut(string(kept), "\x00"); ok && err == nil {
			fmt.Println(ownShellState().CommandsToReach(worktree.ShellState{Folder: folder, Environ: strings.Split(environ, "\x00")}, *isFish))
		}
		// A server that the set-up command has started may hold the file open for long.
		return errors.Join(err, writer.Truncate(0))
	}
	return command
}

// dropKeysCommand follows a failed set-up. What was typed ahead was for the agent, and the shell would run it.
func dropKeysCommand() *cobra.Command {
	return &cobra.Command{
		Use: "drop-keys", Short: "Throw away the terminal's unread keys", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return pty.DropUnread(os.Stdin) },
	}
}
