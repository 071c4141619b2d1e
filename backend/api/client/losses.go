package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"heed/backend/api"
)

// DaemonLosses tells what stopping the daemon would end.
func (c *Client) DaemonLosses(ctx context.Context) (api.Account, error) {
	return fetch[api.Account](ctx, c, http.MethodGet, "/api/daemon/losses", nil)
}

// TerminalLosses tells what closing a terminal would end or drop.
func (c *Client) TerminalLosses(ctx context.Context, id string) (api.Account, error) {
	return fetch[api.Account](ctx, c, http.MethodGet, terminalPath(id, "/losses"), nil)
}

// CloseConfirmedTerminal closes a terminal only if its losses are still those that token stands for.
func (c *Client) CloseConfirmedTerminal(ctx context.Context, id, token string) error {
	return c.call(ctx, http.MethodDelete, terminalPath(id, confirmed(token)), nil, nil)
}

// IsChanged reports whether an action was refused because its account is no longer the confirmed one.
func IsChanged(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Status == http.StatusPreconditionFailed
}

// confirmed is the query that ties an action to an account.
func confirmed(token string) string { return "?confirmed=" + url.QueryEscape(token) }
