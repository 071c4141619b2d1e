package messages

import (
	"slices"

	"heed/backend/api"
	"heed/backend/status/monitor"
)

// failure names one failed turn of a terminal. A turn that the user stopped counts as failed, and so
// does the one that the end of the daemon cut off. Each holds back the messages that were
// sent before it, since they were written for work that went well.
type failure int

const noFailure failure = 0

func failureOfTurn(turn int) failure { return failure(turn + 1) }

// failures is what an inbox remembers of failed turns. In this file, the caller holds the lock.
type failures struct {
	// latest stands until the next turn, even where the status forgets it, as it does when the user looks.
	latest failure
	// dealtWith is one after which the user has started the agent again by hand.
	dealtWith failure
	// agentPID is the latest agent process, which is still that one after a suspension.
	agentPID int
	// interruptedTurn is the latest turn whose interruption has been judged.
	interruptedTurn int
}

// of returns the failure of a status's turn, or noFailure.
func (f failures) of(status monitor.Status) failure {
	current := failureOfTurn(status.Turn)
	if current == f.latest || status.Outcome == api.OutcomeFailed || status.Attention == api.AttentionFailed {
		return current
	}
	return noFailure
}

// needUser reports whether a status's turn has failed, and the user has yet to deal with that.
func (f failures) needUser(status monitor.Status) bool {
	current := f.of(status)
	return current != noFailure && current != f.dealtWith
}

func (f failures) holdBack(m *message, status monitor.Status) bool {
	return f.needUser(status) && m.knownFailure != f.of(status) && status.LimitedUntil.IsZero()
}

// followFailures takes each change of status, with the keys up to then.
func (in *inbox) followFailures(status monitor.Status, typed keyHistory) {
	f := &in.failures
	f.latest = f.of(status)
	if didNoWork(status) && status.Turn != f.interruptedTurn {
		f.interruptedTurn = status.Turn
		in.judgeInterruption(status, typed)
	}
	if status.AgentPID != 0 && status.AgentPID != f.agentPID {
		f.agentPID = status.AgentPID
		if typed.atShell {
			f.dealtWith = f.latest
		}
	}
}

// didNoWork reports whether the latest turn was stopped, or may only have been a command such as /clear.
func didNoWork(status monitor.Status) bool {
	return status.Outcome == api.OutcomeInterrupted || status.MayBeHousekeeping
}

// judgeInterruption takes the last key for the one that stopped the turn, if it came after a
// message was parked. What was sent after that key is the user's next word, and still goes.
func (in *inbox) judgeInterruption(status monitor.Status, typed keyHistory) {
	if typed.endsWithMessage { // a command such as /compact ends as if it were interrupted
		return
	}
	if len(in.parked) == 0 || in.parked[0].SentAt.After(typed.lastAt) {
		return
	}
	in.failures.latest = failureOfTurn(status.Turn)
	for _, m := range slices.Clone(in.parked) {
		if m.SentAt.After(typed.lastAt) {
			in.putAhead(m, status)
		}
	}
}
