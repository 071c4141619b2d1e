package messages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
)

const (
	// catchUpTime is ample for a new daemon to read what programs printed, and hooks sent, while none ran.
	catchUpTime = 250 * time.Millisecond
	// editorPatience is how long after a restart a client may take to say that it still edits a message.
	editorPatience = 10 * time.Second
)

// load reads what the last daemon left, before any terminal opens.
func (s *Service) load() {
	for _, terminalID := range s.Memos.Names(draftPrefix) {
		s.redraws[terminalID] = new(redraw)
	}
	records, err := s.store.list()
	if err != nil {
		s.Report("load-messages", fmt.Errorf("some parked messages could not be read: %w", err))
	}
	for _, stored := range records {
		s.serial = max(s.serial, stored.Serial)
		s.unopened[stored.TerminalID] = append(s.unopened[stored.TerminalID], stored)
	}
}

// DropGone removes what the last daemon left of terminals that are gone for good. Those that came back are open by now.
func (s *Service) DropGone(isGone func(terminalID string) bool) {
	s.mu.Lock()
	unopened := maps.Clone(s.unopened)
	s.mu.Unlock()
	for terminalID, records := range unopened {
		if !isGone(terminalID) {
			continue
		}
		var ids []string
		for _, stored := range records {
			ids = append(ids, stored.ID)
		}
		s.removeFiles(ids...)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, prefix := range []string{inboxPrefix, draftPrefix, messagePrefix} {
		for _, name := range s.Memos.Names(prefix) {
			if terminalID, _, _ := strings.Cut(name, "/"); s.inbox(terminalID) == nil {
				s.Memos.Drop(prefix + name)
			}
		}
	}
}

// restore fills a new inbox from its files and memos. It returns the messages whose files
// the last daemon did not live to remove. In the rest of this file, the caller holds the lock.
func (in *inbox) restore(records []record) (staleFiles []string) {
	memos := in.service.Memos
	var left inboxMemo
	livedOn := memos.Recall(inboxPrefix+in.ID, &left) && left.PID == in.PID

	var draft draftMemo
	if livedOn && memos.Recall(draftPrefix+in.ID, &draft) {
		in.draft.recall(draft)
		if draft.Touched && !in.IsHandedOver {
			in.draft.awaitRedraw(in.service.redraws[in.ID])
		}
	}
	in.draft.memo = memos.Writer(draftPrefix+in.ID, in.draft.describe)
	in.draft.memo.Now()

	pastes := in.recallMessages(livedOn, draft)
	sortAs(records, left.Order)
	sortAs(records, slices.Collect(maps.Keys(pastes))) // the one in the prompt box is first
	for _, stored := range records {
		if m := in.service.messages[stored.ID]; m != nil {
			if !m.keepsFile() {
				staleFiles = append(staleFiles, m.ID)
			}
			continue
		}
		in.restoreRecord(stored, pastes[stored.ID], livedOn)
		delete(pastes, stored.ID)
	}
	for id := range pastes { // their files have been lost
		in.service.receipts.drop(messagePrefix + in.ID + "/" + id)
	}

	if livedOn {
		in.recall(left)
	} else if len(in.parked) > 0 {
		// The turn that they waited for was cut off, or had already failed or been stopped.
		in.failures.latest = failureOfTurn(0)
	}
	in.remember()
	return staleFiles
}

// recallMessages brings back the receipts and the turn, and returns the pastes of the messages that are still parked.
func (in *inbox) recallMessages(livedOn bool, keys draftMemo) map[string]*paste {
	s := in.service
	pastes := map[string]*paste{}
	prefix := messagePrefix + in.ID + "/"
	for _, id := range s.Memos.Names(prefix) {
		var left messageMemo
		if !livedOn || !s.Memos.Recall(prefix+id, &left) {
			s.Memos.Drop(prefix + id)
			continue
		}
		s.receipts.count(prefix+id, left)
		if left.Receipt == api.ReceiptParked {
			pastes[id] = left.Paste
			continue
		}
		if t := left.Turn; t != nil && !t.IsEntered && !t.Begun && keys.endsWithPaste() {
			pastes[id] = &paste{Step: whole, AgentPID: t.AgentPID, UserKeys: keys.UserKeys}
			continue
		}
		m := &message{Message: left.Message, inbox: in, serial: left.Serial, changed: make(chan struct{})}
		s.messages[id] = m
		s.serial = max(s.serial, m.serial)
		in.recent = append(in.recent, m)
		if left.Turn != nil && !m.isOver() {
			in.turn = left.Turn
			in.turn.message = m
			in.turn.mayHaveMissed = !in.IsHandedOver
		}
	}
	slices.SortFunc(in.recent, func(a, b *message) int { return cmp.Compare(a.serial, b.serial) })
	return pastes
}

// restoreRecord parks a stored message, unless it may have been submitted. Progress is from its memo, or nil.
func (in *inbox) restoreRecord(stored record, progress *paste, livedOn bool) {
	if !livedOn {
		stored.AgentPID = 0
	}
	m := in.park(stored)
	switch {
	case !stored.isClaimed:
		in.service.receipts.drop(m.memoKey())
	case progress == nil:
		in.setReceipt(m, api.ReceiptFailed, inDoubt)
	default:
		m.paste = progress
		if progress.Step == underWay && !in.IsHandedOver {
			progress.Step = cutShort
		}
		m.remember()
	}
}

// recall takes over from the last daemon's inbox, once the messages are parked again.
func (in *inbox) recall(left inboxMemo) {
	in.caughtUpAt = time.Now().Add(catchUpTime)
	in.failures = failures{latest: left.Failure, dealtWith: left.DealtWith, agentPID: left.AgentPID, interruptedTurn: left.InterruptedTurn}
	in.loop = loopLimit{hops: left.Hops, userKeys: left.UserKeys, arrivals: left.Arrivals}
	for _, m := range in.parked {
		m.knownFailure = left.KnownFailures[m.ID]
		m.AwaitsUser = left.AwaitsUser
		m.agentGone = left.AgentGone
		if in.isFirst(m) {
			m.Reason = left.Reason
		}
		if slices.Contains(left.Editing, m.ID) {
			in.awaitEditor(m)
		}
	}
}

// awaitEditor keeps a message from being typed before its editor has reconnected.
func (in *inbox) awaitEditor(m *message) {
	m.editing = true
	m.editorAway = true
	time.AfterFunc(editorPatience, func() {
		in.service.guard.Run(func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			if m.editorAway {
				m.editing = false
				in.remember()
				in.nudge()
			}
		})
	})
}

// sortAs puts records in the order of their ids in a list. Those that it lacks go last.
func sortAs(records []record, order []string) {
	places := map[string]int{}
	for at, id := range order {
		places[id] = at - len(order)
	}
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(places[a.ID], places[b.ID]) })
}
