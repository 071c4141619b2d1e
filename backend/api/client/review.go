package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"heed/backend/api"
)

// Diff compares a terminal's checkout with an earlier state of it.
func (c *Client) Diff(ctx context.Context, id string, since api.Since) (api.Diff, error) {
	return c.diff(ctx, id, url.Values{"since": {string(since)}})
}

// TurnDiff is what the turn that started at a time changed. A closed terminal needs its whole id.
func (c *Client) TurnDiff(ctx context.Context, id string, startedAt time.Time) (api.Diff, error) {
	return c.diff(ctx, id, url.Values{"turn": {startedAt.Format(time.RFC3339Nano)}})
}

func (c *Client) diff(ctx context.Context, id string, query url.Values) (api.Diff, error) {
	return fetch[api.Diff](ctx, c, http.MethodGet, "/api/terminals/"+segment(id)+"/diff?"+query.Encode(), nil)
}

// DiffFiles returns count of a diff's files from the index start on, each with its patch unless it is large.
func (c *Client) DiffFiles(ctx context.Context, diffID string, start, count int) ([]api.DiffFile, error) {
	return fetch[[]api.DiffFile](ctx, c, http.MethodGet, fmt.Sprintf("/api/diffs/%s/files?start=%d&count=%d", segment(diffID), start, count), nil)
}

// FileVersions returns the patch and both texts of one file of a diff.
func (c *Client) FileVersions(ctx context.Context, diffID string, index int) (api.FileVersions, error) {
	return fetch[api.FileVersions](ctx, c, http.MethodGet, fmt.Sprintf("/api/diffs/%s/files/%d", segment(diffID), index), nil)
}

// Patch returns a whole diff as `git apply` takes it.
func (c *Client) Patch(ctx context.Context, diffID string) ([]byte, error) {
	patch, err := fetch[api.Patch](ctx, c, http.MethodGet, "/api/diffs/"+segment(diffID)+"/patch", nil)
	return patch.Bytes, err
}

// SetViewed marks one file of a diff as viewed in a terminal, or takes the mark away.
func (c *Client) SetViewed(ctx context.Context, id, diffID string, index int, isViewed bool) error {
	method := http.MethodDelete
	if isViewed {
		method = http.MethodPut
	}
	return c.call(ctx, method, fmt.Sprintf("/api/terminals/%s/viewed/%s/%d", segment(id), segment(diffID), index), nil, nil)
}

// SetReviewed says that the user has reviewed a terminal's changes as far as the end of a diff.
func (c *Client) SetReviewed(ctx context.Context, id, diffID string) error {
	return c.call(ctx, http.MethodPost, "/api/terminals/"+segment(id)+"/reviewed", api.Reviewed{DiffID: diffID}, nil)
}
