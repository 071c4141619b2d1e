package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

func resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "resume ID... | --all",
		Short:             "Resume the conversations that a restart or a crash ended",
		Example:           "  heed resume --all",
		ValidArgsFunction: completeTerminals,
	}
	all := command.Flags().Bool("all", false, "resume every agent that Heed is sure would start as it did")
	command.Args = func(_ *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("give either terminals or --all")
		}
		return nil
	}
	command.RunE = withDaemon(resume)
	return command
}

// resume takes up the given terminals' conversations, or with none given, all that Heed is sure of.
func resume(ctx context.Context, daemon *client.Client, ids []string) error {
	if len(ids) == 0 {
		return resumeAll(ctx, daemon)
	}
	var failures []error
	for _, id := range ids {
		err := daemon.Resume(ctx, id)
		failures = append(failures, err)
		if terminal, unknown := daemon.Terminal(ctx, id); err == nil && unknown == nil && terminal.ResumeDoubt != "" {
			noteDoubt(terminal, "Check the line at its prompt, and press Enter there")
		}
	}
	return errors.Join(failures...)
}

func resumeAll(ctx context.Context, daemon *client.Client) error {
	terminals, err := daemon.Terminals(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, terminal := range terminals {
		if terminal.Resume == nil || terminal.ResumeDoubt != "" {
			continue
		}
		err := daemon.ResumeIfSure(ctx, terminal.ID, api.ResumeIfSure{})
		if isUnknownRoute(err) {
			return errors.New("the running daemon is too old to tell which agents would start as they did: resume each by its id, or run `heed daemon restart`")
		}
		if after, _ := daemon.Terminal(ctx, terminal.ID); after.ResumeDoubt == "" {
			failures = append(failures, err)
		}
	}
	return errors.Join(append(failures, noteDoubts(ctx, daemon))...)
}

// noteDoubts lists the agents that wait for the user to check their line.
func noteDoubts(ctx context.Context, daemon *client.Client) error {
	terminals, err := daemon.Terminals(ctx)
	for _, terminal := range terminals {
		if terminal.Resume != nil && terminal.Resume.Elsewhere {
			noteDoubt(terminal, "Start that shell again, and run this in it")
		} else if terminal.ResumeDoubt != "" {
			noteDoubt(terminal, "Check its line, and run `heed resume "+terminal.ID+"`")
		}
	}
	return err
}

func noteDoubt(terminal api.Terminal, advice string) {
	note := fmt.Sprintf("%s in %q was not resumed, because %s. %s:", terminal.Resume.AgentName, terminal.Title, terminal.ResumeDoubt, advice)
	fmt.Fprintf(os.Stderr, "heed: %s\n  %s\n", text.PrintableLines(note), text.PrintableLines(terminal.Resume.Command))
}
