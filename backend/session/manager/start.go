package manager

import (
	"cmp"
	"crypto/rand"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/environment"
	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/record"
	"heed/backend/session/resume"
	"heed/backend/session/typing"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/memo"
	"heed/backend/sys/process"
	"heed/backend/sys/pty"
	"heed/backend/terminal"
)

// opening is what a terminal opens with, besides its facts.Launch.
type opening struct {
	size    terminal.Size
	desktop map[string]string
	// firstLine is for the shell to run. Once the terminal runs, it is empty unless it remains to be typed.
	firstLine string
	// attempt is to type a line, or nil.
	attempt *resume.Attempt
	// history is a restored terminal's, and divider the text below it.
	history []byte
	divider string
	// workspaceID is the terminal's own. Without it, the terminal takes its tab's.
	workspaceID *string
	// saved is a restored terminal's record.
	saved record.Terminal
	// held, if set, stops the program as soon as it has started.
	held *process.Held
	// adoption is nil unless the program runs already.
	adoption *adoption
}

// newEntry takes a launch with no Argv for the user's shell.
func (m *Manager) newEntry(id string, launch facts.Launch, with opening) *Entry {
	launch.IsShell = len(launch.Argv) == 0
	launch.Folder = lookup.Mend(launch.Folder)
	known := &facts.Terminal{Launch: launch, Shell: prompt.NewShell()}
	slot := typing.NewSlot(known)
	entry := &Entry{
		ID: id, Token: rand.Text(), manager: m, opening: with, listed: make(chan struct{}),
		facts: known, slot: slot, resumable: resume.NewState(known, slot),
	}
	entry.folder.pwd.Store(new(launch.Folder))
	return entry
}

// start runs the entries of one tab, and opens all of them or none. Place puts them in the layout, under the manager's lock.
func (m *Manager) start(entries []*Entry, place func() error) error {
	if err := m.run(entries...); err != nil {
		return err
	}
	return m.admit(entries, place)
}

// run gives all entries their programs, or none. If it succeeds, admit must follow.
func (m *Manager) run(entries ...*Entry) error {
	options, shell, err := m.reserve(entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		entry.keepMemos()
		if err == nil {
			err = entry.open(options, shell)
		}
	}
	if err != nil {
		_ = m.admit(entries, func() error { return err })
	}
	return err
}

// admit lists entries that run, or abandons them if place fails.
func (m *Manager) admit(entries []*Entry, place func() error) error {
	m.mu.Lock()
	for _, entry := range entries {
		delete(m.starting, entry.ID)
	}
	err := m.list(entries, place)
	m.mu.Unlock()
	for _, entry := range entries {
		if err == nil {
			entry.repeatUnhandled() // before any later output
		}
		close(entry.listed)
		if err == nil {
			entry.memos.each((*memo.Writer).Now)
		} else {
			entry.abandon()
		}
	}
	return err
}

// abandon ends an entry that could not be listed. An adopted program is left, with its memos, to the next daemon.
func (e *Entry) abandon() {
	if e.opening.adoption == nil {
		e.manager.Programs.Release(e.ID)
	} else {
		e.memos.each((*memo.Writer).Close)
		if e.Terminal != nil {
			e.Terminal.Detach()
		}
	}
	e.end()
}

// reserve counts entries against the limit, and returns the options and the shell setting to start them with.
func (m *Manager) reserve(entries []*Entry) (options terminal.Options, shell string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.entries)+len(m.starting)+len(entries) > api.MaxTerminals {
		return options, "", apierr.Conflict("%d terminals are open, which is the limit: close one first", api.MaxTerminals)
	}
	for _, entry := range entries {
		m.starting[entry.ID] = entry
	}
	return terminal.Options{Scrollback: m.settings.Scrollback, Appearance: m.appearance, Report: m.Report}, m.settings.Shell, nil
}

