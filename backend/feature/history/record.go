package history

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/session/record"
	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
)

const (
	// saveDelay lets the hook with the reply, and the agent's title, follow a turn's end.
	saveDelay = 250 * time.Millisecond
	// slowDelay is how soon a turn under way is saved against a power cut, and a failed write is tried again.
	slowDelay = 10 * time.Second
)

// takeStep runs before the terminal's change is published, so whoever has seen a turn end will find it.
func (s *Service) takeStep(step monitor.Step) {
	from := source{terminalID: step.TerminalID}
	if step.Pane != 0 {
		from = source{pane: step.Pane}
	} else if step.Status.TmuxWindow != "" || step.Previous.TmuxWindow != "" {
		return // the pane has steps of its own
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.followers[from]
	if step.Closed {
		delete(s.pasted, from.terminalID)
		if f != nil {
			s.close(from, f)
		}
		return
	}
	if f == nil {
		f = &follower{}
	}
	if s.policy.Records && step.TerminalID != "" && f.follow(step.TerminalID, step.Change, time.Now()) {
		f.IsClosed = false
		s.remember(from, f)
		s.scheduleSaving(f)
	}
}

// takeKeys notes a message that Heed types, since without hooks nothing else tells the prompt.
func (s *Service) takeKeys(entry *manager.Entry, keys input.Keys) {
	if keys.Origin != input.FromMessage {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	prompt := s.pasted[entry.ID]
	delete(s.pasted, entry.ID)
	paste, isPaste := bytes.CutPrefix(keys.Bytes, []byte(input.PasteStart))
	switch {
	case !s.policy.Records:
	case isPaste:
		paste = bytes.TrimSuffix(paste, []byte(input.PasteEnd))
		s.pasted[entry.ID] = bounded(string(paste[:min(len(paste), api.MaxTurnText+1)]))
	case keys.Class == input.Submit && prompt != "" && !isCommand(prompt):
		from := source{terminalID: entry.ID}
		f := s.followers[from]
		if f == nil {
			f = &follower{}
		}
		f.expect(strings.TrimRight(prompt, " "), true, time.Now())
		s.remember(from, f)
		s.scheduleSaving(f)
	}
}

// isCommand tells a slash command from a prompt that starts with a path.
func isCommand(prompt string) bool {
	word, _, _ := strings.Cut(prompt, " ")
	return strings.HasPrefix(word, "/") && strings.Count(word, "/") == 1
}

// describe adds what only the terminal knows to the turn that it shows: its title, and how its agent was started.
func (s *Service) describe(change manager.Change) {
	if change.Closed || change.Status.Agent == nil {
		return
	}
	isInPane := change.Status.InPane.Root != 0
	from := source{terminalID: change.Terminal.ID}
	if isInPane {
		from = source{pane: change.Status.InPane.Root}
	}
	turn, before := s.turnToDescribe(from, change.Status)
	if turn == nil {
		return
	}
	known := origin{WorkspaceID: change.Terminal.WorkspaceID, Terminal: before.Origin.Terminal}
	was, is := change.Previous, change.Terminal
	if known.Terminal == nil || is.Name != was.Name || is.State != was.State || is.ConversationID != was.ConversationID {
		if saved := conversationOf(change.Entry, before.Turn); saved != nil {
			known.Terminal = saved
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	before = *turn
	turn.Title, turn.Origin = is.Title, known
	if !isInPane {
		turn.Cwd = is.Cwd
	}
	if f := s.followers[from]; f != nil && *turn != before {
		turn.IsSaved = turn.IsSaved && turn.isOpen()
		s.remember(from, f)
		s.scheduleSaving(f)
	}
}

// turnToDescribe returns the turn that a status shows, with a copy to read. It is nil once that has been saved with all that it needs.
func (s *Service) turnToDescribe(from source, status monitor.Status) (*draft, draft) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.followers[from]
	if f == nil {
		return nil, draft{}
	}
	turn := f.shownBy(status)
	if turn == nil || turn.Agent != status.Agent.ID {
		return nil, draft{}
	}
	if !turn.isOpen() && time.Since(turn.EndedAt) > lateHook && (turn.Origin.Terminal != nil || turn.ConversationID == "") {
		return nil, draft{}
	}
	return turn, *turn
}

// conversationOf is nil unless the terminal is still in a turn's conversation.
func conversationOf(entry *manager.Entry, turn api.Turn) *record.Terminal {
	saved := entry.Conversation()
	current := saved.Conversation
	if current == nil || current.Agent != turn.Agent || turn.ConversationID != "" && current.ID != turn.ConversationID {
		return nil
	}
	saved.Conversation = new(*current)
	saved.Conversation.CutOff = ""
	return &saved
}

// remember needs the lock, as do forget, close and scheduleSaving.
func (s *Service) remember(from source, f *follower) {
	if f.IsClosed {
		f.dropNext()
		f.dropSaved()
	}
	if len(f.Turns) == 0 && f.Next == nil {
		s.forget(from)
		return
	}
	s.followers[from] = f
	s.memos.Keep(from.memoID(), f)
}

func (s *Service) forget(from source) {
	delete(s.followers, from)
	s.memos.Drop(from.memoID())
}

func (s *Service) close(from source, f *follower) {
	f.cutOff(time.Now())
	f.IsClosed = true
	s.remember(from, f)
	s.scheduleSaving(f)
}

func (s *Service) scheduleSaving(f *follower) {
	for _, turn := range f.Turns {
		switch {
		case !turn.needsSaving():
		case turn.isOpen():
			s.later.RunIn(slowDelay)
		default:
			s.soon.RunIn(saveDelay)
		}
	}
}

func (s *Service) saveEnded() { s.save(func(turn *draft) bool { return !turn.isOpen() }) }
func (s *Service) saveAll()   { s.save(func(*draft) bool { return true }) }

// unsaved is a turn that is being written, as it was then.
type unsaved struct {
	from       source
	turn       *draft
	was        draft
	isRevision bool
}

// save holds no lock that a terminal needs while it waits for the disk.
func (s *Service) save(isDue func(*draft) bool) {
	s.saving.Lock()
	defer s.saving.Unlock()
	due := s.beginSaving(isDue)
	if len(due) == 0 {
		return
	}
	entries := make([]entry, len(due))
	for i, each := range due {
		entries[i] = entry{each.was.stored(time.Now()), each.was.Origin, each.isRevision}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.turn.EndedAt.Compare(b.turn.EndedAt) })
	if err := s.store.add(entries); err != nil {
		for errors.Unwrap(err) != nil { // without the file's name, one full disk is one problem
			err = errors.Unwrap(err)
		}
		s.Report(problemSave, fmt.Errorf("new turns cannot be saved in %s: %w. Heed keeps trying", s.Folder, err))
		s.later.RunIn(slowDelay)
		return
	}
	s.Report(problemSave, nil)
	s.markSaved(due)
}

func (s *Service) beginSaving(isDue func(*draft) bool) (due []unsaved) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for from, f := range s.followers {
		for _, turn := range f.Turns {
			if turn.needsSaving() && isDue(turn) && !s.isStopped {
				isRevision := turn.MayBeStored
				turn.MayBeStored = true
				s.memos.Keep(from.memoID(), f) // or after a crash in the write, the turn would be stored twice
				due = append(due, unsaved{from, turn, *turn, isRevision})
			}
		}
	}
	return due
}

func (s *Service) markSaved(written []unsaved) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range written {
		each.turn.IsSaved = *each.turn == each.was
		if f := s.followers[each.from]; f != nil {
			latest := f.latest()
			f.Turns = slices.DeleteFunc(f.Turns, func(turn *draft) bool { return turn.IsSaved && turn != latest })
			s.remember(each.from, f)
		}
	}
}
