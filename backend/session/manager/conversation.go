package manager

import (
	"math"

	"heed/backend/api"
	"heed/backend/session/record"
)

// Conversation records what it takes to resume the terminal's conversation in another tab, without secrets.
// The record's Conversation is nil if there is none.
func (e *Entry) Conversation() record.Terminal {
	saved := e.recordWithoutSecrets()
	return record.Terminal{Name: saved.Name, Env: saved.Env, SecretEnv: saved.SecretEnv, Conversation: saved.Conversation}
}

// OpenConversation opens a tab whose shell offers a conversation that Entry.Conversation recorded.
func (m *Manager) OpenConversation(saved record.Terminal, workspaceID string) (*Entry, error) {
	saved.ID, saved.Cwd = NewID(), saved.Conversation.Cwd
	saved.Cols, saved.Rows = defaultCols, defaultRows
	tab := api.Tab{ID: NewID(), WorkspaceID: workspaceID, Root: api.Pane{TerminalID: saved.ID}}
	return m.Restore(record.Tab{Tab: tab, Terminals: []record.Terminal{saved}}, math.MaxInt, func(string) []byte { return nil }, nil)
}
