package client

import (
	"context"
	"net/http"

	"heed/backend/api"
)

// NewTask opens a tab, here or in a new worktree, whose agent gets a first prompt.
func (c *Client) NewTask(ctx context.Context, request api.NewTask) (api.Task, error) {
	return fetch[api.Task](ctx, c, http.MethodPost, "/api/tasks", request)
}

// Branches lists the branches and tags of a workspace's repository.
func (c *Client) Branches(ctx context.Context, workspace string) (api.Branches, error) {
	return fetch[api.Branches](ctx, c, http.MethodGet, workspacePath(workspace, "/branches"), nil)
}
