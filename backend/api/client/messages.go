package client

import (
	"context"
	"net/http"
	"net/url"

	"heed/backend/api"
)

func messagePath(id, rest string) string { return "/api/messages/" + segment(id) + rest }

// Send gives a terminal's agent a message, which is typed now or parked.
func (c *Client) Send(ctx context.Context, terminalID string, message api.NewMessage) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodPost, terminalPath(terminalID, "/messages"), message)
}

// Continue parks the message that tells an agent to go on once its usage limit has reset, unless one is parked.
func (c *Client) Continue(ctx context.Context, terminalID string, request api.ContinueAtReset) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodPut, terminalPath(terminalID, "/continue"), request)
}

// CancelContinuing withdraws that message.
func (c *Client) CancelContinuing(ctx context.Context, terminalID string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(terminalID, "/continue"), nil, nil)
}

// Messages lists a terminal's recent messages and then its parked ones, oldest first.
func (c *Client) Messages(ctx context.Context, terminalID string) ([]api.Message, error) {
	return fetch[[]api.Message](ctx, c, http.MethodGet, terminalPath(terminalID, "/messages"), nil)
}

// Message returns one message with its reply, and with its whole text while it is parked.
func (c *Client) Message(ctx context.Context, id string) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodGet, messagePath(id, ""), nil)
}

// AwaitMessage returns once a message's turn has ended or needs input, the message has failed,
// or it is held because its agent has gone or it waits for the user. It waits on through restarts and crashes of the daemon.
func (c *Client) AwaitMessage(ctx context.Context, id string) (api.Message, error) {
	return c.AwaitMessageFor(ctx, id, "")
}

// AwaitMessageFor is AwaitMessage for an agent's tool that knows its conversation, as in api.NewMessage.
func (c *Client) AwaitMessageFor(ctx context.Context, id, conversation string) (message api.Message, err error) {
	path := messagePath(id, "/result?conversation="+url.QueryEscape(conversation))
	err = persist(ctx, func() error { return c.call(ctx, http.MethodGet, path, nil, &message) })
	return message, err
}

// HoldAnswers keeps the terminals' finished turns from calling the user until ctx ends. It returns at once unless an agent runs it.
func (c *Client) HoldAnswers(ctx context.Context, wait api.Wait) error {
	return persist(ctx, func() error { return c.call(ctx, http.MethodPost, "/api/waits", wait, nil) })
}

// ConsumeAnswer says that a finished turn has been read. If an agent says so, the turn does not call the user.
func (c *Client) ConsumeAnswer(ctx context.Context, terminalID string, answer api.Answer) error {
	return repeat(ctx, func() error { return c.call(ctx, http.MethodPost, terminalPath(terminalID, "/consume"), answer, nil) })
}

// EditMessage replaces the text of a parked message.
func (c *Client) EditMessage(ctx context.Context, id string, message api.NewMessage) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodPatch, messagePath(id, ""), message)
}

// CancelMessage withdraws a parked message.
func (c *Client) CancelMessage(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, messagePath(id, ""), nil, nil)
}

// HoldMessage keeps a parked message back until it is edited or released.
func (c *Client) HoldMessage(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPut, messagePath(id, "/hold"), nil, nil)
}

// ReleaseMessage lets a message go that waits for the user.
func (c *Client) ReleaseMessage(ctx context.Context, id string) (api.Message, error) {
	return fetch[api.Message](ctx, c, http.MethodPost, messagePath(id, "/release"), nil)
}

// DismissMessage takes a failed message off the window's list.
func (c *Client) DismissMessage(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, messagePath(id, "/dismiss"), nil, nil)
}
