package manager

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/facts"
	"heed/backend/session/record"
	"heed/backend/session/resume"
	"heed/backend/status/tracker"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
	"heed/backend/terminal"
)

// Records describes every tab, in order, for storing: it leaves secrets out.
func (m *Manager) Records() []record.Tab {
	m.mu.Lock()
	tabs := m.layout.Tabs()
	savesCommands := m.settings.SaveScrollback
	entries := make([][]*Entry, len(tabs))
	for i, tab := range tabs {
		entries[i] = m.entriesOf(tab)
	}
	m.mu.Unlock()

	records := make([]record.Tab, len(tabs))
	for i, tab := range tabs {
		records[i] = record.Tab{Tab: tab, Terminals: storable(tab, entries[i], savesCommands)}
	}
	return records
}

func storable(tab api.Tab, entries []*Entry, savesCommands bool) (records []record.Terminal) {
	for _, entry := range entries {
		saved := entry.recordWithoutSecrets()
		if !savesCommands {
			saved.Command = nil
		}
		if *saved.WorkspaceID == tab.WorkspaceID {
			saved.WorkspaceID = nil
		}
		records = append(records, saved)
	}
	return records
}

// cleanedRecord is a record before and after its secrets were taken out.
type cleanedRecord struct{ before, after record.Terminal }

// recordWithoutSecrets searches only a record that has changed, since a change to any terminal has all of them recorded.
func (e *Entry) recordWithoutSecrets() record.Terminal {
	current, last := e.record(), e.cleaned.Load()
	if last == nil || !reflect.DeepEqual(current, last.before) {
		last = &cleanedRecord{current, current.WithoutSecrets()}
		e.cleaned.Store(last)
	}
	return last.after
}

// record still holds any secrets.
func (e *Entry) record() record.Terminal {
	e.mu.Lock()
	defer e.mu.Unlock()
	saved := record.Of(e.info())
	saved.Env = e.facts.Launch.Variables
	if launch := e.facts.Launch; saved.Cwd == launch.Folder {
		saved.Cwd = cmp.Or(launch.HungFolder, saved.Cwd)
	}
	saved.Conversation = e.resumable.ConversationToSave(time.Now())
	saved.Command = e.resumable.CommandToSave()
	if e.facts.HasFailedToStart() { // the present mark is this shell's, and says nothing of the next
		saved.Attention, saved.Failure = e.opening.saved.Attention, e.opening.saved.Failure
	}
	return saved
}

// Restore opens a recorded tab at index, with new shells, and returns its active terminal.
// If held is set, the shells join it as they start.
func (m *Manager) Restore(tab record.Tab, index int, history func(terminalID string) []byte, held *process.Held) (*Entry, error) {
	return m.restore(tab, history, held, func(ids []string) error { return m.layout.InsertChecked(tab.Tab, index, ids) })
}

// restore leaves it to place to put the terminals in the layout, under the manager's lock.
func (m *Manager) restore(tab record.Tab, history func(terminalID string) []byte, held *process.Held, place func(ids []string) error) (*Entry, error) {
	var entries []*Entry
	var ids []string
	for _, saved := range tab.Terminals {
		if !IsID(saved.ID) || m.ByID(saved.ID) != nil {
			return nil, apierr.Invalid("%q cannot be a terminal's id", saved.ID)
		}
		entry := m.entryFrom(saved, history(saved.ID))
		entry.opening.held = held
		entries = append(entries, entry)
		ids = append(ids, saved.ID)
	}
	err := m.start(entries, func() error { return place(ids) })
	if err != nil {
		return nil, err
	}
	for i, saved := range tab.Terminals {
		entries[i].restoreMark(saved)
	}
	return entries[max(0, slices.Index(ids, tab.ActiveTerminalID))], nil
}

func (m *Manager) entryFrom(saved record.Terminal, history []byte) *Entry {
	divider := "The programs above have ended"
	if len(saved.SecretEnv) > 0 {
		divider += "; not saved: " + strings.Join(saved.SecretEnv, ", ")
	}
	folder, hangs := nearestFolder(lookup.Mend(saved.Cwd), lookup.Patience)
	launch := facts.Launch{Folder: cmp.Or(folder, m.Environment.Home()), Variables: saved.Env}
	if hangs {
		divider += "; their folder does not answer"
		launch.HungFolder = saved.Cwd
	}
	entry := m.newEntry(saved.ID, launch, opening{
		size:    terminal.Size{Cols: saved.Cols, Rows: saved.Rows},
		history: history,
		divider: divider,
		saved:   saved,

		workspaceID: saved.WorkspaceID,
	})
	entry.notes = Notes{Name: saved.Name, Muted: saved.Muted}
	entry.facts.ParentID = saved.ParentID
	entry.resumable.Restore(saved.Conversation, saved.Command)
	return entry
}

func (e *Entry) restoreMark(saved record.Terminal) {
	if failure := saved.FailureOnReturn(); failure != "" {
		e.Monitor.Tell(tracker.CutOff{Reason: failure, Silent: true}, "restored as failed")
	} else if saved.Attention == api.AttentionFinished || saved.Attention == api.AttentionFailed {
		e.Monitor.SetAttention(saved.Attention)
	}
}

// Resume is resume.Offers.Resume, but first replaces a terminal that has ended with a new shell.
// Failed is told which of the two terminals it is about.
func (e *Entry) Resume(onlyIfSure bool, failed func(*Entry, error)) error {
	// A shell that has ended would most likely end again, so only the user asks for another.
	mayReplace := !onlyIfSure || !e.facts.Launch.IsShell
	if info := e.Info(); info.Exited && info.Resume != nil && mayReplace {
		successor, err := e.manager.replace(e)
		if err != nil {
			return err
		}
		return successor.Resume(onlyIfSure, failed)
	}
	return e.Offers.Resume(onlyIfSure, func(err error) { failed(e, err) })
}

// replace puts a new shell in the place of an ended terminal, with its history and its offer.
func (m *Manager) replace(ended *Entry) (*Entry, error) {
	saved := ended.record()
	saved.ID = NewID()
	successor := m.entryFrom(saved, ended.Terminal.SavedHistory())
	err := m.start([]*Entry{successor}, func() error {
		if err := ended.giveUpConversation(); err != nil {
			return err
		}
		return m.layout.Split(ended.tabID, ended.ID, successor.ID, api.DirectionRight)
	})
	if err != nil {
		return nil, err
	}
	m.passChildren(ended.ID, successor.ID)
	m.passSpots(ended.ID, successor.ID)
	if ended.Info().Parked == 0 { // its messages would go with it
		m.Discard(ended)
	}
	return successor, nil
}

// giveUpConversation succeeds once, so two requests at the same time get one successor.
func (e *Entry) giveUpConversation() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.facts.IsOpen || !e.resumable.WithdrawConversation() {
		return resume.NothingToResume(e.facts.Published.Title)
	}
	return nil
}
