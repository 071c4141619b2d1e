package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// maxPending bounds open requests and subagents. The oldest go first.
const maxPending = 256

// hookSource follows an agent's hook events, or a script's plain reports.
type hookSource struct {
	// heard is set by the first word, and plain while the last came as a plain report.
	heard, plain bool
	// work is set while they say that a turn is under way. trouble becomes its ending if the output stops.
	work, trouble Verdict
	// lastMessage is the whole text that came with the turn's end, and lastFailed says that it is an error.
	lastMessage string
	lastFailed  bool
	// activeAt is the last sign of life.
	activeAt time.Time
	// turnID is the agent's own name for the turn, or empty.
	turnID string
	// prompted is set for a turn that the user's prompt began, and tidying for housekeeping.
	prompted, tidying bool

	requests []request
	// askedAt is when the newest request was made. A reminder of one does not count.
	askedAt time.Time
	keys    dialogKeys

	// children are the subagents at work, the longest silent first. One last ended at childStopAt.
	children    []child
	childStopAt time.Time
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

// dialogKeys is what the user's keys suggest, until the output bears it out.
type dialogKeys struct {
	// moved is set once the selection has left a dialog's first choice, which approves.
	moved bool
	// answerAt is a key that may have closed the dialog, and stopAt one that may have ended the turn.
	answerAt, stopAt time.Time
}

// take returns why an event was dropped, or "".
func (h *hookSource) take(event Event, f Facts) string {
	h.heard, h.plain, h.activeAt = true, false, f.now
	if event.Child != "" {
		h.followChild(event, f.now)
	}
	switch step := event.Step; {
	case step == Ask || step == Remind:
		return h.ask(event, f)
	case step == Answered:
		h.closeRequest(event.Subject)
		h.trouble = Verdict{}
	case event.Child != "": // of all that a subagent does, only its requests concern the user
	case step == Submit:
		h.work, h.requests, h.turnID = Verdict{}, nil, event.Turn
		h.prompted, h.tidying = true, false
		h.goOn("", f)
	case step == Work || step == Tidy:
		h.turnID = cmp.Or(event.Turn, h.turnID)
		h.tidying = step == Tidy && !h.prompted
		h.goOn(event.Text, f)
	case step == Trouble:
		h.trouble = ending(api.SourceHook, api.OutcomeFailed, "", event.Text, f.now)
	case step == Finish || step == Fail || step == Interrupt || step == Rest || step == Tidied:
		return h.end(event, f)
	}
	return ""
}

// takePlain follows the vocabulary in which only a change from busy to idle means finished.
func (h *hookSource) takePlain(state api.PlainState, interrupted bool, f Facts) {
	h.heard, h.plain, h.activeAt = true, true, f.now
	switch {
	case state == api.PlainBusy:
		h.requests = nil
		h.goOn("", f)
	case state == api.PlainAwaiting:
		h.ask(Event{Step: Ask}, f)
	case h.work.known() && !h.openRequest().known() && !interrupted:
		h.stop(f, ending(api.SourceHook, api.OutcomeFinished, "a report went from busy to idle", "", f.now))
	case !f.endedBy(api.SourceHook):
		h.stop(f, ending(api.SourceHook, api.OutcomeInterrupted, "a report says idle", "", f.now))
	}
}

func (h *hookSource) goOn(detail string, f Facts) {
	startedAt := earliest(h.work.At, f.now)
	h.work = Verdict{State: api.StateWorking, Source: api.SourceHook, Rule: "a hook reports work", Detail: asDetail(detail), At: startedAt}
	h.trouble = Verdict{}
	f.setEnding(api.SourceHook, Verdict{})
	h.lastMessage, h.keys.stopAt = "", time.Time{}
}

func (h *hookSource) end(event Event, f Facts) string {
	stopped := ending(api.SourceHook, api.OutcomeInterrupted, "the agent stopped without finishing", "", f.now)
	switch {
	case event.Turn != "" && h.turnID != "" && event.Turn != h.turnID:
		return "it belongs to an earlier turn"
	case event.Step == Tidied && !h.tidying:
		return "it is part of a turn"
	case event.Step == Rest && f.endedBy(api.SourceHook):
		return "the turn's end is already known"
	case event.Step == Rest:
		h.stop(f, stopped.unexplained(f.now))
	case event.Step == Fail:
		h.stop(f, ending(api.SourceHook, api.OutcomeFailed, "a hook reports an error", event.Text, f.now))
	case event.Step == Finish:
		h.stop(f, ending(api.SourceHook, api.OutcomeFinished, "a hook reports the end of the turn", event.Text, f.now))
	default:
		h.stop(f, stopped)
	}
	h.lastMessage, h.lastFailed = event.Text, event.Step == Fail
	if event.Children != nil {
		h.recountChildren(event.Children, f)
	}
	return ""
}

// stop takes an ending. Only a normal finish leaves subagents, and their requests, alive.
func (h *hookSource) stop(f Facts, over Verdict) {
	h.work, h.trouble, h.keys = Verdict{}, Verdict{}, dialogKeys{}
	f.setEnding(api.SourceHook, over)
	if over.Outcome != api.OutcomeFinished {
		h.children = nil
	}
	if len(h.children) == 0 {
		h.requests = nil
	}
}

func (h *hookSource) ask(event Event, f Facts) string {
	asked := request{subject: event.Subject, detail: asDetail(event.Text), at: f.now}
	known := slices.ContainsFunc(h.requests, func(r request) bool {
		return event.Step == Remind || !r.answered && r.subject == asked.subject && r.detail == asked.detail
	})
	if event.Step == Ask && (!known || f.answeredSince(h.askedAt) || f.title.movedOnSince(h.askedAt)) {
		h.askedAt = f.now
	}
	if known {
		return "this request is already known"
	}
	h.requests, h.keys = appendBounded(h.requests, asked), dialogKeys{}
	return ""
}

func (h *hookSource) openRequest() Verdict {
	for _, r := range slices.Backward(h.requests) {
		if !r.answered {
			return Verdict{State: api.StateBlocked, Source: api.SourceHook, Rule: "a hook reports a request", Detail: r.detail, At: latest(r.at, h.askedAt)}
		}
	}
	return Verdict{}
}

func (h *hookSource) closeRequest(subject string) {
	if at := slices.IndexFunc(h.requests, func(r request) bool { return r.subject == subject || r.subject == "" }); at >= 0 {
		h.requests = slices.Delete(h.requests, at, at+1)
	}
}

// answerAll notes that the open requests were answered at a time.
func (h *hookSource) answerAll(at time.Time) {
	for i := range h.requests {
		h.requests[i].answered = true
	}
	h.activeAt, h.keys.answerAt = latest(h.activeAt, at), time.Time{}
}

func (h *hookSource) press(class input.Class, now time.Time) {
	isAsking := h.openRequest().known()
	switch {
	case class == input.Cancel && (isAsking || h.work.known()):
		h.keys.answerAt, h.keys.stopAt = now, now
	case !isAsking || class == input.Text:
	case class == input.Move:
		h.keys.moved = true
	case class == input.Yes || class == input.Submit && !h.keys.moved:
		h.keys.answerAt = now
	default:
		h.keys.answerAt, h.keys.stopAt = now, now
	}
}

func (h *hookSource) followChild(event Event, now time.Time) {
	at := slices.IndexFunc(h.children, func(c child) bool { return c.id == event.Child })
	if at < 0 && event.Step != ChildStart {
		return
	}
	if at >= 0 {
		h.children = slices.Delete(h.children, at, at+1)
	}
	if event.Step == ChildStop {
		h.childStopAt = now
	} else {
		h.children = appendBounded(h.children, child{event.Child, now})
	}
}

// recountChildren takes the agent's own list of subagents, which may lack one that has only just started.
func (h *hookSource) recountChildren(ids []string, f Facts) {
	ids = ids[:min(len(ids), maxPending)]
	h.children = slices.DeleteFunc(h.children, func(c child) bool {
		return slices.Contains(ids, c.id) || !f.within(childEnrolment, c.heardAt)
	})
	for _, id := range ids {
		h.children = appendBounded(h.children, child{id, f.now})
	}
}

func appendBounded[T any](list []T, item T) []T {
	if len(list) >= maxPending {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
