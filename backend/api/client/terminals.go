package client

import (
	"context"
	"net/http"
	"strconv"

	"heed/backend/api"
)

func terminalPath(id, rest string) string { return "/api/terminals/" + segment(id) + rest }

// Terminals lists the terminals in tab order.
func (c *Client) Terminals(ctx context.Context) ([]api.Terminal, error) {
	return fetch[[]api.Terminal](ctx, c, http.MethodGet, "/api/terminals", nil)
}

// Terminal finds a terminal by its id, a unique prefix of it, or its name.
func (c *Client) Terminal(ctx context.Context, id string) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodGet, terminalPath(id, ""), nil)
}

// Ended finds, by its id or name, a terminal that closed because its program was done.
func (c *Client) Ended(ctx context.Context, id string) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodGet, "/api/ended/"+segment(id), nil)
}

// NewTerminal opens a terminal.
func (c *Client) NewTerminal(ctx context.Context, request api.NewTerminal) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodPost, "/api/terminals", request)
}

// ChangeTerminal renames, mutes or marks a terminal.
func (c *Client) ChangeTerminal(ctx context.Context, id string, change api.TerminalChange) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodPatch, terminalPath(id, ""), change)
}

// CloseTerminal ends a terminal and its programs.
func (c *Client) CloseTerminal(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(id, ""), nil, nil)
}

// Type sends raw keys.
func (c *Client) Type(ctx context.Context, id, keys string) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/input"), []byte(keys), nil)
}

// Text returns the last lines of history and screen, or the screen alone when lines is 0.
func (c *Client) Text(ctx context.Context, id string, lines int) ([]string, error) {
	text, err := fetch[api.Text](ctx, c, http.MethodGet, terminalPath(id, "/text?lines="+strconv.Itoa(lines)), nil)
	return text.Lines, err
}

// Explain returns a terminal's status with the signals behind it.
func (c *Client) Explain(ctx context.Context, id string) (api.Explanation, error) {
	return fetch[api.Explanation](ctx, c, http.MethodGet, terminalPath(id, "/explain"), nil)
}

// Focus shows a terminal in the window.
func (c *Client) Focus(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/focus"), nil, nil)
}

// ResumeIfSure is Resume for when nobody has looked at the offer. One in doubt is refused.
func (c *Client) ResumeIfSure(ctx context.Context, id string, request api.ResumeIfSure) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/resume-if-sure"), request, nil)
}

// Resume takes up the conversation that a terminal offers. A line in doubt is only put at the prompt.
func (c *Client) Resume(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/resume"), nil, nil)
}

// DeclineResume drops a terminal's offer to resume.
func (c *Client) DeclineResume(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(id, "/resume"), nil, nil)
}

// Rerun runs the command line that a terminal offers.
func (c *Client) Rerun(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/rerun"), nil, nil)
}

// DeclineRerun drops a terminal's offer of a command line.
func (c *Client) DeclineRerun(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(id, "/rerun"), nil, nil)
}

// Files returns those of paths that are files, as seen from a terminal's folder.
func (c *Client) Files(ctx context.Context, id string, paths []string) ([]string, error) {
	list, err := fetch[api.FileList](ctx, c, http.MethodPost, terminalPath(id, "/files"), api.FileList{Paths: paths})
	return list.Paths, err
}

// Edit opens a file in the user's editor.
func (c *Client) Edit(ctx context.Context, id string, location api.FileLocation) error {
	return c.call(ctx, http.MethodPost, terminalPath(id, "/edit"), location, nil)
}

// Layout returns the tabs and their panes.
func (c *Client) Layout(ctx context.Context) (api.Layout, error) {
	return fetch[api.Layout](ctx, c, http.MethodGet, "/api/layout", nil)
}

// ChangeTab moves, selects or rearranges a tab.
func (c *Client) ChangeTab(ctx context.Context, id string, change api.TabChange) error {
	return c.call(ctx, http.MethodPatch, "/api/tabs/"+segment(id), change, nil)
}

// MovePanes moves running terminals between tabs, and returns the tab that they are then in.
func (c *Client) MovePanes(ctx context.Context, move api.PaneMove) (api.Tab, error) {
	return fetch[api.Tab](ctx, c, http.MethodPost, "/api/panes/move", move)
}

// CloseTab closes every pane of a tab.
func (c *Client) CloseTab(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, "/api/tabs/"+segment(id), nil, nil)
}

// ReopenTab brings back the tab or pane that was closed last, and returns its active terminal.
func (c *Client) ReopenTab(ctx context.Context) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodPost, "/api/tabs/reopen", nil)
}
