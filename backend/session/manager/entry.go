package manager

import (
	"cmp"
	"path/filepath"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
	"heed/backend/terminal"
)

// Entry is one open terminal. Its exported fields never change.
type Entry struct {
	ID string
	// Token lets its holder report this terminal's state, and nothing else.
	Token    string
	Terminal *terminal.Terminal
	Monitor  *monitor.Monitor

	manager *Manager
	launch  launch
	// listed is closed once the entry is in the manager, or never will be.
	listed chan struct{}
	// lastKey is when keys last came, in Unix nanoseconds; 0 if none have.
	lastKey atomic.Int64

	// The manager's lock guards the rest.
	tabID, workspaceID string
	notes              Notes
	status             monitor.Status
	shell              prompt.Shell
	errand             *errand
	rerun              Command
	// lineFolder is where the shell's latest line began.
	lineFolder string
	changes    shellChanges
	listener   listener
	run        *agentRun
	offer      resumeOffer
	// resuming is the conversation whose line was typed, until its agent is in front.
	resuming *Conversation
	exitCode *int
	view     api.Terminal
}

// Notes are what the user and subscribers say of a terminal.
type Notes struct {
	Name      string
	AutoTitle string
	Muted     bool
	Standby   bool
	Parked    int
}

// Info returns the terminal as clients see it.
func (e *Entry) Info() api.Terminal {
	// A view's resize goes straight to the terminal, so the size is asked for each time.
	size := e.Terminal.Size()
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	e.view.Cols, e.view.Rows = size.Cols, size.Rows
	return e.view
}

// ForegroundGroup is the process group that has the terminal.
func (e *Entry) ForegroundGroup() int { return e.Terminal.ForegroundGroup() }

// Annotate edits the terminal's notes. Edit must not call the manager.
func (e *Entry) Annotate(edit func(*Notes)) {
	e.update(Change{}, func() {
		edit(&e.notes)
		if e.run != nil && e.run.leftAt.IsZero() {
			e.run.autoTitle = cmp.Or(e.notes.AutoTitle, e.run.autoTitle)
		}
	})
}

func (e *Entry) update(change Change, edit func()) {
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	edit()
	e.refresh(change)
}

// refresh publishes what has changed. The caller holds the manager's lock.
func (e *Entry) refresh(change Change) {
	if e.manager.entries[e.ID] != e {
		return
	}
	previous := e.view
	e.view = e.describe()
	view := e.view
	if view != previous {
		e.manager.Publish(api.Event{Type: api.EventTerminal, Terminal: &view})
	}
	if view.State != previous.State || view.Attention != previous.Attention {
		e.manager.Publish(api.Event{
			Type: api.EventActivity, TerminalID: e.ID, Name: view.Title, Cwd: view.Cwd,
			Activity: &view.Activity, Previous: &previous.Activity,
		})
	}
	change.Entry, change.Terminal, change.Previous, change.Status = e, view, previous, e.status
	e.manager.subscribers.changed(change)
}

func (e *Entry) describe() api.Terminal {
	status := e.status
	view := api.Terminal{
		Activity: status.Activity, StateSince: status.StateSince, Turn: status.Turn, Outcome: status.Outcome,
		ConversationID: status.ConversationID, Running: e.isRunning(),
		Unsent: e.rerun.Unsent,
		ID:     e.ID, TabID: e.tabID, WorkspaceID: e.workspaceID, PID: e.Terminal.PID(),
		Relay: status.Relay, Headless: status.Headless, Died: e.listener.died(&e.shell), Pending: e.hasPendingLine(),
		Cols: e.view.Cols, Rows: e.view.Rows,
		Cwd:     cmp.Or(status.Cwd, e.view.Cwd, e.launch.folder),
		Program: cmp.Or(status.Program, filepath.Base(e.launch.argv[0])),
		Name:    e.notes.Name, Muted: e.notes.Muted, Standby: e.notes.Standby, Parked: e.notes.Parked,
	}
	view.Rerun, view.RerunDoubt = e.describeRerun()
	view.Resume, view.ResumeDoubt = e.describeOffer()
	if e.run != nil && e.run.leftAt.IsZero() {
		view.ResumeWarning = e.run.warning()
	}
	if status.Agent != nil {
		view.Agent, view.AgentName = status.Agent.ID, status.Agent.Name
	}
	if e.exitCode != nil {
		view.Exited, view.ExitCode, view.Running = true, *e.exitCode, false
	}
	view.Title = e.title(view.Program)
	return view
}

func (e *Entry) statusChanged(change monitor.Change) {
	if change.Announce == api.AttentionNone {
		change.Announce = ""
	}
	processes := e.inspectAgent(change)
	e.update(Change{Announce: change.Announce, Prompt: change.Prompt, FreshConversation: change.FreshConversation}, func() {
		e.status = change.Status
		e.followAgent(processes)
	})
}
