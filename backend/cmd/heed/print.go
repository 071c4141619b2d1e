package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable aligns rows under a header on a terminal. Elsewhere it prints the rows alone, split by tabs.
func printTable(header []string, rows [][]string) { printTableWithin(math.MaxInt, header, rows) }

// printTableWithin is printTable with each aligned line cut to a width.
func printTableWithin(width int, header []string, rows [][]string) {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = text.Flat(cell)
		}
	}
	if !isTerminal(os.Stdout) {
		for _, row := range rows {
			fmt.Println(strings.Join(row, "\t"))
		}
		return
	}
	rows = append([][]string{header}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2))
		}
		fmt.Println(cutTo(width, strings.TrimRight(line.String(), " ")))
	}
}

func cutTo(width int, line string) string {
	if uniseg.StringWidth(line) <= width {
		return line
	}
	for each := uniseg.NewGraphemes(line); each.Next(); {
		if width -= each.Width(); width < 1 {
			start, _ := each.Positions()
			return line[:start] + "…"
		}
	}
	return line
}

// screenWidth is the width of the terminal that is printed to, and has no bound elsewhere.
func screenWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return math.MaxInt
}

// statusOf puts a terminal's state and attention in a word or two.
func statusOf(terminal api.Terminal) string {
	status := string(terminal.State)
	switch {
	case terminal.Exited:
		return fmt.Sprintf("exited (%d)", terminal.ExitCode)
	case terminal.Attention != api.AttentionNone:
		status = string(terminal.Attention)
	case terminal.Standby:
		status = "standby"
	}
	if terminal.Source == api.SourceGuess {
		status += "?"
	}
	return status
}

func age(since time.Time) string {
	switch elapsed := time.Since(since); {
	case elapsed < time.Minute:
		return fmt.Sprintf("%ds", int(elapsed.Seconds()))
	case elapsed < time.Hour:
		return fmt.Sprintf("%dm", int(elapsed.Minutes()))
	default:
		return fmt.Sprintf("%dh", int(elapsed.Hours()))
	}
}

// warnOfProblems passes on what the window would show, such as a fault in config.toml.
func warnOfProblems(ctx context.Context, daemon *client.Client) error {
	problems, err := daemon.Problems(ctx)
	for _, problem := range problems {
		fmt.Fprintf(os.Stderr, "heed: %s\n", text.PrintableLines(problem.Message))
	}
	return err
}
