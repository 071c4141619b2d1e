package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
)

const (
	// maxPending bounds open requests and subagents. The oldest go first.
	maxPending = 256
	// childSilence is how long a subagent may go without an event. One that dies of an error fires none.
	childSilence = 15 * time.Minute
	// childEnrolment is how long a new subagent may be missing from its parent's list.
	childEnrolment = 3 * time.Second
)

// hookWitness follows an agent's hook events, or a script's plain reports.
type hookWitness struct {
	heard bool
	// plain is set while the last word came as a plain report.
	plain   bool
	working bool
	detail  string
	// startedAt is when the current work began, and activeAt its last sign of life.
	startedAt, activeAt time.Time
	turn                string
	// prompted is set for a turn that the user's prompt began, and tidying for housekeeping.
	prompted, tidying bool

	requests []request
	// askedAt is when the newest request was made. A reminder of one does not count.
	askedAt  time.Time
	children []child
	// childStopAt is when a subagent last ended, which may give its parent more to do.
	childStopAt time.Time

	ending ending
	// lastMessage is the whole text of which the ending holds a summary.
	lastMessage string
	// trouble becomes the ending if the output stops.
	trouble ending
	keys    keyTrail
}

// request stays listed after its answer until its tool ends, so that this end
// is not taken for the answer to a later one.
type request struct {
	subject, detail string
	at              time.Time
	answered        bool
}

type child struct {
	id      string
	heardAt time.Time
}

// take returns why an event was dropped, or "".
func (h *hookWitness) take(event Event, rules *Rules, m *moment) string {
	h.heard, h.plain, h.activeAt = true, false, m.now
	if event.Child != "" && h.takeFromChild(event, m.now) {
		return ""
	}
	switch event.Step {
	case Submit:
		h.resume("", m.now)
		h.startedAt, h.prompted, h.tidying, h.turn, h.requests = m.now, true, false, event.Turn, nil
	case Work, Tidy:
		h.resume(summary(event.Text), m.now)
		h.turn, h.tidying = cmp.Or(event.Turn, h.turn), event.Step == Tidy && !h.prompted
	case Ask, Remind:
		return h.ask(event, m)
	case Answered:
		h.answer(event.Subject)
		h.trouble = ending{}
	case Trouble:
		h.trouble = ending{api.OutcomeFailed, summary(event.Text), "an error, then no more output", m.now}
	case Finish, Fail, Interrupt, Rest, Tidied:
		return h.end(event, rules, m)
	}
	return ""
}

// takeFromChild reports whether it has dealt with the event. Of all that a
// subagent does, only its requests concern the user.
func (h *hookWitness) takeFromChild(event Event, now time.Time) bool {
	at := slices.IndexFunc(h.children, func(c child) bool { return c.id == event.Child })
	switch {
	case at < 0 && event.Step == ChildStart:
		h.children = appendBounded(h.children, child{event.Child, now})
	case at >= 0 && event.Step == ChildStop:
		h.children, h.childStopAt = slices.Delete(h.children, at, at+1), now
	case at >= 0:
		h.children[at].heardAt = now
	}
	return event.Step != Ask && event.Step != Remind && event.Step != Answered
}

func (h *hookWitness) resume(detail string, now time.Time) {
	if !h.working {
		h.startedAt = now
	}
	h.working, h.detail, h.lastMessage = true, detail, ""
	h.ending, h.trouble, h.keys.doubtAt = ending{}, ending{}, time.Time{}
}

func (h *hookWitness) ask(event Event, m *moment) string {
	asked := request{subject: event.Subject, detail: summary(event.Text), at: m.now}
	known := slices.ContainsFunc(h.requests, func(r request) bool {
		return event.Step == Remind || !r.answered && r.subject == asked.subject && r.detail == asked.detail
	})
	if event.Step == Ask && (!known || m.answeredSince(h.askedAt)) {
		h.askedAt = m.now
	}
	if known {
		return "this request is already known"
	}
	h.requests, h.keys = appendBounded(h.requests, asked), keyTrail{}
	return ""
}

