//go:build conformance

package conformance

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// tables lays the runs out in Markdown: a table for each mode, as docs/conformance.md has them.
func tables(runs []*run) string {
	var text strings.Builder
	for _, mode := range modes() {
		columns := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.mode.name != mode.name })
		if len(columns) > 0 && !mode.isLaunch {
			fmt.Fprintf(&text, "\n### %s\n\n%s", mode.heading, align(rows(columns)))
		}
	}
	if launches := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return !r.mode.isLaunch }); len(launches) > 0 {
		fmt.Fprintf(&text, "\n### Launches\n\n%s", align(launchRows(launches)))
	}
	return text.String() + "\n"
}

// gateSummary gives the totals, and says what to mend, pin or unpin.
func gateSummary(runs []*run) string {
	var text strings.Builder
	for _, mode := range modes() {
		var checkpoints []checkpoint
		for _, run := range runs {
			if run.mode.name == mode.name {
				checkpoints = append(checkpoints, run.checkpoints()...)
			}
		}
		if len(checkpoints) > 0 {
			fmt.Fprintf(&text, "%s: %d of %d checkpoints wrong.\n", mode.heading, countWrong(checkpoints), len(checkpoints))
		}
	}
	text.WriteString("\nCompared with the known misses in test/conformance/misses.go:\n")
	var findings []finding
	for _, run := range runs {
		findings = append(findings, run.findings()...)
	}
	for _, finding := range findings {
		fmt.Fprintf(&text, "  %s\n", finding.text)
	}
	if len(findings) == 0 {
		text.WriteString("  nothing to pin or unpin\n")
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
