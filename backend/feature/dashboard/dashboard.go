// Package dashboard gathers what the dashboard page shows of each terminal beyond its status: its timeline,
// git branch, request or reply, and last lines. Screens and branches are read only when a client asks. It changes no terminal.
package dashboard

import (
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/feature/dashboard/timeline"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/sys/lookup"
	"heed/backend/sys/memo"
	"heed/backend/sys/text"
)

// maxReply is about a screenful, in bytes. The terminal and the history have the rest.
const maxReply = 4 << 10

// Service is safe for concurrent use.
type Service struct {
	terminals *manager.Manager
	branchOf  func(folder string) string
	memos     memo.Table[timeline.Packed]

	mu   sync.Mutex
	rows map[string]*row
}

// row is what is remembered of one open terminal.
type row struct {
	timeline timeline.Timeline
	// lastLines is the end of the screen as it was read, or nil if it has not been.
	lastLines []string
	read      reading
}

// New subscribes to the terminals. BranchOf names the git branch of a folder.
func New(terminals *manager.Manager, branchOf func(folder string) string, memos *memo.Store) *Service {
	s := &Service{terminals: terminals, branchOf: branchOf, rows: map[string]*row{}}
	s.memos = memo.NewTable[timeline.Packed](memos, "timeline.1")
	terminals.Subscribe(manager.Subscriber{Changed: s.terminalChanged})
	return s
}

// KeepOnly drops the timelines of terminals that did not come back.
func (s *Service) KeepOnly(isOpen func(terminalID string) bool) { s.memos.KeepOnly(isOpen) }

func (s *Service) terminalChanged(change manager.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := change.Terminal.ID
	if change.Closed {
		delete(s.rows, id)
		s.memos.Drop(id)
		return
	}
	row := s.rowOf(id)
	s.rows[id] = row
	if row.timeline.Enter(timeline.PhaseOf(change.Terminal.Activity), time.Now()) {
		s.memos.Keep(id, row.timeline.Pack())
	}
}

// rowOf makes a row for a terminal that has none yet, with the timeline that the last daemon left.
func (s *Service) rowOf(id string) *row {
	if row := s.rows[id]; row != nil {
		return row
	}
	packed, _ := s.memos.Recall(id)
	return &row{timeline: packed.Unpack()}
}

// List describes the terminals in tab order.
func (s *Service) List() []api.Glance {
	list := []api.Glance{}
	branches := map[string]string{}
	for _, entry := range s.terminals.Entries() {
		status := entry.Monitor.Status()
		described := api.Glance{
			TerminalID: entry.ID, Timeline: s.spans(entry.ID), LastLines: s.readLastLines(entry, status),
			Words: wordsOf(status), Detail: status.Detail,
		}
		// Behind a relay such as ssh, the local folder's branch would pass for the agent's.
		if terminal := entry.Info(); terminal.Relay == "" {
			if _, known := branches[terminal.Cwd]; !known {
				branches[terminal.Cwd], _ = lookup.Ask("branch", terminal.Cwd, lookup.Patience, s.branchOf)
			}
			described.Branch = branches[terminal.Cwd]
		}
		list = append(list, described)
	}
	return list
}

// wordsOf leaves out a reply once the terminal has something later to show, such as how a command ended.
func wordsOf(status monitor.Status) string {
	switch {
	case status.State == api.StateBlocked:
		return status.Asked()
	case status.State == api.StateIdle && status.Detail != "" && text.Line(status.LastMessage, len([]rune(status.Detail))) == status.Detail:
		return text.Lines(status.LastMessage, maxReply)
	}
	return ""
}

func (s *Service) spans(id string) []api.Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rowOf(id).timeline.Spans(time.Now())
}

// readLastLines reads a screen only if it has changed, and with no lock held, so that a change of status never waits for it.
func (s *Service) readLastLines(entry *manager.Entry, status monitor.Status) []string {
	now := reading{entry.Terminal.Revision(), status.Agent != nil && !status.Headless, status.State == api.StateBlocked}
	if lines := s.cachedLines(entry.ID, now); lines != nil {
		return lines
	}
	lines := lastLines(entry.Terminal.Screen(), now)
	s.mu.Lock()
	defer s.mu.Unlock()
	if row := s.rows[entry.ID]; row != nil {
		row.lastLines = lines
		row.read = now
	}
	return lines
}

func (s *Service) cachedLines(id string, now reading) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if row := s.rows[id]; row != nil && row.read == now {
		return row.lastLines
	}
	return nil
}
