package api

// Direction is where a split puts its second pane.
type Direction string

// The directions.
const (
	DirectionRight Direction = "right"
	DirectionDown  Direction = "down"
)

// Pane is one terminal, or a split into two panes.
type Pane struct {
	TerminalID string    `json:"terminalId,omitempty"`
	Split      Direction `json:"split,omitempty"`
	// Ratio is the share of the room that First takes.
	Ratio  float64 `json:"ratio,omitempty"`
	First  *Pane   `json:"first,omitempty"`
	Second *Pane   `json:"second,omitempty"`
}

// Tab is a tree of panes. It takes its title from its active terminal.
type Tab struct {
	ID               string `json:"id"`
	WorkspaceID      string `json:"workspaceId"`
	Root             Pane   `json:"root"`
	ActiveTerminalID string `json:"activeTerminalId"`
	// Zoomed shows the active pane alone.
	Zoomed bool `json:"zoomed"`
}

// Layout is every tab, in order.
type Layout struct {
	Tabs []Tab `json:"tabs"`
	// SelectedTabID is the tab that a window shows when it opens.
	SelectedTabID string `json:"selectedTabId"`
	// Reopenable counts the closed tabs that can be opened again.
	Reopenable int `json:"reopenable"`
}

// TabChange changes the fields that it holds.
type TabChange struct {
	// Index is the tab's new place among all tabs.
	Index *int `json:"index,omitempty"`
	// WorkspaceID moves the tab; empty takes it out of every workspace.
	WorkspaceID *string `json:"workspaceId,omitempty"`
	// Root rearranges or resizes the panes. It must hold the same terminals.
	Root             *Pane   `json:"root,omitempty"`
	ActiveTerminalID *string `json:"activeTerminalId,omitempty"`
	Zoomed           *bool   `json:"zoomed,omitempty"`
	Selected         bool    `json:"selected,omitempty"`
}
