package manager

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
)

// waiterGrace bridges the gap between an agent's `heed send` and its wait, between two waits, and between two daemons.
const waiterGrace = 2 * time.Second

// ExpectAnswer says that an agent waits for the terminal's turn. Until shortly after release, a finish does not call the user.
func (e *Entry) ExpectAnswer() (release func()) {
	e.update(func() { e.facts.Answers.Waiters++ })
	e.memos.entry.Now() // or the next daemon would call before the waiter is back
	return func() {
		time.AfterFunc(waiterGrace, func() { e.update(func() { e.facts.Answers.Waiters-- }) })
	}
}

// ConsumeAnswer says that an agent has read a finished turn. That withdraws its call, whether it is held or has been made.
func (e *Entry) ConsumeAnswer(turn int) {
	if status := e.Monitor.Status(); status.Turn == turn && status.Attention == api.AttentionFinished {
		e.Monitor.Tell(tracker.Consumed{}, "another agent has read the answer")
		e.Monitor.Announced(api.AttentionFinished) // so that the next daemon owes no call
	}
}

// followAnswers returns the call to make in place of the given one. It needs the entry's lock.
func (e *Entry) followAnswers(call api.Attention) api.Attention {
	answers := &e.facts.Answers
	if answers.WasAwaited {
		answers.WasAwaited = false
		answers.Waiters++
		time.AfterFunc(waiterGrace, func() { e.update(func() { answers.Waiters-- }) })
	}
	return answers.Follow(e.facts.Status.Attention, call)
}
