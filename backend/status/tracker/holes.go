package tracker

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// Hooks leave holes: most agents fire none at an approval, a denial or Esc,
// and some report a finish that they then take back. This file closes them
// with the title, or with the user's keys and what the output does next.

const (
	// reasonGrace is how long the hook that explains a stop may lag behind it.
	reasonGrace = 700 * time.Millisecond
	// restGrace outlasts the gap between a turn and the queued one after it.
	restGrace = 400 * time.Millisecond
	// followUpGrace is how long an agent may take to pick up its subagent's result.
	followUpGrace = 1500 * time.Millisecond
	// stillness is longer than the gaps in a working agent's animation.
	stillness = 900 * time.Millisecond
	// retryStillness allows for the pause before a retry.
	retryStillness = 3500 * time.Millisecond
	// maxAfterglow is how long output alone, with no offer to interrupt, can put off a reported finish.
	maxAfterglow = 10 * time.Second
	// survival is how long output must go on after a key to show that the key stopped nothing.
	survival = 5 * time.Second
	// stall is how long an agent that animates its work can be silent and still be believed.
	stall = 20 * time.Second
	// redrawDelay gives a program time to act on a key before its screen is read.
	redrawDelay = 250 * time.Millisecond
)

// keyTrail is what the user's keys suggest, until the output bears it out.
type keyTrail struct {
	// moved is set once the selection has left a dialog's first choice, which approves.
	moved bool
	// answerAt is a key that may have closed the dialog, and doubtAt one that may have ended the turn.
	answerAt, doubtAt time.Time
}

// still reports whether the output has stopped for a while. On a busy machine a
// working agent pauses too, but then its screen still says how to interrupt it.
func (m *moment) still(since time.Time, pause time.Duration) bool {
	since = latest(since, m.outputAt)
	return m.passed(since, pause) && m.lookedSince(since) && (!m.hinted || m.passed(since, stall))
}

func (h *hookWitness) press(pressed input.Class, now time.Time) {
	asking := h.latestRequest() != nil
	switch {
	case pressed == input.Cancel && (asking || h.working):
		h.keys.answerAt, h.keys.doubtAt = now, now
	case !asking || pressed == input.Text:
	case pressed == input.Move:
		h.keys.moved = true
	case pressed == input.Yes || pressed == input.Submit && !h.keys.moved:
		h.keys.answerAt = now
	default:
		h.keys.answerAt, h.keys.doubtAt = now, now
	}
}

func (h *hookWitness) verdict(title *titleWitness, rules *Rules, turnOpen bool, m *moment) verdict {
	h.followTitle(title, rules, m)
	if rules.SilentKeys {
		h.followKeys(title, m)
	}
	if h.trouble.exists() && m.still(h.trouble.at, retryStillness) {
		h.stop(h.trouble)
	}
	if h.tidying && h.working && title.says() != api.StateWorking && m.still(h.activeAt, stillness) {
		h.stop(ending{api.OutcomeInterrupted, "", "the output stopped after housekeeping", m.now})
	}

	v := verdict{state: api.StateWorking, source: api.SourceHook, rule: "a hook reports work", detail: h.detail}
	request := h.latestRequest()
	switch {
	case request != nil && (!rules.AsksReviewer || title.says() != api.StateWorking):
		v.state, v.rule, v.detail = api.StateBlocked, "a hook reports a request", request.detail
		v.askedAt = h.askedAt
	case title.says() == api.StateBlocked && (h.working || len(h.children) > 0):
		v.state, v.source, v.rule = api.StateBlocked, api.SourceTitle, "the title shows a request"
	case h.working:
	case h.childrenAtWork(m):
		return childrenVerdict()
	case turnOpen && h.mayGoOn(title, rules, m):
		v.rule = "the turn may go on"
	default:
		return h.ending.verdict(api.SourceHook)
	}
	return v
}

func (h *hookWitness) followTitle(title *titleWitness, rules *Rules, m *moment) {
	shown := title.says()
	if shown == api.StateWorking || shown == api.StateIdle && !rules.TitleHidesRequests {
		h.answerUpTo(title.since.Add(-time.Nanosecond))
	}
	if shown != api.StateIdle || !h.working || h.latestRequest() != nil {
		return
	}
	// A title that never left rest says nothing of this turn, unless nothing else moves either.
	if !title.since.After(h.startedAt) {
		h.expire(m)
	} else if m.passed(latest(title.since, h.activeAt), reasonGrace) {
		over := ending{api.OutcomeInterrupted, "", "the title came to rest with no hook", m.now}
		if rules.SilentFailure && h.prompted && !m.cancelled() {
			over.outcome = api.OutcomeFailed
		}
		h.stop(cmp.Or(h.trouble, over))
	}
}

func (h *hookWitness) followKeys(title *titleWitness, m *moment) {
	if h.latestRequest() != nil {
		h.followAnswer(m)
	}
	if h.latestRequest() != nil || !h.working || title.says() != "" {
		return
	}
	switch doubtAt := h.keys.doubtAt; {
	case doubtAt.IsZero() || m.outputAt.Sub(doubtAt) > survival:
		h.expire(m)
	case m.still(doubtAt, stillness):
		h.stop(ending{api.OutcomeInterrupted, "", "the output stopped after the user's key", m.now})
	}
}

// followAnswer believes a key once the screen no longer asks anything.
func (h *hookWitness) followAnswer(m *moment) {
	switch answerAt := h.keys.answerAt; {
	case answerAt.IsZero() || !m.lookedSince(answerAt.Add(redrawDelay)):
	case m.question == "":
		h.answerUpTo(answerAt)
	default:
		m.watchScreen()
	}
}

// expire ends a turn whose animation has stopped for good. An agent that
// shows none, as for a screen reader, is believed.
func (h *hookWitness) expire(m *moment) {
	if m.animatedAt.After(h.startedAt) && m.passed(latest(m.outputAt, h.activeAt), stall) {
		h.stop(ending{api.OutcomeInterrupted, "", "the agent went still with no hook", m.now})
	}
}

// mayGoOn holds an ending back while another hook, a queued prompt or a subagent's result may undo it.
func (h *hookWitness) mayGoOn(title *titleWitness, rules *Rules, m *moment) bool {
	switch {
	case !m.passed(h.ending.at, 0):
		return true
	case h.ending.outcome != api.OutcomeFinished:
		return false
	case h.childStopAt.After(h.ending.at) && !m.passed(h.childStopAt, followUpGrace):
		return true
	case title.says() == api.StateIdle:
		return !m.passed(title.since, restGrace)
	case title.says() != "":
		return true
	case !rules.SilentKeys || m.still(time.Time{}, stillness):
		return false
	case !m.passed(h.ending.at, maxAfterglow):
		return true
	}
	m.watchScreen()
	return !m.lookedSince(h.ending.at.Add(maxAfterglow)) || m.hinted
}
