package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

const (
	// turnsOnScreen is how many turns are printed to a terminal, unless --limit says otherwise.
	turnsOnScreen = 20
	historyBuffer = 128 << 10
	// maxTurnLine has room for a prompt and a reply in which every byte is escaped.
	maxTurnLine = 16 * api.MaxTurnText
)

func historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "history [TEXT]",
		Short: "Search what agents were asked, and what they replied",
		Long: `List the turns whose prompt or reply holds TEXT, in any case, from open and closed tabs.
A terminal gets the latest 20, with the newest at the bottom. A pipe and --json get all, newest first.`,
		Example: `  heed history "rate limit"
  heed history --terminal api --limit 1
  heed history --clear`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	terminal := command.Flags().String("terminal", "", "list only the turns of this terminal, open or closed")
	limit := command.Flags().Uint32("limit", 0, "list only the latest N turns, or with 0, all")
	clears := command.Flags().Bool("clear", false, "delete every turn, and the snapshots of their changes")
	asJSON := jsonFlag(command)
	_ = command.RegisterFlagCompletionFunc("terminal", completeTerminals) // the flag exists
	command.Args = func(_ *cobra.Command, args []string) error {
		switch flags := command.Flags(); {
		case *clears && (len(args) > 0 || flags.Changed("terminal") || flags.Changed("limit")):
			return errors.New("--clear deletes the whole history, so it takes no text, --terminal or --limit")
		case flags.Changed("terminal") && *terminal == "":
			return errors.New("the terminal's id or name is empty")
		}
		return nil
	}
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) (err error) {
		query := client.HistoryQuery{Text: strings.Join(args, " "), Terminal: *terminal, Limit: int(*limit)}
		switch {
		case *clears:
			err = daemon.ClearHistory(ctx)
		case *asJSON || !isTerminal(os.Stdout):
			err = streamHistory(ctx, daemon, query, *asJSON)
		default:
			err = showHistory(ctx, daemon, query, command.Flags().Changed("limit"))
		}
		if isUnknownRoute(err) {
			return errors.New("the running daemon is too old to keep a history: run `heed daemon restart`")
		}
		if err != nil || *clears {
			return err
		}
		return warnOfHistory(ctx, daemon)
	})
	return command
}

func streamHistory(ctx context.Context, daemon *client.Client, query client.HistoryQuery, asJSON bool) error {
	list, err := daemon.OpenHistory(ctx, query)
	if err != nil {
		return err
	}
	defer list.Close()
	out := bufio.NewWriterSize(os.Stdout, historyBuffer)
	lines := bufio.NewScanner(list)
	lines.Buffer(make([]byte, historyBuffer), maxTurnLine)
	for lines.Scan() {
		if line := lines.Bytes(); asJSON {
			_, _ = out.Write(line) // Flush has the error
			_ = out.WriteByte('\n')
		} else if bytes.HasPrefix(line, []byte("{")) {
			printTurn(out, readTurn(line))
		}
	}
	if err := cmp.Or(out.Flush(), lines.Err()); err != nil {
		return fmt.Errorf("the list is not whole: %w", err)
	}
	return nil
}

// readTurn takes what printTurn shows. It is several times as fast as encoding/json, which a long list would wait for.
func readTurn(line []byte) api.Turn {
	fields := map[string]string{}
	gjson.ParseBytes(line).ForEach(func(name, value gjson.Result) bool {
		fields[name.Str] = value.Str
		return true
	})
	endedAt, _ := time.Parse(time.RFC3339, fields["endedAt"])
	return api.Turn{
		TerminalID: fields["terminalId"], Title: fields["title"], Agent: fields["agent"],
		Prompt: fields["prompt"], Reply: fields["reply"], Outcome: api.Outcome(fields["outcome"]), EndedAt: endedAt,
	}
}

func showHistory(ctx context.Context, daemon *client.Client, query client.HistoryQuery, hasLimit bool) error {
	if !hasLimit {
		query.Limit = turnsOnScreen + 1
	}
	turns, err := daemon.History(ctx, query)
	if err != nil {
		return err
	}
	if len(turns) == 0 {
		fmt.Fprintln(os.Stderr, "No turn was found.")
	}
	isCut := !hasLimit && len(turns) > turnsOnScreen
	if isCut {
		turns = turns[:turnsOnScreen]
	}
	for _, turn := range slices.Backward(turns) {
		printTurn(os.Stdout, turn)
	}
	if isCut {
		fmt.Fprintf(os.Stderr, "These are the latest %d turns. For all, add --limit 0.\n", turnsOnScreen)
	}
	return nil
}

// printTurn quotes the prompt and indents the reply, so that neither can pass for another turn's heading.
func printTurn(out io.Writer, turn api.Turn) {
	heading := []string{turn.EndedAt.Local().Format("2006-01-02 15:04"), turn.TerminalID, turn.Agent, string(turn.Outcome), turn.Title}
	fmt.Fprint(out, text.Flat(strings.Join(heading, "  ")), "\n", withMargin("> ", turn.Prompt), withMargin("  ", turn.Reply), "\n")
}

func withMargin(margin, words string) string {
	if words == "" {
		return ""
	}
	return margin + strings.ReplaceAll(text.PrintableLines(strings.TrimRight(words, "\n")), "\n", "\n"+margin) + "\n"
}

// warnOfHistory says why the list may lack turns.
func warnOfHistory(ctx context.Context, daemon *client.Client) error {
	settings, err := daemon.Settings(ctx)
	switch {
	case err != nil:
		return err
	case !settings.SaveScrollback:
		fmt.Fprintln(os.Stderr, "heed: the history is off, because the setting saveScrollback is")
	case !settings.SaveHistory:
		fmt.Fprintln(os.Stderr, withHostInCommands("heed: the history is off; `heed config set saveHistory true` turns it on"))
	}
	problems, err := daemon.Problems(ctx)
	for _, problem := range problems {
		if strings.Contains(problem.ID, "history") {
			fmt.Fprintf(os.Stderr, "heed: %s\n", text.PrintableLines(problem.Message))
		}
	}
	return err
}
