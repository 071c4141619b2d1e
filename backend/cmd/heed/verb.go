package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

// exitCode, as an error, ends the program with no message.
type exitCode int //nolint:errname // it is a code first

//nolint:errname // as above
const (
	exitOK         exitCode = 0
	exitFailed     exitCode = 1
	exitUsage      exitCode = 2
	exitNeedsInput exitCode = 3
	exitTurnFailed exitCode = 4
	exitTimedOut   exitCode = 124
	// exitInterrupted is what a shell reports for Ctrl+C.
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return "exit code " + strconv.Itoa(int(c)) }

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// verb is the body of a command that talks to the daemon.
type verb func(ctx context.Context, daemon *client.Client, args []string) error

// withDaemon runs a verb, after starting the daemon if none runs. With --host, the verb gets that host's.
func withDaemon(run verb) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		daemon, err := connect(ctx)
		if err != nil {
			return err
		}
		if name := hostOf(ctx); name != "" {
			if err := requireLink(ctx, daemon, name); err != nil {
				return err
			}
			daemon = daemon.OnHost(name)
		}
		return run(ctx, daemon, args)
	}
}

func connect(ctx context.Context) (*client.Client, error) {
	self, err := ownPath()
	if err != nil {
		return nil, err
	}
	return client.Connect(ctx, self)
}

func ownPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// group is a command that only holds others. Cobra alone would answer a wrong word with help and exit code 0.
func group(use, short, example string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, Example: example, Args: cobra.NoArgs}
	parent.AddCommand(commands...)
	parent.RunE = func(*cobra.Command, []string) error {
		var names []string
		for _, command := range commands {
			if !command.Hidden {
				names = append(names, command.Name())
			}
		}
		return usagef("%s needs one of %v", use, names)
	}
	return parent
}

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

// completeTerminal completes the first argument with a terminal's id or name.
func completeTerminal(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeTerminals(command, args, prefix)
}

// completeTerminals completes every argument. Pressing Tab starts no daemon.
func completeTerminals(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if daemon, err := client.Default(); err == nil {
		var terminals []api.Terminal
		if host, _ := command.Flags().GetString(hostFlag); host != "" {
			terminals, _ = daemon.HostTerminals(command.Context(), host)
		} else {
			terminals, _ = daemon.Terminals(command.Context())
		}
		for _, terminal := range terminals {
			for _, word := range []string{terminal.ID, terminal.Name} {
				if word != "" && !slices.Contains(args, word) {
					choices = append(choices, cobra.CompletionWithDesc(word, text.Flat(terminal.Title+", "+statusOf(terminal))))
				}
			}
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
