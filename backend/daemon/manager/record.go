package manager

import (
	"cmp"
	"slices"

	"heed/backend/api"
	"heed/backend/layout"
	"heed/backend/refusal"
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
}

// Records describes every tab, in order.
func (m *Manager) Records() []TabRecord {
	m.mu.Lock()
	tabs := m.layout.Tabs()
	entries := make([][]*Entry, len(tabs))
	for i, tab := range tabs {
		entries[i] = m.entriesOf(tab)
	}
	m.mu.Unlock()
	records := make([]TabRecord, len(tabs))
	for i, tab := range tabs {
		records[i] = recordOf(tab, entries[i])
	}
	return records
}

func recordOf(tab api.Tab, entries []*Entry) TabRecord {
	record := TabRecord{Tab: tab}
	for _, entry := range entries {
		view := entry.View()
		record.Terminals = append(record.Terminals, TerminalRecord{
			ID: view.ID, Name: view.Name, Cwd: view.Cwd, Cols: view.Cols, Rows: view.Rows, Env: entry.launch.env,
			Muted: view.Muted, Attention: view.Attention, Conversation: entry.conversation(),
		})
	}
	return record
}

// withNewIDs keeps a reopened tab apart from the closed one, whose programs may still be ending.
func (r TabRecord) withNewIDs(history map[string][]byte) (TabRecord, map[string][]byte) {
	ids, moved := map[string]string{}, map[string][]byte{}
	r.Terminals = slices.Clone(r.Terminals)
	for i, old := range r.Terminals {
		id := NewID()
		ids[old.ID], moved[id] = id, history[old.ID]
		r.Terminals[i].ID, r.Terminals[i].Attention = id, api.AttentionNone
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
			return nil, refusal.Invalid("%q cannot be a terminal's id", saved.ID)
		}
		entry := m.newEntry(saved.ID, launch{
			folder: cmp.Or(nearestFolder(saved.Cwd), m.Environment.Home()), env: saved.Env,
			size: terminal.Size{Cols: saved.Cols, Rows: saved.Rows}, history: history(saved.ID),
		})
		entry.notes = Notes{Name: saved.Name, Muted: saved.Muted}
		entry.resumable.propose(saved.Conversation)
		entries, ids = append(entries, entry), append(ids, saved.ID)
	}
	err := m.start(entries, func() error { return m.layout.InsertChecked(record.Tab, index, ids) })
	if err != nil {
		return nil, err
	}
	for i, saved := range record.Terminals {
		if slices.Contains([]api.Attention{api.AttentionFinished, api.AttentionNeedsInput, api.AttentionFailed}, saved.Attention) {
			entries[i].Monitor.SetAttention(saved.Attention)
		}
	}
	return entries[max(0, slices.Index(ids, record.ActiveTerminalID))], nil
}
