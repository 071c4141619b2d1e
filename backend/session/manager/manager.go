// Package manager keeps the open terminals and their tabs, and tells clients and subscribers of
// each change. Notifications, titles, messages, standby and saving subscribe, and it knows none of them.
//
// An Entry joins one terminal's pty and monitor to the parts that hold its rules: session/facts,
// session/typing and session/resume. Each entry has a lock of its own for those. The manager's lock
// covers only which terminals are open and how they are laid out, and is taken before an entry's.
package manager

import (
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/environment"
	"heed/backend/session/layout"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
)

// Options connect a Manager to the rest of the daemon.
type Options struct {
	Environment *environment.Builder
	Hub         *monitor.Hub
	// Publish must not block or call back: it runs under the manager's or an entry's lock, so that events keep their order.
	Publish func(...api.Event)
	// Report raises a problem. It has the same limits as Publish.
	Report func(problem string, cause error)
	// Without Programs and Memos, nothing outlives the manager.
	Programs Programs
	Memos    *memo.Store
}

// Manager is safe for concurrent use, except that subscribers must join before the first terminal opens.
type Manager struct {
	Options

	subscribers            subscribers
	guard                  *guard.Guard
	layoutMemo, closedMemo *memo.Writer
	// caughtUp is closed by CatchUp.
	caughtUp, stopped chan struct{}
	// ending counts the closed terminals whose programs are still ending.
	ending sync.WaitGroup

	mu      sync.Mutex
	entries map[string]*Entry
	// starting holds the entries whose programs are being started, and that are not listed yet.
	starting   map[string]*Entry
	layout     layout.Layout
	closedTabs []closedTab
	// touched holds the ids of the tabs for TakeTouched.
	touched map[string]bool
	// ended holds the latest terminals that closed because their programs were done.
	ended      []api.Terminal
	appearance api.Appearance
	settings   api.Settings
	hasAdopted bool
}

// New returns a manager with no terminals.
func New(options Options) *Manager {
	if options.Programs == nil {
		options.Programs, options.Memos = ownChildren{}, memo.InMemory()
	}
	if options.Report == nil {
		options.Report = func(string, error) {}
	}
	m := &Manager{
		Options: options, guard: guard.New("the list of terminals", options.Report),
		entries: map[string]*Entry{}, starting: map[string]*Entry{}, touched: map[string]bool{},
		caughtUp: make(chan struct{}), stopped: make(chan struct{}),
	}
	m.layoutMemo = m.Memos.Writer(layoutKey, m.describeLayoutMemo)
	m.closedMemo = m.Memos.Writer(closedKey, m.describeClosedMemo)
	return m
}

// Subscribe adds a subscriber.
func (m *Manager) Subscribe(subscriber Subscriber) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.subscribers.add(subscriber, m.Report, m.stopped)
}

// ByID returns the terminal with exactly this id, or nil. It waits for one that is
// opening, whose program may report before the terminal is listed.
func (m *Manager) ByID(id string) *Entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry := m.starting[id]; entry != nil {
		m.mu.Unlock()
		<-entry.listed
		m.mu.Lock()
	}
	return m.entries[id]
}

// Find resolves an id, a name, a unique prefix of an id, or a title, in that order.
func (m *Manager) Find(reference string) (*Entry, error) {
	if entry := m.ByID(reference); entry != nil {
		return entry, nil
	}
	entries := m.Entries()
	rules := []func(*Entry) bool{
		func(e *Entry) bool { return e.Info().Name == reference },
		func(e *Entry) bool { return strings.HasPrefix(e.ID, reference) },
		func(e *Entry) bool { return e.Info().Title == reference },
	}
	for _, matches := range rules {
		found := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return reference == "" || !matches(e) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return nil, apierr.Invalid("%q matches %d terminals, such as %s and %s", reference, len(found), found[0].ID, found[1].ID)
		}
	}
	return nil, apierr.NotFound("no terminal has the id or name %q", reference)
}

// Entries lists the terminals in tab order.
func (m *Manager) Entries() []*Entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	entries := make([]*Entry, 0, len(m.entries))
	for _, tab := range m.layout.Tabs() {
		entries = append(entries, m.entriesOf(tab)...)
	}
	return entries
}

func (m *Manager) entriesOf(tab api.Tab) []*Entry {
	var entries []*Entry
	for _, id := range layout.Terminals(tab.Root) {
		entries = append(entries, m.entries[id])
	}
	return entries
}

// Configure applies the settings to new terminals and to those that are open.
func (m *Manager) Configure(settings api.Settings) {
	settings.Scrollback = max(settings.Scrollback, 1) // a terminal takes zero for its default
	m.mu.Lock()
	m.settings = settings
	m.mu.Unlock()
	for _, entry := range m.Entries() {
		entry.Terminal.SetScrollback(settings.Scrollback)
	}
}

// Appearance is what the window last said of itself.
func (m *Manager) Appearance() api.Appearance {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.appearance
}

// SetAppearance tells every terminal the window's colours and cell size.
func (m *Manager) SetAppearance(appearance api.Appearance) {
	m.mu.Lock()
	m.appearance = appearance
	m.layoutChanged()
	m.mu.Unlock()
	for _, entry := range m.Entries() {
		entry.Terminal.SetAppearance(appearance)
	}
}
