package daemon

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"heed/backend/api"
	"heed/backend/feature/dashboard/timeline"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/text"
)

// glanceLines reaches above an agent's prompt box and footer.
const glanceLines = 6

// glances notes each change of phase. Screens and branches are read only when a client asks.
type glances struct {
	terminals *manager.Manager
	git       *git.Git

	mu        sync.Mutex
	timelines map[string]*timeline.Timeline

	// reading is apart from mu, so that a change of status never waits for a screen.
	reading sync.Mutex
	tails   map[string]screenTail
}

// screenTail is the end of a screen at one revision.
type screenTail struct {
	revision uint64
	lines    []string
}

func (d *Daemon) startGlances() {
	g := &glances{terminals: d.terminals, git: d.workspaces.git, timelines: map[string]*timeline.Timeline{}}
	d.terminals.Subscribe(manager.Subscriber{Changed: g.note})
	d.handle("GET /api/glances", g.list)
}

func (g *glances) note(change manager.Change) {
	g.mu.Lock()
	defer g.mu.Unlock()
	id := change.Terminal.ID
	if change.Closed {
		delete(g.timelines, id)
		return
	}
	if g.timelines[id] == nil {
		g.timelines[id] = &timeline.Timeline{}
	}
	g.timelines[id].Enter(timeline.PhaseOf(change.Terminal.Activity), time.Now())
}

func (g *glances) spans(id string) []api.Span {
	g.mu.Lock()
	defer g.mu.Unlock()
	if line := g.timelines[id]; line != nil {
		return line.Spans(time.Now())
	}
	return []api.Span{}
}

func (g *glances) list(*http.Request) (any, error) {
	g.reading.Lock()
	defer g.reading.Unlock()
	list, branches, tails := []api.Glance{}, map[string]string{}, map[string]screenTail{}
	for _, entry := range g.terminals.Entries() {
		glance := api.Glance{TerminalID: entry.ID, Timeline: g.spans(entry.ID)}
		// Behind a relay, the local folder's branch would pass for the agent's.
		if view := entry.Info(); view.Relay == "" {
			if _, known := branches[view.Cwd]; !known {
				branches[view.Cwd] = g.git.Branch(view.Cwd)
			}
			glance.Branch = branches[view.Cwd]
		}
		tail, known := g.tails[entry.ID]
		if revision := entry.Terminal.Revision(); !known || revision != tail.revision {
			tail = screenTail{revision, lastLines(entry.Terminal.Text(0))}
		}
		tails[entry.ID] = tail
		glance.LastLines = tail.lines
		list = append(list, glance)
	}
	g.tails = tails
	return list, nil
}

// lastLines leaves out blank lines, and the rules and frames that agents draw.
func lastLines(screen []string) []string {
	lines := []string{}
	for _, line := range slices.Backward(screen) {
		if len(lines) < glanceLines && strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			lines = append(lines, strings.TrimRightFunc(line, func(r rune) bool { return unicode.IsSpace(r) || text.IsBoxDrawing(r) }))
		}
	}
	slices.Reverse(lines)
	return lines
}
