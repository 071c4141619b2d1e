package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
)

// maxPending bounds open requests and subagents. The oldest go first.
const maxPending = 256

// hookSource follows an agent's hook events, or a script's plain reports.
type hookSource struct {
	// heard is set by the first word, and plain while the last came as a plain report.
	heard, plain bool
	// endsTurns is set once a hook has told how one ended. Until then, owesEnding is set after one that came to rest untold.
	endsTurns, owesEnding bool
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
	h.endsTurns = h.endsTurns || !over.Unexplained
	f.setEnding(api.SourceHook, over)
	if over.Outcome != api.OutcomeFinished {
		h.children = nil
	}
	if len(h.children) == 0 {
		h.requests = nil
	}
}

func appendBounded[T any](list []T, item T) []T {
	if len(list) >= maxPending {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