func (h *hookWitness) answer(subject string) {
	if at := slices.IndexFunc(h.requests, func(r request) bool { return r.subject == subject || r.subject == "" }); at >= 0 {
		h.requests = slices.Delete(h.requests, at, at+1)
	}
}

func (h *hookWitness) end(event Event, rules *Rules, m *moment) string {
	over := ending{api.OutcomeInterrupted, "", "the agent stopped without finishing", m.now}
	switch {
	case event.Turn != "" && h.turn != "" && event.Turn != h.turn:
		return "it belongs to an earlier turn"
	case event.Step == Tidied && !h.tidying:
		return "it is part of a turn"
	case event.Step == Rest && h.ending.exists():
		return "the turn's end is already known"
	case event.Step == Fail:
		over.outcome, over.detail, over.rule = api.OutcomeFailed, summary(event.Text), "a hook reports an error"
	case event.Step == Finish && rules.FinishHidesInterrupt && m.cancelled():
		over.rule = "the turn ended right after a key that cancels"
	case event.Step == Finish:
		over.outcome, over.detail, over.rule = api.OutcomeFinished, summary(event.Text), "a hook reports the end of the turn"
	case event.Step == Rest:
		over.at = m.now.Add(reasonGrace)
	}
	h.stop(over)
	h.lastMessage = event.Text
	if event.Children != nil {
		h.recount(event.Children, m)
	}
	return ""
}

// recount takes the agent's own list of subagents, which may lack one that has only just started.
func (h *hookWitness) recount(ids []string, m *moment) {
	ids = ids[:min(len(ids), maxPending)]
	h.children = slices.DeleteFunc(h.children, func(c child) bool {
		return slices.Contains(ids, c.id) || !m.within(childEnrolment, c.heardAt)
	})
	for _, id := range ids {
		h.children = appendBounded(h.children, child{id, m.now})
	}
}

// stop records an ending. Only a normal finish leaves subagents, and their requests, alive.
func (h *hookWitness) stop(over ending) {
	h.working, h.ending, h.trouble, h.keys = false, over, ending{}, keyTrail{}
	if over.outcome != api.OutcomeFinished {
		h.children = nil
	}
	if len(h.children) == 0 {
		h.requests = nil
	}
}

// takePlain follows the vocabulary in which only a change from busy to idle means finished.
func (h *hookWitness) takePlain(state api.PlainState, interrupted bool, m *moment) {
	now := m.now
	wasBusy := h.working && h.latestRequest() == nil
	h.heard, h.plain, h.activeAt = true, true, now
	switch {
	case state == api.PlainBusy:
		h.requests = nil
		h.resume("", now)
	case state == api.PlainAwaiting:
		h.ask(Event{Step: Ask}, m)
	case wasBusy && !interrupted:
		h.stop(ending{api.OutcomeFinished, "", "a report went from busy to idle", now})
	case !h.ending.exists():
		h.stop(ending{api.OutcomeInterrupted, "", "a report says idle", now})
	}
}

// latestRequest returns the newest request that has no answer, or nil.
func (h *hookWitness) latestRequest() *request {
	for i := len(h.requests) - 1; i >= 0; i-- {
		if !h.requests[i].answered {
			return &h.requests[i]
		}
	}
	return nil
}

// answerUpTo closes the requests that were open at a time.
func (h *hookWitness) answerUpTo(at time.Time) {
	for i := range h.requests {
		if r := &h.requests[i]; !r.answered && !r.at.After(at) {
			r.answered, h.activeAt = true, latest(h.activeAt, at)
		}
	}
}

func (h *hookWitness) childrenAtWork(m *moment) bool {
	h.children = slices.DeleteFunc(h.children, func(c child) bool { return m.passed(c.heardAt, childSilence) })
	return len(h.children) > 0
}

func childrenVerdict() verdict {
	return verdict{state: api.StateWorking, source: api.SourceHook, rule: "a subagent still works", detail: "Waiting for a subagent"}
}

// inTurn reports whether the hooks have more to say than "at rest".
func (h *hookWitness) inTurn() bool {
	return h.working || h.ending.exists() || h.latestRequest() != nil
}

func appendBounded[T any](list []T, item T) []T {
	if len(list) >= maxPending {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
