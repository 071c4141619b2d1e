package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/session/record"
	"heed/backend/status/monitor"
)

const (
	// promptPatience is how long after its prompt a turn may begin.
	promptPatience = 30 * time.Second
	// lateHook is how long after a turn's end a hook that it did not wait for may still come.
	lateHook = time.Second
	// queueGap is the longest pause between a turn and that of a prompt which was queued in it.
	queueGap = 2 * time.Second
	// maxFlicker is the longest that an agent shows work for a command such as /clear.
	maxFlicker = time.Second
	// maxUnsaved bounds the turns of one agent that wait for a full disk.
	maxUnsaved = 100

	cutNote = "\n\n[Heed keeps only the first 256 KiB.]"
)

// draft is a turn that may still change. It is part of a memo.
type draft struct {
	api.Turn

	// Queued holds the prompts that came during the turn. The agent either takes them into this turn, or answers them next.
	Queued string `json:"queued,omitempty"`
	// IsTyped is set while the prompt is known only as a message that Heed typed.
	IsTyped bool `json:"isTyped,omitempty"`
	// HasReplied is set once a hook has brought the reply.
	HasReplied bool `json:"hasReplied,omitempty"`
	// IsReported is set if the agent itself said that it was at work.
	IsReported     bool   `json:"isReported,omitempty"`
	IsHousekeeping bool   `json:"isHousekeeping,omitempty"`
	Origin         origin `json:"origin,omitzero"`
	// IsSaved is set while the store has the turn as it is here.
	IsSaved bool `json:"isSaved,omitempty"`
	// MayBeStored is set before the turn is first written.
	MayBeStored bool `json:"mayBeStored,omitempty"`
}

// origin is how to resume a turn's conversation. It is part of the stored format.
type origin struct {
	WorkspaceID string           `json:"workspaceId,omitempty"`
	Terminal    *record.Terminal `json:"terminal,omitempty"`
}

func (d *draft) isOpen() bool { return d.EndedAt.IsZero() }

// begunAt is the StartedAt of the status that shows this turn.
func (d *draft) begunAt() time.Time {
	if d.QueuedIn.IsZero() {
		return d.StartedAt
	}
	return d.QueuedIn
}

// isWorthKeeping leaves out what only looks like a turn, such as /clear or a spinner at an agent's start.
func (d *draft) isWorthKeeping() bool {
	switch {
	case d.Prompt != "":
		return true
	case d.isOpen(), d.IsHousekeeping, d.isFlicker():
		return false
	}
	return d.IsReported || d.HasReplied
}

// isFlicker picks a moment's work of which the hooks told nothing. The tracker cannot call it housekeeping if the next line was entered meanwhile.
func (d *draft) isFlicker() bool {
	return d.ConversationID != "" && d.Reply == "" && d.Outcome == api.OutcomeInterrupted && d.EndedAt.Sub(d.StartedAt) < maxFlicker
}

// stored is the turn as the store gets it. One under way counts as cut off, which is what a power cut would leave.
func (d *draft) stored(now time.Time) api.Turn {
	turn := d.Turn
	turn.Prompt = joined(d.Prompt, d.Queued)
	if d.isOpen() {
		turn.Outcome, turn.EndedAt = api.OutcomeInterrupted, now.UTC()
	}
	return turn
}

// follower puts together the turns of one terminal or tmux pane. It does no I/O, and is part of a memo.
type follower struct {
	// Turns ends with the latest. The others wait to be saved.
	Turns []*draft `json:"turns,omitempty"`
	// Next holds what hooks have said of a turn that has not begun. Its StartedAt is when its prompt came.
	Next *draft `json:"next,omitempty"`
	// IsClosed is set once the terminal or pane has gone.
	IsClosed bool `json:"isClosed,omitempty"`
}

// latest is nil if there is no turn.
func (f *follower) latest() *draft {
	if len(f.Turns) == 0 {
		return nil
	}
	return f.Turns[len(f.Turns)-1]
}

// shownBy returns the turn that a status is about, or nil.
func (f *follower) shownBy(status monitor.Status) *draft {
	if turn := f.latest(); turn != nil && turn.begunAt().Equal(status.StartedAt) {
		return turn
	}
	return nil
}

