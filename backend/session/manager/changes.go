package manager

import (
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
)

// shellChanges follows what a terminal's lines have left behind in its shell.
type shellChanges struct {
	// first is what the shell was at its first prompt, or nil.
	first *invocation.Environment
	// unknown cites the latest line that may have changed more than the variables that choose, and setting the latest that may have set anything.
	unknown, setting string
	// latest cites the latest with any effect, which was the shell's line number latestAt.
	latest   string
	latestAt int
}

func (c *shellChanges) follow(line prompt.Line, number int) {
	if text := line.Remaining(); text != "" || line.SetUp == nil {
		effect, cause := line.Environment.EffectOf(text)
		c.note(effect, cause, number)
	}
}

func (c *shellChanges) note(effect invocation.Effect, cause string, number int) {
	if effect >= invocation.Moves {
		c.latest, c.latestAt = cause, number
	}
	if effect >= invocation.SetsChoice {
		c.setting = cause
	}
	if effect == invocation.SetsUnknown {
		c.unknown = cause
	}
}

// isOutdated reports whether a line's set-up command has changed the shell since that told what it is.
func isOutdated(line prompt.Line) bool { return line.SetUp != nil && line.SetUp.ChangedVariables }

// changedSince is a doubt if the shell may have changed since it had started so many lines, or "". The caller holds the lock.
func (e *Entry) changedSince(lines int) string {
	if e.changes.latestAt > lines {
		return e.changes.latest + " may have changed this shell since"
	}
	return ""
}

// untold is a doubt if the shell may not be what it last told, or "". The caller holds the lock.
func (e *Entry) untold() string {
	switch {
	case e.shell.Prompts > 0 && e.shell.Environment == nil:
		return "this shell has not told Heed its variables"
	case e.shell.Line.Environment == nil:
		return e.changedSince(0)
	}
	return e.changedSince(e.shell.Lines - 1) // it tells what it is as each line begins
}
