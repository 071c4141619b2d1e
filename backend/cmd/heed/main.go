// Command heed is Heed's daemon, its command line and the entry point of agents' hooks.
// Each verb is a thin file on top of the typed client.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"heed/backend/cmd/heed/hookcall"
	"heed/backend/feature/hosts/verbs"
	"heed/backend/feature/notify"
	"heed/backend/session/prompt"
	"heed/backend/sys/text"
	"heed/backend/sys/version"
)

func main() {
	// An agent waits for each hook, so that path parses no flags and can never fail.
	switch args := os.Args[1:]; {
	case len(args) >= 3 && args[0] == "hook":
		hookcall.Hook(args[1], args[2], os.Stdin, os.Getenv)
	case len(args) == 1 && args[0] == "shell-report":
		prompt.Report(os.Environ())
	case len(args) == 1 && args[0] == "courier":
		notify.Helper(os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == verbs.Argument:
		os.Exit(int(executeForViewer()))
	default:
		if name, rest, isGiven := cutHost(args); isGiven {
			os.Exit(int(executeOnHost(name, rest)))
		}
		os.Exit(int(execute(context.Background(), args)))
	}
}

func execute(ctx context.Context, args []string) exitCode {
	root := rootCommand()
	root.SetArgs(args)
	// An error that comes before the flags and arguments are accepted is one of usage.
	accepted := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if command.Flags().Changed(hostFlag) {
			return errors.New("--host must come first, as in `heed --host NAME ls`; for text that starts with a dash, put -- before it")
		}
		err := command.ValidateFlagGroups()
		accepted = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !accepted {
		err = usageError{err}
	}
	return conclude(command, err)
}

// conclude prints a command's error, and gives its exit code.
func conclude(command *cobra.Command, err error) exitCode {
	if err == nil {
		return exitOK
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return code
	}
	message := text.PrintableLines(err.Error())
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		fmt.Fprintf(os.Stderr, "heed: %s\nRun '%s --help' for usage.\n", message, command.CommandPath())
		return exitUsage
	}
	fmt.Fprintf(os.Stderr, "heed: %s\n", withHostInCommands(message))
	return exitFailed
}

func rootCommand() *cobra.Command {
	var isNewWindow bool
	root := &cobra.Command{
		Use:   "heed",
		Short: "A terminal whose tabs say what your coding agents are doing",
		Long: `Heed is a terminal whose tabs say what your coding agents are doing.
With no command, it opens or raises the window.

ID is a terminal's id, its name, a unique prefix of its id, or its title, tried in that order.
Exit codes: 0 done, 1 failed, 2 wrong usage, 3 the agent needs input, 4 its turn failed, 124 timed out.`,
		Example: `  heed new --name api -- claude
  heed ls
  heed wait api && heed read api`,
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(*cobra.Command, []string) error { return openWindow(isNewWindow) },
	}
	root.Flags().BoolVar(&isNewWindow, "new-window", false, "with no command: open a further window")
	// Cobra has this flag only for help and completion: cutHost reads it.
	root.PersistentFlags().String(hostFlag, "", "before the command: run it on the host with this `name`")
	_ = root.RegisterFlagCompletionFunc(hostFlag, func(command *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return completeHost(command, nil, prefix)
	})
	root.AddCommand(
		newCommand(), lsCommand(), typeCommand(), readCommand(), waitCommand(), eventsCommand(),
		attachCommand(), focusCommand(), closeCommand(), renameCommand(), resumeCommand(), explainCommand(),
		sendCommand(), messagesCommand(), continueCommand(), skillCommand(), diffCommand(), historyCommand(),
		hooksCommand(), hookCommand(), reportCommand(), configCommand(), doctorCommand(), workspaceCommand(), daemonCommand(),
		hostCommand(), linkCommand(), themeCommand(),
	)
	return root
}
