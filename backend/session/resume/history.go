package resume

import (
	"cmp"

	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/sys/lookup"
)

// lineHistory remembers which of a terminal's lines may have changed its shell, so that a doubt can cite them.
type lineHistory struct {
	terminal *facts.Terminal
	// folder is where the shell's latest line began.
	folder string
	// realFolder is the terminal's present one, with no symbolic link in it.
	realFolder string
	// Each of these cites the latest line with at least that invocation.Effect, or is empty.
	changed, setAccount, setUnknown string
	// changedAt is the number of the line that changed cites.
	changedAt int
}

func (h *lineHistory) follow(step prompt.Step) {
	shell := &h.terminal.Shell
	if step.Ended != nil {
		h.noteLine(*step.Ended, step.EndedNumber)
	}
	for _, text := range step.InnerLines {
		h.noteLine(prompt.Line{Text: text}, shell.Lines)
	}
	if step.SetUp != nil {
		h.folder = cmp.Or(step.SetUp.Folder, h.folder)
		if step.SetUp.ChangedVariables {
			h.note(invocation.SetsAccount, "the worktree's set-up command", shell.Lines)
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
	effect, cause := line.Environment.EffectOf(text)
	h.note(effect, cause, number)
}

func (h *lineHistory) note(effect invocation.Effect, cause string, number int) {
	if effect >= invocation.ChangesFolder {
		h.changed, h.changedAt = cause, number
	}
	if effect >= invocation.SetsAccount {
		h.setAccount = cause
	}
	if effect == invocation.SetsUnknown {
		h.setUnknown = cause
	}
}

// wayTo is the folder to change to before a line that must run in the given one. It is "" if the shell is there, by whatever name.
func (h *lineHistory) wayTo(folder string) string {
	if folder = lookup.Mend(folder); folder == h.terminal.Published.Cwd || folder == h.realFolder {
		return ""
	}
	return folder
}

// doubtSince is a doubt if the shell may have changed since it had started so many lines, or "".
func (h *lineHistory) doubtSince(lines int) string {
	if h.changedAt > lines {
		return h.changed + " may have changed this shell since"
	}
	return ""
}

// doubtAboutInner is a doubt if a line may have changed an inner shell, which reports nothing, or "".
func (h *lineHistory) doubtAboutInner() string {
	if h.setAccount == "" {
		return ""
	}
	return h.setAccount + " may have changed this shell"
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
