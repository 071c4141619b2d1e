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

// Edge is a side of a pane.
type Edge string

// The edges.
const (
	EdgeLeft  Edge = "left"
	EdgeRight Edge = "right"
	EdgeUp    Edge = "up"
	EdgeDown  Edge = "down"
)

// PaneMove moves running terminals between tabs. Each keeps its program, name, mark and workspace.
type PaneMove struct {
	// TerminalID is the one pane to move, or else TabID the tab whose panes all move, with their splits.
	TerminalID string `json:"terminalId,omitempty"`
	TabID      string `json:"tabId,omitempty"`
	// Beside is the terminal that gives up half of its pane, on Side. Without it, the pane becomes a tab.
	Beside string `json:"beside,omitempty"`
	Side   Edge   `json:"side,omitempty"`
	// Index is the new tab's place among all tabs. By default it follows the tab that the pane has left.
	Index *int `json:"index,omitempty"`
}
