package messages

import (
	"context"
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
	"heed/backend/terminal/input"
)

// "Continue when the limit resets" parks a message, the continuation, so it is stored, shown and typed as any
// other is. It differs in going first, in closing the agent's menu, and in being of use only until the next turn.
const continuePrompt = "The usage limit has reset. Continue where you left off."

// Continue parks a continuation for a terminal whose turn a usage limit has ended, unless it has one.
func (s *Service) Continue(ctx context.Context, terminalID string, sender Sender) (api.Message, error) {
	in := s.inbox(terminalID)
	if in == nil {
		return api.Message{}, apierr.NotFound("the terminal %s has been closed", terminalID)
	}
	status, err := in.awaitAgent()
	if err != nil {
		return api.Message{}, err
	}
	if status.LimitedUntil.IsZero() {
		return api.Message{}, apierr.Conflict("the last turn of %q did not end at a usage limit with a known reset", in.Title())
	}
	if in.draft.objection() == "" {
		in.lines.forget() // a digit may have closed the menu
	}
	stored := in.newRecord(sender).forAgent(status)
	stored.Text, stored.Continues = continuePrompt, true
	stored.LimitTurn, stored.LimitedUntil, stored.Conversation = status.Turn, status.LimitedUntil, status.ConversationID
	m, err := in.accept(stored, sender, status)
	if err != nil {
		return api.Message{}, err
	}
	return s.firstReceipt(ctx, m), nil
}

// CancelContinuing withdraws a terminal's continuation.
func (s *Service) CancelContinuing(terminalID string) error {
	var m *message
	if in := s.inbox(terminalID); in != nil {
		in.locked(func() { m = in.continuation() })
	}
	if m == nil {
		return apierr.Conflict("the terminal %s is not set to continue", terminalID)
	}
	return s.Cancel(m.ID)
}

// continuation is the parked one, or nil. It needs the lock.
func (in *inbox) continuation() *message {
	if at := slices.IndexFunc(in.parked, func(m *message) bool { return m.Continues }); at >= 0 {
		return in.parked[at]
	}
	return nil
}

// isStale reports a continuation after which the agent or the user has gone on, or whose agent has ended. It needs the lock.
func (m *message) isStale(status monitor.Status) bool {
	if !m.Continues {
		return false
	}
	if status.Turn != m.stored.LimitTurn || m.agentPID == 0 || m.inbox.lines.lastAt().After(m.SentAt) {
		return true
	}
	if status.AgentPID != 0 {
		isOtherConversation := m.stored.Conversation != "" && status.ConversationID != m.stored.Conversation
		return status.AgentPID != m.agentPID || isOtherConversation
	}
	_, err := process.Inspect(m.agentPID) // it may only be suspended
	return err != nil
}

// dropStaleContinuation leaves one that is being typed to its delivery.
func (in *inbox) dropStaleContinuation() {
	var stale *message
	in.locked(func() {
		if m := in.continuation(); m != nil && m.paste == nil && m.isStale(in.Status()) {
			stale = m
		}
	})
	if stale != nil {
		in.fail(stale, notNeeded)
	}
}

// prepareToPaste is pasteWait, and also does what a continuation needs done first. Esc chooses nothing, and is pressed only once.
func (in *inbox) prepareToPaste(m *message) *waitReason {
	in.dropStaleContinuation()
	status := in.Status()
	wait := in.pasteWait(status, m)
	if m.Continues {
		in.watchWhileWaiting(m, status, wait)
	}
	if wait == nil || !wait.closesMenu {
		return wait
	}
	if typing := in.typingWait(); typing != nil {
		return typing
	}
	in.locked(func() { m.hasClosedMenu = true })
	_ = in.Terminal.Write(input.FromMessage, []byte("\x1b")) // if the terminal has just ended, the status says so
	return wait
}

// watchWhileWaiting follows the screen for a continuation. An answer to the limit's menu must not pass for a line that
// the user has entered. And of a draft or a dialog in its way, the user had best hear before leaving for the night.
func (in *inbox) watchWhileWaiting(m *message, status monitor.Status, wait *waitReason) {
	if wait == nil || wait.agentGone {
		in.showObstruction(m, false)
		return
	}
	wait.onOutput = true
	shown := in.Terminal.Screen()
	showsMenu := status.Agent.Limits.ShowsMenu(shown)
	if showsMenu || m.sawMenu {
		in.lines.forget()
	}
	m.sawMenu = showsMenu

	isObstructed := status.State == api.StateBlocked
	if status.State == api.StateIdle && !showsMenu && !status.Agent.Limits.WillGoOn(shown) {
		objection := in.draft.objection()
		isObstructed = objection != "" && objection != awaitsRedraw
	}
	in.showObstruction(m, isObstructed)
}

func (in *inbox) showObstruction(m *message, isObstructed bool) {
	in.locked(func() {
		if m.isObstructed != isObstructed {
			m.isObstructed = isObstructed
			in.showParked()
		}
	})
}