func (e *Entry) open(options terminal.Options, shell string) (err error) {
	options.Size = e.opening.size
	options.Observer = observer{e}
	options.History, options.Divider = e.opening.history, e.opening.divider
	e.opening.history = nil // the terminal keeps its own copy

	e.Monitor = e.manager.Hub.Watch(e.ID, e.followStatus)
	e.Monitor.KeepMemo(e.memos.status)
	status := e.Monitor.Status()
	e.update(func() { e.facts.Status = status })
	if e.opening.adoption != nil {
		err = e.adopt(options)
	} else {
		err = e.spawn(options, shell)
	}
	if err != nil {
		return apierr.Invalid("%w", err)
	}
	e.typer = &typing.Typer{Slot: e.slot, Facts: e.facts, Lock: entryLock{e}, Terminal: e.Terminal}
	e.Offers = resume.NewOffers(e.resumable, entryLock{e}, e.typer, e.Monitor)
	return nil
}

func (e *Entry) spawn(options terminal.Options, shell string) (err error) {
	command := pty.Command{Dir: e.facts.Launch.Folder}
	if command.Argv, command.Env, err = e.prepareCommand(shell); err != nil {
		return err
	}
	options.Argv = command.Argv
	e.Terminal, err = terminal.Open(options, func(size pty.Size) (*pty.Pty, error) {
		started, err := e.manager.Programs.Start(e.ID, command, size)
		if err == nil && e.opening.held != nil {
			_ = e.opening.held.Add(started.PID()) // one that cannot be stopped just runs
		}
		return started, err
	})
	if err == nil {
		e.Monitor.Bind(e.Terminal, e.facts.Launch.IsShell)
	}
	return err
}

// prepareCommand completes the launch, and returns what to run. Nothing else knows the entry yet, so it takes no lock.
func (e *Entry) prepareCommand(shellSetting string) (argv, environ []string, err error) {
	builder, launch := e.manager.Environment, &e.facts.Launch
	own := environment.Terminal{
		ID: e.ID, Token: e.Token, ResumeToken: e.resumable.Token(),
		Folder: launch.Folder, Variables: launch.Variables, Desktop: e.opening.desktop,
	}
	if !launch.IsShell {
		environ = builder.ForProgram(own)
		launch.Environment = invocation.Describe(environ)
		return launch.Argv, environ, nil
	}
	if launch.Argv, err = loginenv.Shell(shellSetting, builder.Inherited); err != nil {
		return nil, nil, err
	}
	start := builder.ForShell(own, environment.Shell{
		Argv:         launch.Argv,
		MarkKey:      e.facts.Shell.Key,
		OfferedLines: e.resumable.OfferedLines(),
		FirstLine:    e.opening.firstLine,
	})
	if start.HasFirstLine {
		e.slot.MarkGiven()
		e.opening.firstLine = ""
	}
	if start.Unmarked {
		e.facts.Shell.Phase = prompt.Unmarked
	}
	return start.Argv, start.Environ, nil
}

// list makes started entries known. The caller holds the manager's lock.
func (m *Manager) list(entries []*Entry, place func() error) error {
	if isClosed(m.stopped) {
		return apierr.Conflict("the daemon is stopping")
	}
	if err := place(); err != nil {
		return err
	}
	var events []api.Event
	for _, entry := range entries {
		// Each lock is held until the tab is published, so that no change to the entry gets ahead of that.
		entry.mu.Lock()
		defer entry.mu.Unlock()
		m.entries[entry.ID] = entry
		tab := m.layout.TabOf(entry.ID)
		entry.tabID, entry.workspaceID = tab.ID, *cmp.Or(entry.opening.workspaceID, &tab.WorkspaceID)
		info := entry.describe(entry.info())
		entry.facts.Published, entry.facts.IsOpen = info, true
		events = append(events, api.Event{Type: api.EventTerminal, Terminal: &info})
	}
	m.Publish(append(events, m.layoutEvent())...)
	for _, entry := range entries {
		m.subscribers.changed(Change{Entry: entry, Terminal: entry.facts.Published, Status: entry.facts.Status})
	}
	m.layoutChanged(entries[0].tabID)
	return nil
}
