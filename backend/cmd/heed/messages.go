package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

// messageColumn is how many characters of a message's text a table shows.
const messageColumn = 48

func messagesCommand() *cobra.Command {
	return group("messages", "List, wait for, edit, release or cancel messages", "  heed messages ls api\n  heed messages cancel k3v7q2m5xa",
		messagesLs(), messagesWait(), messagesEdit(), messagesRelease(), messagesCancel())
}

func messagesLs() *cobra.Command {
	command := &cobra.Command{
		Use: "ls [ID]", Short: "List parked and recent messages, of one terminal or of all", Example: "  heed messages ls\n  heed messages ls api --json",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeTerminal,
	}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		messages, err := listMessages(ctx, daemon, args)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(messages)
		}
		var rows [][]string
		for _, m := range messages {
			rows = append(rows, []string{m.ID, m.TerminalID, m.From, string(m.Receipt), age(m.SentAt), text.Line(m.Text, messageColumn), m.Reason})
		}
		printTable([]string{"MESSAGE", "TO", "FROM", "RECEIPT", "AGE", "TEXT", "REASON"}, rows)
		return nil
	})
	return command
}

func listMessages(ctx context.Context, daemon *client.Client, only []string) ([]api.Message, error) {
	if len(only) > 0 {
		return daemon.Messages(ctx, only[0])
	}
	terminals, err := daemon.Terminals(ctx)
	all := []api.Message{}
	for _, terminal := range terminals {
		messages, _ := daemon.Messages(ctx, terminal.ID) // one that has just closed has none
		all = append(all, messages...)
	}
	return all, err
}

func messagesWait() *cobra.Command {
	command := &cobra.Command{
		Use: "wait MESSAGE", Short: "Wait for a message's turn to end and print the reply, as send --wait does",
		Example: "  heed messages wait k3v7q2m5xa --timeout 10m", Args: cobra.ExactArgs(1), ValidArgsFunction: completeMessage,
	}
	timeout, asJSON := timeoutFlag(command), jsonFlag(command)
	command.RunE = withDaemon(timeout.bound(func(ctx context.Context, daemon *client.Client, args []string) error {
		return awaitReply(ctx, daemon, args[0], *asJSON)
	}))
	return command
}

func messagesEdit() *cobra.Command {
	command := &cobra.Command{
		Use: "edit MESSAGE [TEXT]", Short: "Replace the text of a parked message, from standard input without TEXT",
		Example: `  heed messages edit k3v7q2m5xa "Only the checkout tests"`, Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeMessage,
	}
	raw := rawFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		text, err := textArgument(args[1:])
		if err == nil {
			_, err = daemon.EditMessage(ctx, args[0], api.NewMessage{Text: text, Raw: *raw})
		}
		return err
	})
	return command
}

func messagesRelease() *cobra.Command {
	return &cobra.Command{
		Use: "release MESSAGE", Short: "Send a parked message that waits for you or for a usage limit", Example: "  heed messages release k3v7q2m5xa",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeMessage,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			_, err := daemon.ReleaseMessage(ctx, args[0])
			return err
		}),
	}
}

func messagesCancel() *cobra.Command {
	return &cobra.Command{
		Use: "cancel MESSAGE...", Short: "Withdraw parked messages", Example: "  heed messages cancel k3v7q2m5xa",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeMessage,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) (err error) {
			for _, id := range args {
				err = errors.Join(err, daemon.CancelMessage(ctx, id))
			}
			return err
		}),
	}
}

func completeMessage(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if daemon, err := client.Default(); err == nil {
		messages, _ := listMessages(command.Context(), daemon, nil)
		for _, message := range messages {
			if message.Receipt == api.ReceiptParked || command.Name() == "wait" {
				choices = append(choices, cobra.CompletionWithDesc(message.ID, text.Line(message.Text, messageColumn)))
			}
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
