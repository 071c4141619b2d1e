package resume

import (
	"cmp"

	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
)

// lineHistory remembers which of a terminal's lines may have changed its shell, so that a doubt can quote them.
type lineHistory struct {
	terminal *facts.Terminal
	// folder is where the shell's latest line began.
	folder string
	// Each of these quotes the latest line with at least that invocation.Effect, or is empty.
	moved, setAccount, setUnknown string
	// movedAt is the number of the line that moved quotes.
	movedAt int
}

func (h *lineHistory) follow(step prompt.Step) {
	shell := &h.terminal.Shell
	if step.Ended != nil {
		h.noteLine(*step.Ended, step.EndedNumber)
	}
	if step.SetUp != nil {
		h.folder = cmp.Or(step.SetUp.Folder, h.folder)
		if step.SetUp.ChangedVariables {
			h.note(invocation.SetsChoice, "the worktree's set-up command", shell.Lines)
		}
	}
	if step.Began {
		h.folder = cmp.Or(shell.Line.Folder, h.terminal.Published.Cwd)
	}
}

func (h *lineHistory) noteLine(line prompt.Line, number int) {
	text := line.Remaining()
	if text == "" && line.SetUp != nil {
		return // it was only a set-up command, which has been noted
	}
	effect, quote := line.Environment.EffectOf(text)
	h.note(effect, quote, number)
}

func (h *lineHistory) note(effect invocation.Effect, quote string, number int) {
	if effect >= invocation.Moves {
		h.moved, h.movedAt = quote, number
	}
	if effect >= invocation.SetsChoice {
		h.setAccount = quote
	}
	if effect == invocation.SetsUnknown {
		h.setUnknown = quote
	}
}

// doubtSince is a doubt if the shell may have changed since it had started so many lines, or "".
func (h *lineHistory) doubtSince(lines int) string {
	if h.movedAt > lines {
		return h.moved + " may have changed this shell since"
	}
	return ""
}

// doubtAboutReport is a doubt if the shell may no longer be as it last reported, or "".
func (h *lineHistory) doubtAboutReport() string {
	shell := &h.terminal.Shell
	switch {
	case shell.Prompts > 0 && shell.Environment == nil:
		return "this shell has not told Heed its variables"
	case shell.Line.Environment == nil:
		return h.doubtSince(0)
	}
	return h.doubtSince(shell.Lines - 1) // it reports as each line begins
}
