package messages

import (
	"slices"

	"heed/backend/api"
	"heed/backend/status/monitor"
)

// A hold keeps a message back from an agent that would take it, because it may no longer be what
// the user wants. These are the holds, as a receipt words them. In this file, the caller holds the lock.
const (
	afterFailure = "the last turn failed, so it waits for you"
	afterStop    = "the last turn was stopped, so it waits for you"
	afterRestart = "Heed was restarted, so it waits for you"
	beingEdited  = "it is being edited"
	editLeftOpen = "it was being changed, so it waits for you"
	otherFolder  = "the agent now runs in another folder, so it waits for you"
)

// holdOn returns the hold on a message, or "".
func (in *inbox) holdOn(m *message, status monitor.Status) string {
	isAfterFailure := in.failures.holdBack(m, status)
	switch {
	case isAfterFailure && didNoWork(status):
		return afterStop
	case isAfterFailure && status.Turn == 0 && status.Attention != api.AttentionFailed:
		return afterRestart
	case isAfterFailure:
		return afterFailure
	case m.editing:
		return beingEdited
	case m.OnHold:
		return editLeftOpen
	case m.folder != "" && m.folder != status.AgentCwd && m.agentPID != status.AgentPID:
		return otherFolder
	}
	return ""
}

// setOnHold notes whether the user left an edit of a message open.
func (in *inbox) setOnHold(m *message, onHold bool) {
	m.OnHold = onHold
	if !onHold && (m.Reason == editLeftOpen || m.Reason == otherFolder) {
		m.Reason = "" // the worker gives the next reason, if there is one
		m.AwaitsUser = false
	}
	in.remember()
	m.announce()
	in.nudge()
}

// putAhead is for a message that has just been sent or released, and so is wanted as things now
// stand. No failure so far holds it back, and it passes the messages that wait for the user.
func (in *inbox) putAhead(m *message, status monitor.Status) {
	m.knownFailure = in.failures.of(status)
	defer in.remember()
	from := slices.Index(in.parked, m)
	to := slices.IndexFunc(in.parked, func(other *message) bool {
		return other == m || in.mayBePassed(other, status) || m.outranks(other, status)
	})
	if to == from && !in.failures.needUser(status) {
		return
	}
	passed := in.parked[to]
	in.parked = slices.Delete(in.parked, from, from+1)
	in.parked = slices.Insert(in.parked, to, m)
	for _, parked := range in.parked {
		if parked != m && parked != passed && !parked.AwaitsUser {
			continue
		}
		parked.AwaitsUser = false
		parked.Reason = behindAnother
		if in.isFirst(parked) {
			parked.Reason = "" // the worker gives the next reason, if there is one
		}
		parked.announce()
	}
	in.nudge()
}

// mayBePassed reports whether a parked message stands in the way of others until the user acts.
func (in *inbox) mayBePassed(m *message, status monitor.Status) bool {
	switch {
	case m.paste != nil: // its text is in the prompt box
		return false
	case in.failures.holdBack(m, status):
		return true
	case !in.isFirst(m): // its own hold may end before its turn comes
		return false
	}
	return m.OnHold && !m.editing || m.Reason == otherFolder
}
