package tracker

import (
	"fmt"
	"time"

	"heed/backend/api"
)

// commandLine times what a shell runs between two prompts, so that the end of a long command can be announced.
type commandLine struct {
	name string
	// startedAt is zero at a prompt, and endedAt until the prompt is back.
	startedAt, endedAt time.Time
	// exempt is set for a line whose end is no news, or has been told some other way.
	exempt bool
}

func (c *commandLine) follow(front Front, now time.Time) {
	switch {
	case front.Kind != Shell:
		if c.startedAt.IsZero() {
			*c = commandLine{startedAt: now}
		}
		c.name, c.endedAt = front.Name, time.Time{}
		c.exempt = c.exempt || front.Kind != Command
	case !c.startedAt.IsZero():
		c.endedAt = earliest(c.endedAt, now)
	}
}

// overAt is when the line counts as ended though its shell has given no exit code, or zero.
func (c *commandLine) overAt() time.Time { return when(!c.endedAt.IsZero(), c.endedAt, promptGrace) }

func (t *Tracker) endCommand(outcome api.Outcome, code int) {
	line := t.command
	t.command = commandLine{}
	endedAt := earliest(line.endedAt, t.now)
	took := endedAt.Sub(line.startedAt)
	isLong := !line.startedAt.IsZero() && t.LongCommand > 0 && took >= t.LongCommand
	byUser := endedAt.Sub(t.keyAt).Abs() < reactionWindow || t.within(shutdownWindow, t.cancelAt)
	if !isLong || line.exempt || byUser || t.within(shutdownWindow, t.status.EndedAt) {
		return
	}
	how := string(outcome)
	if outcome == api.OutcomeFailed {
		how = fmt.Sprintf("failed with code %d", code)
	}
	detail := fmt.Sprintf("%s %s after %s", line.name, how, took.Round(time.Second))
	t.recordUnreported(ending(api.SourceProcess, outcome, "a long command ended", detail, t.now), false)
}

func outcomeOf(code int) api.Outcome {
	if code == 0 {
		return api.OutcomeFinished
	}
	return api.OutcomeFailed
}
