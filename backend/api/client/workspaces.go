package client

import (
	"context"
	"net/http"

	"heed/backend/api"
)

func workspacePath(workspace, rest string) string {
	return "/api/workspaces/" + segment(workspace) + rest
}

// Workspaces lists the workspaces.
func (c *Client) Workspaces(ctx context.Context) ([]api.Workspace, error) {
	return fetch[[]api.Workspace](ctx, c, http.MethodGet, "/api/workspaces", nil)
}

// NewWorkspace adds a workspace.
func (c *Client) NewWorkspace(ctx context.Context, request api.NewWorkspace) (api.Workspace, error) {
	return fetch[api.Workspace](ctx, c, http.MethodPost, "/api/workspaces", request)
}

// Workspace finds a workspace by its id, its name or a unique prefix of its id.
func (c *Client) Workspace(ctx context.Context, workspace string) (api.Workspace, error) {
	return fetch[api.Workspace](ctx, c, http.MethodGet, workspacePath(workspace, ""), nil)
}

// ChangeWorkspace renames a workspace or sets its set-up command.
func (c *Client) ChangeWorkspace(ctx context.Context, workspace string, change api.WorkspaceChange) (api.Workspace, error) {
	return fetch[api.Workspace](ctx, c, http.MethodPatch, workspacePath(workspace, ""), change)
}

// RemoveWorkspace forgets a workspace. Its tabs and files stay.
func (c *Client) RemoveWorkspace(ctx context.Context, workspace string) error {
	return c.call(ctx, http.MethodDelete, workspacePath(workspace, ""), nil, nil)
}

// NewWorktree makes a branch, a worktree with its own workspace, and a terminal in it.
func (c *Client) NewWorktree(ctx context.Context, workspace string, request api.NewWorktree) (api.Worktree, error) {
	return fetch[api.Worktree](ctx, c, http.MethodPost, workspacePath(workspace, "/worktrees"), request)
}

// UnsavedWork tells what removing a worktree would put at risk.
func (c *Client) UnsavedWork(ctx context.Context, workspace string) (api.UnsavedWork, error) {
	return fetch[api.UnsavedWork](ctx, c, http.MethodGet, workspacePath(workspace, "/unsaved"), nil)
}

// RemoveWorktree closes a worktree's tabs and deletes it. With unsaved work or running programs it needs force.
func (c *Client) RemoveWorktree(ctx context.Context, workspace string, force bool) error {
	rest := "/worktree"
	if force {
		rest += "?force=1"
	}
	return c.call(ctx, http.MethodDelete, workspacePath(workspace, rest), nil, nil)
}

// WorktreeLosses tells all that removing a worktree would end or delete.
func (c *Client) WorktreeLosses(ctx context.Context, workspace string) (api.Account, error) {
	return fetch[api.Account](ctx, c, http.MethodGet, workspacePath(workspace, "/losses"), nil)
}

// RemoveConfirmedWorktree removes a worktree if token still stands for what that loses. See IsChanged.
func (c *Client) RemoveConfirmedWorktree(ctx context.Context, workspace, token string) error {
	return c.call(ctx, http.MethodDelete, workspacePath(workspace, "/worktree"+confirmed(token)), nil, nil)
}

// Launchers lists the installed agents and the saved commands.
func (c *Client) Launchers(ctx context.Context) ([]api.Launcher, error) {
	return fetch[[]api.Launcher](ctx, c, http.MethodGet, "/api/launchers", nil)
}

// Glances returns each terminal's branch, last lines and timeline, in tab order.
func (c *Client) Glances(ctx context.Context) ([]api.Glance, error) {
	return fetch[[]api.Glance](ctx, c, http.MethodGet, "/api/glances", nil)
}

// TestTitle asks the configured provider for the title of a sample message.
func (c *Client) TestTitle(ctx context.Context) (api.Check, error) {
	return fetch[api.Check](ctx, c, http.MethodPost, "/api/titles/test", nil)
}
