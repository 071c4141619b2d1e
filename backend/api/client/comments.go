package client

import (
	"context"
	"net/http"

	"heed/backend/api"
)

// Comments lists a terminal's review comments that have not been sent, oldest first.
func (c *Client) Comments(ctx context.Context, terminalID string) ([]api.Comment, error) {
	return fetch[[]api.Comment](ctx, c, http.MethodGet, terminalPath(terminalID, "/comments"), nil)
}

// PutComment adds a comment, or replaces the one with its id.
func (c *Client) PutComment(ctx context.Context, terminalID string, comment api.Comment) error {
	return c.call(ctx, http.MethodPut, terminalPath(terminalID, "/comments/"+segment(comment.ID)), comment, nil)
}

// DeleteComment deletes a comment, if it is there.
func (c *Client) DeleteComment(ctx context.Context, terminalID, commentID string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(terminalID, "/comments/"+segment(commentID)), nil, nil)
}

// SendComments gives a terminal's agent all its comments as one message.
func (c *Client) SendComments(ctx context.Context, terminalID string) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodPost, terminalPath(terminalID, "/comments/send"), nil)
}
