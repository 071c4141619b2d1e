package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/text"
)

func hostAdd() *cobra.Command {
	setup := &api.HostSetup{Action: api.SetupAdd}
	command := setupCommand(setup, "add NAME [DESTINATION]", "Log in to a machine, put heed there, and keep the link")
	command.Long = `Log in to a machine with your own ssh, ask before putting heed there, and keep the link from then on.
DESTINATION is what you would give ssh, and NAME by default. --via runs COMMAND in place of ssh, with one more argument: a shell line.`
	command.Example = `  heed host add build
  heed host add gpu me@10.0.0.7
  heed host add box --via 'docker exec -i box sh -c'`
	command.Args = cobra.RangeArgs(1, 2)
	command.ValidArgsFunction = completeSSHHost
	command.Flags().StringVar(&setup.Via, "via", "", "command that carries the link in place of ssh")
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		if command.Flags().Changed("via") && strings.TrimSpace(setup.Via) == "" {
			return usagef("--via takes a command, such as 'docker exec -i box sh -c'")
		}
		if len(args) > 1 {
			setup.Destination = args[1]
		}
		return nil
	}
	return command
}

func completeSSHHost(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if daemon, err := client.Default(); err == nil && len(args) < 2 {
		names, _ = daemon.SSHHosts(command.Context())
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func hostConnect() *cobra.Command {
	return setupCommand(&api.HostSetup{Action: api.SetupConnect}, "connect NAME", "Connect now, and answer what logging in asks")
}

func hostUpdate() *cobra.Command {
	return setupCommand(&api.HostSetup{Action: api.SetupUpdate}, "update NAME", "Put this version of heed on a host; its programs run on")
}

func setupCommand(setup *api.HostSetup, use, short string) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: completeHost}
	command.Flags().BoolVarP(&setup.Yes, "yes", "y", false, "do not ask before putting heed on the host")
	command.RunE = withHosts(func(ctx context.Context, daemon *client.Client, args []string) error {
		setup.Name = args[0]
		return setUpHost(ctx, daemon, *setup)
	})
	return command
}

func setUpHost(ctx context.Context, daemon *client.Client, setup api.HostSetup) error {
	setup.CanAsk = isTerminal(os.Stdin)
	setup.DesktopEnv = loginenv.Desktop(os.Environ())
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT) // so that echo is turned on again
	defer stop()
	var progress progressLine
	note, err := daemon.SetUpHost(ctx, setup, func(step api.SetupStep) (api.SetupAnswer, error) {
		if step.Kind == api.StepProgress {
			progress.show(step)
			return api.SetupAnswer{}, nil
		}
		progress.clear()
		return takeStep(ctx, step)
	})
	progress.clear()
	if err != nil && ctx.Err() != nil {
		return exitInterrupted
	} else if err != nil {
		return err
	}
	if note == "" && isTerminal(os.Stderr) {
		note = setup.Name + " is connected."
	}
	if note != "" {
		fmt.Fprintln(os.Stderr, text.PrintableLines(note))
	}
	return nil
}

func takeStep(ctx context.Context, step api.SetupStep) (answer api.SetupAnswer, err error) {
	said := strings.TrimRight(text.PrintableLines(step.Text), " \n")
	switch step.Kind {
	case api.StepAsk:
		answer.Text, err = ask(ctx, said)
	case api.StepSecret:
		answer.Text, err = askSecret(ctx, said)
	case api.StepConfirm:
		var line string
		line, err = ask(ctx, said+" [y/N]")
		answer.Yes = isYes(line)
	default:
		fmt.Fprintln(os.Stderr, said)
	}
	return answer, err
}

// progressLine is one line of a terminal that is written over. It shows nothing elsewhere.
type progressLine struct{ shown string }

func (p *progressLine) show(step api.SetupStep) {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return
	}
	line := text.Flat(step.Text)
	if step.Total > 0 {
		line += fmt.Sprintf(" %d%%", 100*step.Done/step.Total)
	}
	if width > 0 {
		line = cutTo(width-1, line)
	}
	if line != p.shown {
		p.shown = line
		fmt.Fprint(os.Stderr, "\r"+line+"\x1b[K")
	}
}

func (p *progressLine) clear() {
	if p.shown != "" {
		p.shown = ""
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
