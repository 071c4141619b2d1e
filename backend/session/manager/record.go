package manager

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/invocation"
	"heed/backend/session/layout"
	"heed/backend/status/tracker"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/secret"
	"heed/backend/terminal"
)

// TabRecord is what it takes to open a tab again. It is part of a stored format.
type TabRecord struct {
	api.Tab

	Terminals []TerminalRecord `json:"terminals"`
}

// TerminalRecord is what outlives a terminal's programs.
type TerminalRecord struct {
	ID        string            `json:"id"`
	Name      string            `json:"name,omitempty"`
	Cwd       string            `json:"cwd"`
	Cols      int               `json:"cols"`
	Rows      int               `json:"rows"`
	Env       map[string]string `json:"env,omitempty"`
	Muted     bool              `json:"muted,omitempty"`
	Attention api.Attention     `json:"attention,omitempty"`
	// Conversation is the agent's that ran here, or the one that still waits to be resumed.
	Conversation *Conversation `json:"conversation,omitempty"`
	// Command is the line that was running, or the one that is still on offer.
	Command *Command `json:"command,omitempty"`
	// Failure is the reason for the failed mark that the terminal comes back with.
	Failure string `json:"failure,omitempty"`
	// SecretEnv names the variables that Env leaves out.
	SecretEnv []string `json:"secretEnv,omitempty"`
}

// Records describes every tab, in order, for storing: it leaves secrets out.
func (m *Manager) Records() []TabRecord {
	m.mu.Lock()
	tabs, savesHistory := m.layout.Tabs(), m.settings.SaveScrollback
	entries := make([][]*Entry, len(tabs))
	for i, tab := range tabs {
		entries[i] = m.entriesOf(tab)
	}
	m.mu.Unlock()
	records := make([]TabRecord, len(tabs))
	for i, tab := range tabs {
		records[i] = recordOf(tab, entries[i])
		for j := range records[i].Terminals {
			saved := &records[i].Terminals[j]
			if saved.hideSecrets(); !savesHistory {
				saved.Command = nil
			}
		}
	}
	return records
}

func recordOf(tab api.Tab, entries []*Entry) TabRecord {
	record := TabRecord{Tab: tab}
	for _, entry := range entries {
		record.Terminals = append(record.Terminals, entry.record())
	}
	return record
}

func (e *Entry) record() TerminalRecord {
	view := e.Info()
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	conversation := e.conversation()
	if reason := cutOffReason(view); conversation != nil && reason != "" && view.Agent != "" {
		cutOff := *conversation
		cutOff.CutOff = reason
		conversation = &cutOff
	}
	record := TerminalRecord{
		ID: view.ID, Name: view.Name, Cwd: view.Cwd, Cols: view.Cols, Rows: view.Rows, Env: e.launch.env,
		Muted: view.Muted, Attention: view.Attention, Conversation: conversation, Command: e.command(), Failure: failureOf(view),
	}
	if e.hasFailedToStart() { // that mark is this shell's, and says nothing of the next
		record.Attention, record.Failure = e.launch.attention, e.launch.failure
	}
	return record
}

// failureOf says why a terminal should be marked as failed if its programs end now, or "".
func failureOf(view api.Terminal) string {
	if view.Attention == api.AttentionFailed {
		return view.Detail
	}
	return cutOffReason(view)
}

// cutOffReason describes the turn or the request that would be cut off if a terminal's programs ended now, or is "".
func cutOffReason(view api.Terminal) string {
	who := cmp.Or(view.AgentName, view.Program)
	switch {
	case view.Source == api.SourceGuess && view.Agent == "":
		return ""
	case view.State == api.StateWorking:
		return who + " was cut off in the middle of a turn when Heed stopped"
	case view.State == api.StateBlocked:
		return who + cutOffRequest
	}
	return ""
}

const cutOffRequest = " was waiting for an answer when Heed stopped"

