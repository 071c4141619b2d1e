//go:build conformance

package conformance

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// tables lays the runs out in Markdown: a table for each mode, and under it every checkpoint that was not right.
func tables(runs []*run) string {
	var text strings.Builder
	for _, mode := range modes() {
		columns := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.mode.name != mode.name })
		if len(columns) > 0 {
			fmt.Fprintf(&text, "\n### %s\n\n%s%s", mode.heading, align(rows(columns)), notes(columns))
		}
	}
	return text.String() + "\n"
}

func rows(columns []*run) [][]string {
	var table [][]string
	add := func(label string, cell func(*run) string) {
		row := []string{label}
		for _, run := range columns {
			row = append(row, cell(run))
		}
		table = append(table, row)
	}
	add("", func(r *run) string { return r.agent.ID })
	add("---", func(*run) string { return "---" })
	add("version", func(r *run) string { return r.agent.Release().Version })
	for _, situation := range situations() {
		if slices.ContainsFunc(columns, func(r *run) bool { return r.results[situation.name] != nil }) {
			add(situation.name, func(r *run) string { return r.results[situation.name].cell() })
		}
	}
	add("wrong checkpoints", func(r *run) string {
		return fmt.Sprintf("%d of %d", countWrong(r.checkpoints()), len(r.checkpoints()))
	})
	add("slowest amber", func(r *run) string {
		var slowest time.Duration
		for _, checkpoint := range r.checkpoints() {
			slowest = max(slowest, checkpoint.amber)
		}
		return fmt.Sprintf("%.2f s", slowest.Seconds())
	})
	return table
}

func (r *result) cell() string {
	if r == nil {
		return "-"
	}
	switch wrong := countWrong(r.checkpoints); {
	case r.stuck:
		return "NOT RUN"
	case wrong > 0:
		return fmt.Sprintf("%d wrong", wrong)
	}
	return "ok"
}

func notes(columns []*run) string {
	var text strings.Builder
	for _, run := range columns {
		for _, checkpoint := range run.checkpoints() {
			if !checkpoint.wrong() {
				continue
			}
			fmt.Fprintf(&text, "\n- %s, %s/%s: %s.", run.agent.ID, checkpoint.situation, checkpoint.name, checkpoint.fault)
			if checkpoint.staysWorking {
				text.WriteString(" It stays working.")
			}
			if why := evidence(run.mode.name, run.agent.ID, checkpoint.situation); why != "" {
				text.WriteString(" No signal: " + why)
			}
		}
	}
	return text.String() + "\n"
}

func align(table [][]string) string {
	widths := make([]int, len(table[0]))
	for _, row := range table {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, row := range table {
		for i, cell := range row {
			fmt.Fprintf(&text, "| %-*s ", widths[i], cell)
		}
		text.WriteString("|\n")
	}
	return text.String()
}
