package hosts

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/session/feed"
	"heed/backend/sys/text"
)

const maxVersionLength = 80

// mirror is a host's state as this machine's clients get it. Each event is checked and made anew, so only what is known passes.
type mirror struct {
	name   string
	feed   *feed.Feed
	claims *claims
	calls  *calls
	// loaded is closed once there has been a snapshot, and daemon is then set.
	loaded chan struct{}
	daemon atomic.Pointer[api.DaemonInfo]

	mu        sync.Mutex
	terminals map[string]api.Terminal
	// sizes holds the size of each terminal's latest event, and size their sum.
	sizes map[string]int
	size  int
	// tabs and workspaces hold the ids that are claimed.
	tabs, workspaces []string
	hasCalls         bool
}

func newMirror(name string, claims *claims, calls *calls) *mirror {
	return &mirror{
		name: name, feed: feed.New(), claims: claims, calls: calls, loaded: make(chan struct{}),
		terminals: map[string]api.Terminal{}, sizes: map[string]int{},
	}
}

// load tells clients how a snapshot differs from what they know, all at once. One that is refused changes nothing.
func (m *mirror) load(l *link, snapshot *api.Snapshot) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.claimSnapshot(snapshot); err != nil {
		return err
	}
	m.hasCalls = slices.Contains(snapshot.Capabilities, api.CapabilityCalls)
	before := m.terminals
	m.terminals, m.sizes, m.size = map[string]api.Terminal{}, map[string]int{}, 0

	var events []api.Event
	for i, told := range snapshot.Terminals {
		terminal := m.asSeenHere(l, told)
		snapshot.Terminals[i], m.terminals[terminal.ID] = terminal, terminal
		events = append(events, changesOf(before[terminal.ID], terminal)...)
	}
	events = append(events,
		api.Event{Type: api.EventWorkspaces, Workspaces: snapshot.Workspaces}, api.Event{Type: api.EventLayout, Layout: &snapshot.Layout},
		api.Event{Type: api.EventSettings, Settings: &snapshot.Settings}, api.Event{Type: api.EventHooks, Hooks: clipped(snapshot.Hooks)},
		api.Event{Type: api.EventProblems, Problems: clipped(snapshot.Problems)},
	)
	for id := range before {
		if _, isOpen := m.terminals[id]; !isOpen {
			events = append(events, api.Event{Type: api.EventClosed, TerminalID: id})
			m.calls.closed(id)
		}
	}
	fillLists(reflect.ValueOf(events))
	m.feed.Publish(events...)
	m.calls.catchUp(l, before, snapshot.Terminals)

	snapshot.Daemon.Version = text.Line(snapshot.Daemon.Version, maxVersionLength)
	if daemon := snapshot.Daemon; m.daemon.Swap(&daemon) == nil {
		close(m.loaded)
	}
	return nil
}

func (m *mirror) claimSnapshot(snapshot *api.Snapshot) error {
	tabs, inTabs, err := idsOfLayout(snapshot.Layout)
	if err != nil {
		return cutOff(m.name, err.Error())
	}
	workspaces, inWorkspaces, err := idsOfWorkspaces(snapshot.Workspaces)
	if err != nil {
		return cutOff(m.name, err.Error())
	}
	if len(snapshot.Terminals) > api.MaxTerminals {
		return cutOff(m.name, "too many terminals")
	}
	taken, mentioned := slices.Concat(tabs, workspaces), slices.Concat(inTabs, inWorkspaces)
	for _, terminal := range snapshot.Terminals {
		taken = append(taken, terminal.ID)
		mentioned = append(mentioned, mentionedBy(terminal)...)
	}
	given := slices.Concat(m.tabs, m.workspaces, slices.Collect(maps.Keys(m.terminals)))
	if err := m.claims.swap(m.name, given, taken, mentioned); err != nil {
		return err
	}
	m.tabs, m.workspaces = tabs, workspaces
	return nil
}

func mentionedBy(terminal api.Terminal) []string {
	return []string{terminal.TabID, terminal.WorkspaceID, terminal.ParentID}
}

// apply drops the events that would act on this machine, such as select, and those of kinds that it does not know.
func (m *mirror) apply(l *link, event api.Event, size int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	passed := api.Event{Type: event.Type}
	var err error
	switch {
	case event.Type == api.EventTerminal && event.Terminal != nil:
		return m.applyTerminal(l, *event.Terminal, size)
	case event.Type == api.EventClosed:
		return m.applyClosed(event.TerminalID)
	case event.Type == api.EventLayout && event.Layout != nil:
		passed.Layout = event.Layout
		tabs, mentioned, malformed := idsOfLayout(*event.Layout)
		err = m.reclaim(&m.tabs, tabs, mentioned, malformed)
	case event.Type == api.EventWorkspaces:
		passed.Workspaces = event.Workspaces
		workspaces, mentioned, malformed := idsOfWorkspaces(event.Workspaces)
		err = m.reclaim(&m.workspaces, workspaces, mentioned, malformed)
	case event.Type == api.EventSettings && event.Settings != nil:
		passed.Settings = event.Settings
	case event.Type == api.EventHooks:
		passed.Hooks = clipped(event.Hooks)
	case event.Type == api.EventProblems:
		passed.Problems = clipped(event.Problems)
	case event.Type == api.EventMessage && event.Message != nil:
		passed.Message = event.Message
		err = m.claims.swap(m.name, nil, nil, []string{event.Message.TerminalID})
	case event.Type == api.EventHistory:
	default:
		return nil
	}
	if err == nil {
		fillLists(reflect.ValueOf(&passed))
		m.feed.Publish(passed)
	}
	return err
}

