package manager

import (
	"strings"

	"heed/backend/api"
)

// Edit applies what the user asks of a terminal: a name, muting, or "mark as unread".
func (e *Entry) Edit(change api.TerminalChange) error {
	if change.Name != nil {
		name := strings.TrimSpace(*change.Name)
		if err := CheckName(name); err != nil {
			return err
		}
		e.Annotate(func(notes *Notes) { notes.Name = name })
	}
	if change.Muted != nil {
		e.Annotate(func(notes *Notes) { notes.Muted = *change.Muted })
	}
	if change.Unread != nil {
		e.Monitor.SetAttention(attentionFor(e.Info(), *change.Unread))
	}
	return nil
}

// attentionFor picks the attention that "mark as unread" gives back to a terminal.
// A turn that is under way gets none, since every kind of attention says that the work has stopped.
func attentionFor(terminal api.Terminal, unread bool) api.Attention {
	switch {
	case !unread:
		return api.AttentionNone
	case terminal.Attention != api.AttentionNone:
		return terminal.Attention
	case terminal.State == api.StateWorking:
		return api.AttentionNone
	case terminal.State == api.StateBlocked:
		return api.AttentionNeedsInput
	case terminal.Outcome == api.OutcomeFailed:
		return api.AttentionFailed
	default:
		return api.AttentionFinished
	}
}

// Show selects a terminal's pane, in an open window or in the next one.
func (m *Manager) Show(entry *Entry) error {
	if err := m.ChangeTab(entry.Info().TabID, api.TabChange{ActiveTerminalID: &entry.ID, Selected: true}); err != nil {
		return err
	}
	m.Publish(api.Event{Type: api.EventSelect, TerminalID: entry.ID})
	return nil
}
