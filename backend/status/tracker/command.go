package tracker

import (
	"fmt"
	"time"

	"heed/backend/api"
)

const (
	// promptGrace tells a shell back at its prompt from one between two commands of a line.
	promptGrace = 250 * time.Millisecond
	// lastKeyWindow is how soon after a key an ending is the user's own doing.
	lastKeyWindow = time.Second
	// shutdownWindow is how long a command may take to stop after Ctrl-C.
	shutdownWindow = 10 * time.Second
)

// commandLine times what a shell runs between two prompts.
type commandLine struct {
	name string
	// startedAt is zero at a prompt, and endedAt until the prompt is back.
	startedAt, endedAt time.Time
	// exempt is set for a line whose end is no news, or has been told some other way.
	exempt bool
}

func (c *commandLine) follow(front Front, now time.Time) {
	switch {
	case front.Kind != Prompt:
		if c.startedAt.IsZero() {
			*c = commandLine{startedAt: now}
		}
		c.name, c.endedAt, c.exempt = front.Name, time.Time{}, c.exempt || front.Kind != Command
	case !c.startedAt.IsZero():
		c.endedAt = earliest(c.endedAt, now)
	}
}

// end returns the news of a long command's end, if it is any.
func (c *commandLine) end(outcome api.Outcome, code int, threshold time.Duration, m *moment) ending {
	line := *c
	*c = commandLine{}
	endedAt := earliest(line.endedAt, m.now)
	took := endedAt.Sub(line.startedAt)
	byUser := endedAt.Sub(m.keyAt).Abs() < lastKeyWindow && m.keyAt.After(line.startedAt) || m.within(shutdownWindow, m.cancelAt)
	if line.startedAt.IsZero() || line.exempt || threshold <= 0 || took < threshold || byUser {
		return ending{}
	}
	how := string(outcome)
	if outcome == api.OutcomeFailed {
		how = fmt.Sprintf("failed with code %d", code)
	}
	detail := summary(fmt.Sprintf("%s %s after %s", line.name, how, took.Round(time.Second)))
	return ending{outcome, detail, "a long command ended", m.now}
}

func outcomeOf(code int) api.Outcome {
	if code == 0 {
		return api.OutcomeFinished
	}
	return api.OutcomeFailed
}
