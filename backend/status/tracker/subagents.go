package tracker

import (
	"slices"
	"time"
)

// child is a subagent that its hooks say is at work.
type child struct {
	id      string
	heardAt time.Time
}

// sortOverlapping makes an event a subagent's if its turn began while another was under way.
func (h *hookSource) sortOverlapping(event Event, shown turn) Event {
	if event.Child != "" || event.Turn == "" {
		return event
	}
	isKnown := slices.ContainsFunc(h.children, func(c child) bool { return c.id == event.Turn })
	// Work from before the turn on show never got its ending, and is over.
	isUnderWay := h.work.known() && shown.open && !h.work.At.Before(shown.openedAt)
	isBeside := isUnderWay && h.turnID != "" && event.Turn != h.turnID
	switch step := event.Step; {
	case step == Submit && (isKnown || isBeside), step == Work && isBeside:
		event.Step = ChildStart
	case !isKnown:
		return event
	case step == Finish || step == Fail || step == Interrupt:
		event.Step = ChildStop
	}
	event.Child = event.Turn
	return event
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
