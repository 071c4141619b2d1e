package messages

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
)

// clockPoll is how often a long wait looks at the clock. A timer would not count the time for which a laptop sleeps.
const clockPoll = 10 * time.Second

// limit is the LimitedUntil that a message waits for, or zero. None holds back one that the user has released
// since, or a command, which may be the way out. It needs the lock.
func (m *message) limit(status monitor.Status) time.Time {
	switch {
	case m.stored.ReleasedAt.After(status.EndedAt), m.stored.isCommand():
		return time.Time{}
	case m.Continues: // its own, which holds whatever is in front meanwhile
		return m.stored.LimitedUntil
	}
	return status.LimitedUntil
}

// outranks reports whether a message goes before another on account of a limit. It needs the lock.
func (m *message) outranks(other *message, status monitor.Status) bool {
	return other.paste == nil && !other.limit(status).IsZero() && (m.Continues || m.limit(status).IsZero())
}

// limitWait keeps a message back until a usage limit has reset, and out of the menus that follow one.
func (in *inbox) limitWait(status monitor.Status, m *message) *waitReason {
	var until time.Time
	var isStale, mayCloseMenu bool
	in.locked(func() {
		until = m.limit(status)
		isStale = m.isStale(status)
		mayCloseMenu = m.Continues && !m.hasClosedMenu
	})
	now := time.Now()
	if isStale {
		return &waitReason{retry: modePoll} // it is about to be dropped
	}
	if left := api.LimitEnd(until).Sub(now); left > 0 {
		return &waitReason{text: api.DescribeLimit(until, now) + until.Local().Format(" (MST)"), retry: min(left, clockPoll)}
	}
	if status.Agent.Limits == nil {
		return nil
	}
	switch shown := in.Terminal.Screen(); {
	case status.Agent.Limits.ShowsMenu(shown):
		return &waitReason{text: "a menu about the usage limit is open", onOutput: true, closesMenu: mayCloseMenu}
	case !until.IsZero() && status.Agent.Limits.WillGoOn(shown):
		return &waitReason{text: "the agent is about to go on by itself", onOutput: true}
	}
	return nil
}