// follow takes one step, and reports whether that may have changed anything.
func (f *follower) follow(terminalID string, change monitor.Change, now time.Time) (hasChanged bool) {
	status := change.Status
	agent := cmp.Or(status.Agent, change.Previous.Agent)
	var known api.Turn
	if agent != nil {
		known = api.Turn{TerminalID: terminalID, Agent: agent.ID, Title: agent.Name, Cwd: cmp.Or(status.AgentCwd, status.Cwd), ConversationID: status.ConversationID}
	}
	// An agent may be recognised only in the middle of its turn.
	hasBegun := !status.StartedAt.Equal(change.Previous.StartedAt) || isAtWork(status) && status.Outcome == api.OutcomeNone
	if hasBegun && !status.StartedAt.IsZero() && f.shownBy(status) == nil {
		hasChanged = f.cutOff(now) || agent != nil
		if change.Prompt != "" { // the hook has begun the turn
			f.expect(change.Prompt, false, now)
			change.Prompt = ""
		}
		if agent != nil {
			f.begin(known, status.StartedAt)
		}
	}
	if change.Prompt != "" {
		f.takePrompt(change.Prompt, now)
	}
	if change.Reply != "" {
		f.takeReply(change.Reply, known, now)
	}
	if turn := f.shownBy(status); turn != nil && turn.takeStatus(status, now) {
		hasChanged = true
	}
	return hasChanged || change.Prompt != "" || change.Reply != ""
}

// expect notes the prompt of a turn that has yet to begin.
func (f *follower) expect(prompt string, isTyped bool, now time.Time) {
	f.dropNext()
	f.Next = &draft{Turn: api.Turn{Prompt: bounded(prompt), StartedAt: now.UTC()}, IsTyped: isTyped}
}

// dropNext stops waiting for a turn to begin. One that has had its reply was too short for the status to show, and is kept.
func (f *follower) dropNext() {
	if f.Next != nil && f.Next.HasReplied {
		f.add(f.Next)
	}
	f.Next = nil
}

func (f *follower) expected(now time.Time) *draft {
	if f.Next == nil || now.Sub(f.Next.StartedAt) > promptPatience {
		return nil
	}
	return f.Next
}

func (f *follower) begin(known api.Turn, at time.Time) {
	begun := &draft{Turn: known}
	begun.StartedAt = at.UTC()
	if next := f.expected(at); next != nil {
		begun.Prompt, begun.IsTyped = next.Prompt, next.IsTyped
		begun.Reply, begun.HasReplied = next.Reply, next.HasReplied
		f.Next = nil
	} else if last := f.latest(); last != nil && last.Queued != "" && at.Sub(last.EndedAt) < queueGap {
		begun.Prompt = last.takeQueued()
	}
	f.dropNext()
	f.add(begun)
}

func (f *follower) add(turn *draft) {
	f.dropSaved()
	f.Turns = append(f.Turns, turn)
	f.Turns = slices.Delete(f.Turns, 0, max(0, len(f.Turns)-maxUnsaved))
}

// dropSaved forgets the turns that need no saving, which are then closed to corrections.
func (f *follower) dropSaved() {
	f.Turns = slices.DeleteFunc(f.Turns, func(turn *draft) bool { return !turn.needsSaving() })
}

func (d *draft) needsSaving() bool { return !d.IsSaved && d.isWorthKeeping() }

func (d *draft) takeQueued() (prompt string) {
	prompt, d.Queued = d.Queued, ""
	d.IsSaved = false
	return prompt
}

func (f *follower) takePrompt(prompt string, now time.Time) {
	turn := f.latest()
	switch {
	case turn == nil, !turn.isOpen() && !turn.mayGetLatePrompt(now):
		f.expect(prompt, false, now)
		return
	case turn.HasReplied:
		f.split(prompt, now)
	case turn.Prompt == "" || turn.IsTyped:
		turn.Prompt, turn.IsTyped = bounded(prompt), false
	default:
		turn.Queued = joined(turn.Queued, prompt)
	}
	turn.IsSaved = false
}

func (d *draft) mayGetLatePrompt(now time.Time) bool {
	return d.Prompt == "" && !d.HasReplied && !d.IsHousekeeping && d.Outcome == api.OutcomeFinished && now.Sub(d.EndedAt) < lateHook
}

