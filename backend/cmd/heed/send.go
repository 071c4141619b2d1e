package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/status/agent"
	"heed/backend/sys/text"
)

func sendCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "send ID [TEXT]",
		Short: "Give an agent a message: typed now, or parked until it is idle",
		Long: `Give an agent a message. It is typed now if the agent is idle, and parked until then otherwise.
Without TEXT, it comes from standard input. Prints the message's id and receipt.

With --wait, it waits for the turn that the message begins and prints the agent's last message.
The exit code is then 3 if the agent needs input, and 4 if the turn failed or was interrupted.
It is 1 if the message stays parked because the agent has gone or it waits for the user.`,
		Example: `  heed send api "Add a test for the empty cart"
  heed send reviewer "Is the last commit safe to ship?" --wait --timeout 10m
  git diff | heed send reviewer
  heed send api /compact --raw`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeTerminal,
	}
	wait := command.Flags().Bool("wait", false, "wait for the turn to end, and print the agent's last message")
	raw := rawFlag(command)
	timeout := timeoutFlag(command)
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(timeout.bound(func(ctx context.Context, daemon *client.Client, args []string) error {
		text, err := textArgument(args[1:])
		if err != nil {
			return err
		}
		// The receipt comes within seconds, and without it the sender could not tell whether the message was taken.
		message, err := daemon.Send(context.WithoutCancel(ctx), args[0], api.NewMessage{Text: text, Raw: *raw, Conversation: ownConversation()})
		if err != nil {
			return err
		}
		if !*wait {
			return errors.Join(printReceipt(message, *asJSON), undelivered(message))
		}
		if message.From == message.TerminalID && daemon.CancelMessage(ctx, message.ID) == nil {
			return errors.New("not sent: an agent that waits for a message to itself would wait for ever")
		}
		if terminal, err := daemon.Terminal(ctx, message.TerminalID); err == nil && message.Receipt == api.ReceiptParked && !terminal.LimitedUntil.IsZero() {
			fmt.Fprintf(os.Stderr, "heed: waiting, since the message is parked: %s\n", detailOf(terminal)) // it may be for days
		}
		return awaitReply(ctx, daemon, message.ID, *asJSON)
	}))
	return command
}

func rawFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("raw", false, "allow text that starts with ! or /, which an agent takes as a command")
}

// ownConversation is the one that this command runs for, where the agent tells its tools.
func ownConversation() (id string) {
	for _, provider := range agent.All() {
		id = cmp.Or(id, os.Getenv(provider.ConversationVariable))
	}
	return id
}

func printReceipt(message api.Message, asJSON bool) error {
	if asJSON {
		return printJSON(message)
	}
	if message.Reason != "" {
		fmt.Printf("%s %s: %s\n", message.ID, message.Receipt, text.Flat(message.Reason))
	} else {
		fmt.Printf("%s %s\n", message.ID, message.Receipt)
	}
	return nil
}

func undelivered(message api.Message) error {
	if message.Receipt == api.ReceiptFailed {
		return fmt.Errorf("the message failed: %s", message.Reason)
	}
	return nil
}

func awaitReply(ctx context.Context, daemon *client.Client, id string, asJSON bool) error {
	message, err := daemon.AwaitMessageFor(ctx, id, ownConversation())
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(err, reportProgress(context.WithoutCancel(ctx), daemon, id, asJSON))
	} else if err != nil {
		return err
	}
	if asJSON {
		if err := printJSON(message); err != nil {
			return err
		}
	} else if message.Reply != "" {
		fmt.Println(text.PrintableLines(message.Reply))
	}
	switch {
	case message.AwaitsUser:
		return fmt.Errorf("the message %s stays parked: %s; to send it all the same, run: heed messages release %[1]s", message.ID, message.Reason)
	case message.Receipt == api.ReceiptParked:
		return fmt.Errorf("the message %s stays parked: %s", message.ID, message.Reason)
	case message.NeedsInput:
		fmt.Fprintf(os.Stderr, "heed: the agent needs input: %s\n", text.Flat(message.Reason))
		return exitNeedsInput
	case message.Outcome == api.OutcomeFailed || message.Outcome == api.OutcomeInterrupted:
		fmt.Fprintf(os.Stderr, "heed: the turn did not finish: %s\n", text.Flat(message.Reason))
		return exitTurnFailed
	}
	return undelivered(message)
}

// reportProgress tells a sender who gives up that the message lives on.
func reportProgress(ctx context.Context, daemon *client.Client, id string, asJSON bool) error {
	message, err := daemon.Message(ctx, id)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(message)
	}
	progress := string(message.Receipt)
	if message.Reason != "" {
		progress += " (" + text.Flat(message.Reason) + ")"
	}
	fmt.Fprintf(os.Stderr, "heed: the message is still %s; to wait again, %s %s\n", progress, withHostInCommands("run: heed messages wait"), id)
	return nil
}
