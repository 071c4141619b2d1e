package manager

import (
	"cmp"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/resume"
	"heed/backend/session/typing"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
	"heed/backend/terminal"
)

// Entry is one open terminal. Its exported fields never change.
type Entry struct {
	ID string
	// Token lets a program report this terminal's state, and nothing else.
	Token    string
	Terminal *terminal.Terminal
	Monitor  *monitor.Monitor
	// Offers runs again or declines what the terminal has on offer. To resume, call Entry.Resume.
	Offers *resume.Offers

	manager *Manager
	typer   *typing.Typer
	opening opening
	memos   entryMemos
	folder  folderName
	cleaned atomic.Pointer[cleanedRecord]
	// watched holds the ids that watchExit waits for.
	watched sync.Map
	// listed is closed once the entry is in the manager, or never will be.
	listed chan struct{}
	// tabID is set as the entry is listed.
	tabID string

	// mu is the lock that facts.Lock describes. It may be taken under the manager's, never the other way round.
	mu          sync.Mutex
	facts       *facts.Terminal
	slot        *typing.Slot
	resumable   *resume.State
	workspaceID string
	notes       Notes
	// stays is set once the terminal has ended, and is to stay open.
	stays bool
}

// Notes are what the user and subscribers say of a terminal.
type Notes struct {
	Name           string
	AutoTitle      string
	Muted          bool
	Standby        bool
	Parked         int
	WillContinue   bool
	CannotContinue bool
	Changes        api.DiffStat
	Checkout       string
	Comments       int
	Repository     string
	Ports          *[]api.Port
}

// Info returns the terminal as clients see it.
func (e *Entry) Info() api.Terminal {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.info()
}

// info adds the present size, since a view's resize goes straight to the terminal and is not published.
func (e *Entry) info() api.Terminal {
	info := e.facts.Published
	size := e.Terminal.Size()
	info.Cols, info.Rows = size.Cols, size.Rows
	return info
}

// ForegroundGroup is the process group that has the terminal.
func (e *Entry) ForegroundGroup() int { return e.Terminal.ForegroundGroup() }

// WrappedShell is the shell behind a wrapper that has taken the place of the terminal's own, or the zero value.
func (e *Entry) WrappedShell() process.Info {
	root, _ := process.Inspect(e.Terminal.PID())
	if !e.facts.Launch.IsShell || e.Monitor.Status().Within == "" || agent.IsInteractiveShell(root.Argv) {
		return process.Info{}
	}
	shell, _ := invocation.FindInnerShell(root.PID, nil)
	return shell
}

// ShellLine describes the command line that the terminal's own shell is running. It is "" if there is none or it is not known.
func (e *Entry) ShellLine() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	line := e.facts.RunningLine()
	if prompt.IsSetUp(line) {
		return "set-up: " + e.facts.Launch.SetUpCommand()
	}
	return line
}

// Annotate edits the terminal's notes. Edit must call neither the entry nor the manager.
func (e *Entry) Annotate(edit func(*Notes)) {
	e.update(func() {
		edit(&e.notes)
		e.resumable.FollowAutoTitle(e.notes.AutoTitle)
	})
}

// entryLock is the facts.Lock that an entry lends to its parts.
type entryLock struct{ entry *Entry }

func (l entryLock) Read(look func())     { l.entry.read(look) }
func (l entryLock) Update(change func()) { l.entry.update(change) }

func (e *Entry) read(look func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	look()
}

func (e *Entry) update(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
	e.publish(Change{})
}

// publish tells clients and subscribers what has changed. The caller holds the entry's lock, which keeps its changes in order.
func (e *Entry) publish(change Change) {
	if !e.facts.IsOpen {
		return
	}
	e.memos.entry.Soon()
	change.Announce = e.followAnswers(change.Announce)
	for _, pane := range change.PaneCalls {
		e.facts.NoteCall(api.Call{Kind: pane.Attention, TmuxWindow: pane.TmuxWindow, AgentName: pane.AgentName, Detail: pane.Detail}, time.Now())
	}
	if change.Announce != "" {
		e.facts.NoteCall(api.Call{Kind: change.Announce}, time.Now())
	}
	previous := e.info()
	info := e.describe(previous)
	e.facts.Published = info
	if info != previous {
		e.manager.Publish(api.Event{Type: api.EventTerminal, Terminal: &info})
	}
	if info.State != previous.State || info.Attention != previous.Attention {
		e.manager.Publish(api.Event{
			Type: api.EventActivity, TerminalID: e.ID, Name: info.Title, Cwd: info.Cwd,
			Activity: &info.Activity, Previous: &previous.Activity,
		})
	}
	change.Entry, change.Status = e, e.facts.Status
	change.Terminal, change.Previous = info, previous
	e.manager.subscribers.changed(change)
}

// describe takes the size from the previous description, and the folder too if none is known now.
func (e *Entry) describe(previous api.Terminal) api.Terminal {
	status, launch := e.facts.Status, e.facts.Launch
	info := api.Terminal{
		ID: e.ID, TabID: e.tabID, WorkspaceID: e.workspaceID, ParentID: e.facts.ParentID, PID: e.Terminal.PID(),
		Cols: previous.Cols, Rows: previous.Rows,
		Name: e.notes.Name, Muted: e.notes.Muted, Standby: e.notes.Standby, Parked: e.notes.Parked,
		Changes: e.notes.Changes, Checkout: e.notes.Checkout, Comments: e.notes.Comments, Ports: e.notes.Ports,

		Activity: status.Activity, StateSince: status.StateSince, Turn: status.Turn, Outcome: status.Outcome, Call: e.facts.Call,
		LimitedUntil: status.LimitedUntil, WillContinue: e.notes.WillContinue, CannotContinue: e.notes.CannotContinue,
		ConversationID: status.ConversationID, Headless: status.Headless,
		Relay: status.Relay, Within: status.Within, TmuxWindow: status.TmuxWindow,

		Cwd:      cmp.Or(status.Cwd, previous.Cwd, launch.Folder),
		Program:  cmp.Or(status.Program, filepath.Base(launch.Argv[0])),
		Running:  e.isRunning(),
		Pending:  e.slot.IsWaiting(),
		Died:     e.facts.Died(),
		Exited:   e.facts.Exited,
		ExitCode: e.facts.ExitCode,
	}
	if e.facts.Answers.IsHeld() {
		info.Attention = api.AttentionNone
	}
	if status.Agent != nil {
		info.Agent, info.AgentName = status.Agent.ID, status.Agent.Name
	}
	if brief := status.Brief(); brief != info.Detail {
		info.Brief = brief
	}
	if status.Relay == "" {
		info.Repository = e.notes.Repository
	}
	info.Title = cmp.Or(e.notes.Name, e.resumable.Title(e.notes.AutoTitle), info.Program)
	e.resumable.Describe(&info)
	return info
}

// isRunning also counts what the processes alone would show as a shell at rest:
// a builtin, the gap between two commands, and a line that has yet to be typed.
func (e *Entry) isRunning() bool {
	switch {
	case e.facts.Exited:
		return false
	case e.facts.Status.Running, e.slot.IsWaiting():
		return true
	case e.facts.Status.OtherShell:
		return false // the line that started that shell lasts as long as it does
	}
	return e.slot.IsBusy() || e.facts.Shell.Phase == prompt.Running
}