// takeReply is also given what is known of the agent, for a turn that the status has not shown.
func (f *follower) takeReply(reply string, known api.Turn, now time.Time) {
	reply = bounded(reply)
	turn, next := f.latest(), f.expected(now)
	patience := promptPatience
	if next != nil {
		patience = lateHook
	}
	isCurrent := turn != nil && (turn.isOpen() || now.Sub(turn.EndedAt) < patience)
	switch {
	case isCurrent && turn.HasReplied && turn.Queued != "":
		turn = f.split(turn.takeQueued(), now)
	case isCurrent && (turn.isOpen() || !turn.HasReplied):
	case isCurrent && next == nil && turn.Reply == reply: // a second hook tells the same
	default: // the hooks have overtaken the agent's own reports
		if next == nil {
			f.expect("", false, now)
		}
		turn = f.Next
		known.Prompt, known.StartedAt = turn.Prompt, turn.StartedAt
		known.Outcome, known.EndedAt = api.OutcomeFinished, now.UTC()
		turn.Turn = known
	}
	turn.Reply, turn.HasReplied, turn.IsSaved = reply, true, false
}

// split ends the latest turn, which has had its reply, and begins one for a queued prompt. The status shows the two as one.
func (f *follower) split(prompt string, now time.Time) *draft {
	first := f.latest()
	second := &draft{Turn: first.Turn, Origin: first.Origin}
	second.Prompt, second.Reply = bounded(prompt), ""
	second.StartedAt, second.QueuedIn = now.UTC(), first.begunAt()
	if !second.isOpen() {
		second.EndedAt = second.StartedAt
	}
	first.Outcome, first.EndedAt, first.IsSaved = api.OutcomeFinished, second.StartedAt, false
	f.add(second)
	return second
}

// takeStatus reports whether the turn has changed. An outcome may be corrected, and a suspended agent's turn goes on.
func (d *draft) takeStatus(status monitor.Status, now time.Time) (hasChanged bool) {
	before := *d
	if d.isOpen() || d.ConversationID == "" && status.Agent != nil && !status.ConversationEmpty && now.Sub(d.EndedAt) < lateHook {
		d.ConversationID = cmp.Or(status.ConversationID, d.ConversationID)
	}
	switch {
	case status.Outcome != api.OutcomeNone:
		if d.isOpen() {
			d.EndedAt = now.UTC()
		}
		d.Outcome, d.IsHousekeeping = status.Outcome, d.IsHousekeeping || status.WasHousekeeping
		// After a restart the status may hold only the start of the reply.
		if !d.HasReplied && len(status.LastMessage) > len(d.Reply) {
			d.Reply = bounded(status.LastMessage)
		}
		d.IsReported = d.IsReported || status.Source == api.SourceProgram && (d.Reply != "" || d.Outcome == api.OutcomeFinished)
	case isAtWork(status):
		d.Outcome, d.EndedAt = "", time.Time{}
		d.IsReported = d.IsReported || status.Source != api.SourceGuess
	}
	hasChanged = *d != before
	d.IsSaved = d.IsSaved && !hasChanged
	return hasChanged
}

func isAtWork(status monitor.Status) bool {
	return status.State == api.StateWorking || status.State == api.StateBlocked
}

// cutOff ends a turn whose own end will not be seen, and reports whether there was one.
func (f *follower) cutOff(now time.Time) bool {
	turn := f.latest()
	if turn == nil || !turn.isOpen() {
		return false
	}
	turn.Outcome, turn.EndedAt, turn.IsSaved = api.OutcomeInterrupted, now.UTC(), false
	if turn.HasReplied && turn.Queued == "" {
		turn.Outcome = api.OutcomeFinished
	}
	return true
}

func joined(first, second string) string {
	if first == "" || second == "" {
		return bounded(first + second)
	}
	return bounded(first + "\n\n" + second)
}

// bounded returns valid text within the limit, which holds on to no larger string.
func bounded(text string) string {
	if len(text) > api.MaxTurnText {
		return strings.ToValidUTF8(text[:api.MaxTurnText-len(cutNote)], "") + cutNote
	}
	return strings.Clone(text)
}
