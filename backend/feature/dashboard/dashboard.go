// Package dashboard gathers what the dashboard page shows of each terminal beyond its status: its timeline,
// git branch and last lines. Screens and branches are read only when a client asks. It changes no terminal.
package dashboard

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"heed/backend/api"
	"heed/backend/feature/dashboard/timeline"
	"heed/backend/session/manager"
	"heed/backend/sys/lookup"
	"heed/backend/sys/memo"
	"heed/backend/sys/text"
)

// maxLastLines reaches above an agent's prompt box and footer.
const maxLastLines = 6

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
	// lastLines is the end of the screen as it was at revision, or nil if it has not been read.
	lastLines []string
	revision  uint64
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
		described := api.Glance{TerminalID: entry.ID, Timeline: s.spans(entry.ID), LastLines: s.readLastLines(entry)}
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

func (s *Service) spans(id string) []api.Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rowOf(id).timeline.Spans(time.Now())
}

// readLastLines reads a screen only if it has changed, and with no lock held, so that a change of status never waits for it.
func (s *Service) readLastLines(entry *manager.Entry) []string {
	revision := entry.Terminal.Revision()
	if lines := s.cachedLines(entry.ID, revision); lines != nil {
		return lines
	}
	lines := lastLines(entry.Terminal.Text(0))
	s.mu.Lock()
	defer s.mu.Unlock()
	if row := s.rows[entry.ID]; row != nil {
		row.lastLines = lines
		row.revision = revision
	}
	return lines
}

func (s *Service) cachedLines(id string, revision uint64) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if row := s.rows[id]; row != nil && row.revision == revision {
		return row.lastLines
	}
	return nil
}

// lastLines leaves out blank lines, and the rules and frames that agents draw.
func lastLines(screen []string) []string {
	lines := []string{}
	for _, line := range slices.Backward(screen) {
		if len(lines) < maxLastLines && strings.ContainsFunc(line, isText) {
			lines = append(lines, strings.TrimRightFunc(line, isPadding))
		}
	}
	slices.Reverse(lines)
	return lines
}

func isText(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isPadding(r rune) bool { return unicode.IsSpace(r) || text.IsBoxDrawing(r) }