// hideSecrets replaces what it changes, since the record shares that with a live terminal.
func (r *TerminalRecord) hideSecrets() {
	r.Env, r.Failure = maps.Clone(r.Env), secret.Hide(r.Failure, nil)
	environ := loginenv.With(nil, r.Env)
	for _, name := range slices.Sorted(maps.Keys(r.Env)) {
		if secret.Holds(name, r.Env[name]) {
			delete(r.Env, name)
			r.SecretEnv = append(r.SecretEnv, name)
		}
	}
	if r.Command != nil {
		hidden := *r.Command
		if hidden.Line = secret.Hide(hidden.Line, environ); hidden.Line != r.Command.Line {
			hidden.Doubt = invocation.HiddenSecret
		} else if len(r.SecretEnv) > 0 {
			hidden.Doubt = r.SecretEnv[0] + " was set, and its value was not saved"
		}
		r.Command = &hidden
	}
	if r.Conversation != nil && r.Conversation.Start == nil {
		hidden := *r.Conversation
		hidden.Argv, _ = shellquote.Split(secret.Hide(shellquote.Join(hidden.Argv...), environ))
		r.Conversation = &hidden
	}
}

// withNewIDs keeps a reopened tab apart from the closed one, whose programs may still be ending.
func (r TabRecord) withNewIDs(history map[string][]byte) (TabRecord, map[string][]byte) {
	ids, moved := map[string]string{}, map[string][]byte{}
	r.Terminals = slices.Clone(r.Terminals)
	for i, old := range r.Terminals {
		id := NewID()
		ids[old.ID], moved[id] = id, history[old.ID]
		r.Terminals[i].ID, r.Terminals[i].Attention, r.Terminals[i].Failure = id, api.AttentionNone, ""
	}
	r.ID, r.ActiveTerminalID = NewID(), ids[r.ActiveTerminalID]
	r.Root = *layout.Rewrite(r.Root, func(leaf api.Pane) *api.Pane { return &api.Pane{TerminalID: ids[leaf.TerminalID]} })
	return r, moved
}

// Restore opens a recorded tab at index, with new shells, and returns its active terminal.
func (m *Manager) Restore(record TabRecord, index int, history func(terminalID string) []byte) (*Entry, error) {
	var entries []*Entry
	var ids []string
	for _, saved := range record.Terminals {
		if !IsID(saved.ID) || m.ByID(saved.ID) != nil {
			return nil, apierr.Invalid("%q cannot be a terminal's id", saved.ID)
		}
		entries, ids = append(entries, m.entryFrom(saved, history(saved.ID))), append(ids, saved.ID)
	}
	err := m.start(entries, func() error { return m.layout.InsertChecked(record.Tab, index, ids) })
	if err != nil {
		return nil, err
	}
	for i, saved := range record.Terminals {
		entries[i].restoreMark(saved)
	}
	return entries[max(0, slices.Index(ids, record.ActiveTerminalID))], nil
}

func (m *Manager) entryFrom(saved TerminalRecord, history []byte) *Entry {
	divider := "The programs above have ended"
	if len(saved.SecretEnv) > 0 {
		divider += "; not saved: " + strings.Join(saved.SecretEnv, ", ")
	}
	entry := m.newEntry(saved.ID, launch{
		folder: cmp.Or(nearestFolder(saved.Cwd), m.Environment.Home()), env: saved.Env,
		size: terminal.Size{Cols: saved.Cols, Rows: saved.Rows}, history: history, divider: divider,
		attention: saved.Attention, failure: saved.Failure,
	})
	entry.notes = Notes{Name: saved.Name, Muted: saved.Muted}
	entry.propose(saved.Conversation)
	if saved.Command != nil {
		entry.rerun = *saved.Command
	}
	return entry
}

// offeredLines are those that a terminal which is starting has on offer.
func (e *Entry) offeredLines() string {
	lines := e.rerun.Line
	if conversation := e.offer.conversation; conversation != nil && conversation.Start != nil {
		lines += " " + conversation.Start.Line
	}
	return secret.Hide(lines, nil)
}

// restoreMark brings back no request, since nothing is left that could take its answer.
func (e *Entry) restoreMark(saved TerminalRecord) {
	if saved.Attention == api.AttentionNeedsInput {
		saved.Failure = cmp.Or(saved.Failure, "The program"+cutOffRequest)
	}
	switch {
	case saved.Failure != "":
		e.Monitor.Tell(tracker.CutOff{Reason: saved.Failure, Silent: true}, "restored as failed")
	case saved.Attention == api.AttentionFinished || saved.Attention == api.AttentionFailed:
		e.Monitor.SetAttention(saved.Attention)
	}
}
