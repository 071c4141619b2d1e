package client

import (
	"context"
	"net/http"

	"heed/backend/api"
)

// PlanMerge tells what merging a worktree would do. The worktree may also be one of a workspace's OtherWorktrees.
func (c *Client) PlanMerge(ctx context.Context, worktree string) (api.MergePlan, error) {
	return fetch[api.MergePlan](ctx, c, http.MethodGet, workspacePath(worktree, "/merge"), nil)
}

// Merge merges a worktree if the request's token still stands for what that takes. See IsChanged.
// A conflict or a failing hook is no error, but the result's Failure.
func (c *Client) Merge(ctx context.Context, worktree string, request api.NewMerge) (api.MergeResult, error) {
	return fetch[api.MergeResult](ctx, c, http.MethodPost, workspacePath(worktree, "/merge"), request)
}

// CancelMerge stops a merge that is under way. The call of Merge then tells how it ended.
func (c *Client) CancelMerge(ctx context.Context, worktree string) error {
	return c.call(ctx, http.MethodDelete, workspacePath(worktree, "/merge"), nil, nil)
}

// OpenWorktree makes a workspace of one of a workspace's OtherWorktrees.
func (c *Client) OpenWorktree(ctx context.Context, worktree string) (api.Workspace, error) {
	return fetch[api.Workspace](ctx, c, http.MethodPost, workspacePath(worktree, "/open"), nil)
}
