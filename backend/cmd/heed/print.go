package main

import (
	"cmp"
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

// isTerminal takes a standard stream.
func isTerminal(file *os.File) bool {
	if viewer != nil {
		return viewer.Terminals[file.Fd()]
	}
	return term.IsTerminal(int(file.Fd()))
}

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
	if viewer != nil {
		return cmp.Or(viewer.Width, math.MaxInt)
	}
	return cmp.Or(ownWidth(), math.MaxInt)
}

// ownWidth is 0 unless this process prints to a terminal.
func ownWidth() int {
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return max(width, 0)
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
