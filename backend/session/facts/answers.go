package facts

import "heed/backend/api"

// Answers keeps a finished turn from calling the user while another agent waits for it.
// The call is only put off: it is made when the last waiter has gone without the answer.
type Answers struct {
	// Waiters counts the agents' requests that wait.
	Waiters int
	// WasAwaited says that the last daemon had waiters, who have yet to be given time to come back.
	WasAwaited bool

	isHeld bool
}

// IsHeld reports whether the terminal's finished mark is kept from clients.
func (a *Answers) IsHeld() bool { return a.isHeld }

// Follow takes each change, with the attention after it and the call that it leads to. It returns the call to make now, or "".
func (a *Answers) Follow(attention, call api.Attention) api.Attention {
	isOwed := attention == api.AttentionFinished && (a.isHeld || call == api.AttentionFinished)
	a.isHeld = isOwed && a.Waiters > 0
	switch {
	case a.isHeld:
		return ""
	case isOwed:
		return api.AttentionFinished
	}
	return call
}
