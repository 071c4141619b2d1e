package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// request stays listed after its answer until its tool ends, so that this end
// is not taken for the answer to a later one.
type request struct {
	subject, detail string
	// whole is the text of which detail is the first line's worth.
	whole    string
	at       time.Time
	answered bool
}

// dialogKeys is what the user's keys suggest, until the output bears it out.
type dialogKeys struct {
	// moved is set once the selection has left a dialog's first choice, which approves.
	moved bool
	// answerAt is a key that may have closed the dialog, and stopAt one that may have ended the turn.
	answerAt, stopAt time.Time
}

func (h *hookSource) ask(event Event, f Facts) string {
	asked := request{subject: event.Subject, detail: asDetail(event.Text), whole: asWhole(event.Text), at: f.now}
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
		h.requests[i].answered, h.requests[i].whole = true, ""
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
