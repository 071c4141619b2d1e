package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/status/agent"
	"heed/backend/sys/text"
)

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "explain ID",
		Short:             "Show a terminal's status, its source, and the recent signals",
		Example:           "  heed explain api",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
	}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		explanation, err := daemon.Explain(ctx, args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(explanation)
		}
		printExplanation(explanation)
		return nil
	})
	return command
}

func printExplanation(explanation api.Explanation) {
	t := explanation.Terminal
	attention := string(t.Attention)
	if explanation.Focused {
		attention += " (it has focus, so it stays silent)"
	}
	program := cmp.Or(t.AgentName, t.Program)
	if provider := agent.ByID(t.Agent); provider != nil && provider.Untested {
		program += " (untested: Heed knows only its name)"
	}
	for _, fact := range [][2]string{
		{"terminal", t.ID + " " + t.Title}, {"program", program},
		{"state", fmt.Sprintf("%s for %s", t.State, age(t.StateSince))}, {"attention", attention},
		{"source", string(t.Source)}, {"rule", explanation.Rule}, {"outcome", string(t.Outcome)},
		{"detail", t.Detail}, {"conversation", t.ConversationID},
	} {
		if fact[1] != "" {
			fmt.Printf("%-13s %s\n", fact[0]+":", text.Flat(fact[1]))
		}
	}
	fmt.Println()
	var rows [][]string
	for _, signal := range explanation.Signals {
		verdict := "dropped"
		if signal.Used {
			verdict = "used"
		}
		rows = append(rows, []string{signal.At.Local().Format("15:04:05.000"), string(signal.Source), signal.Signal, verdict, signal.Reason})
	}
	printTable([]string{"TIME", "SOURCE", "SIGNAL", "VERDICT", "WHY"}, rows)
}