func (m *mirror) reclaim(claimed *[]string, now, mentioned []string, malformed error) error {
	if malformed != nil {
		return cutOff(m.name, malformed.Error())
	}
	if err := m.claims.swap(m.name, *claimed, now, mentioned); err != nil {
		return err
	}
	*claimed = now
	return nil
}

func (m *mirror) applyTerminal(l *link, told api.Terminal, size int) error {
	previous, isKnown := m.terminals[told.ID]
	m.size += size - m.sizes[told.ID]
	m.sizes[told.ID] = size
	if m.size > maxEvent || !isKnown && len(m.terminals) >= api.MaxTerminals {
		return cutOff(m.name, "endless data")
	}
	if err := m.claims.swap(m.name, nil, []string{told.ID}, mentionedBy(told)); err != nil {
		return err
	}
	terminal := m.asSeenHere(l, told)
	m.terminals[terminal.ID] = terminal
	m.feed.Publish(changesOf(previous, terminal)...)
	m.calls.changed(terminal)
	return nil
}

func (m *mirror) applyClosed(id string) error {
	if _, isKnown := m.terminals[id]; !isKnown {
		return m.claims.swap(m.name, nil, nil, []string{id})
	}
	m.size -= m.sizes[id]
	delete(m.sizes, id)
	delete(m.terminals, id)
	m.feed.Publish(api.Event{Type: api.EventClosed, TerminalID: id})
	m.calls.closed(id)
	return m.claims.swap(m.name, []string{id}, nil, nil)
}

// asSeenHere names the terminal's host, and moves the times that say how long ago to this machine's clock.
func (m *mirror) asSeenHere(l *link, terminal api.Terminal) api.Terminal {
	terminal.Host = m.name
	terminal.Activity = knownActivity(terminal.Activity)
	if !m.hasCalls { // whose daemon tells only what the user has not seen
		terminal.Call = api.Call{At: terminal.StateSince, Kind: terminal.Attention}
	}
	terminal.Call.Kind = knownAttention(terminal.Call.Kind)
	for _, moment := range []*time.Time{&terminal.ChangedAt, &terminal.StateSince} {
		*moment = onThisClock(*moment, l.clockAhead)
	}
	terminal.Call.At, terminal.LimitedUntil = onThisClock(terminal.Call.At, 0), onThisClock(terminal.LimitedUntil, 0)
	return terminal
}

// onThisClock gives no time for one that cannot be written as JSON, which would end every client's stream.
func onThisClock(moment time.Time, ahead time.Duration) time.Time {
	moved := moment.Add(-ahead).Local() //nolint:gosmopolitan // the user's own zone is meant
	if _, err := moved.MarshalJSON(); err != nil || moment.IsZero() {
		return time.Time{}
	}
	return moved
}

// changesOf gives the events that the host's daemon gives for such a change. Previous is zero for a new terminal.
func changesOf(previous, now api.Terminal) []api.Event {
	events := []api.Event{{Type: api.EventTerminal, Terminal: &now}}
	if previous.ID != "" && (now.State != previous.State || now.Attention != previous.Attention) {
		events = append(events, api.Event{
			Type: api.EventActivity, TerminalID: now.ID, Name: now.Title, Cwd: now.Cwd, Activity: &now.Activity, Previous: &previous.Activity,
		})
	}
	return events
}

func clipped[T any](list []T) []T { return list[:min(len(list), maxListed)] }

// showEnded takes the status from every terminal, whose programs have ended with the host's daemon. The tabs come back with it.
func (m *mirror) showEnded() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, previous := range m.terminals {
		terminal := previous
		terminal.Activity = knownActivity(api.Activity{ChangedAt: time.Now()})
		terminal.Running = false
		m.terminals[id] = terminal
		m.feed.Publish(changesOf(previous, terminal)...)
		m.calls.changed(terminal)
	}
}

// clear is for a host that is removed.
func (m *mirror) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id := range m.terminals {
		m.calls.closed(id)
	}
	m.calls.notifier.KeepOnlyOn(m.name, func(string) bool { return false })
	m.claims.release(m.name)
}
