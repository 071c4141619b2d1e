package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"heed/backend/api"
)

// Daemon describes the running daemon.
func (c *Client) Daemon(ctx context.Context) (api.DaemonInfo, error) {
	return fetch[api.DaemonInfo](ctx, c, http.MethodGet, "/api/daemon", nil)
}

// Stop ends every terminal and the daemon. It returns once a new daemon can start.
func (c *Client) Stop(ctx context.Context) error {
	stop := func() error { return c.call(ctx, http.MethodPost, "/api/daemon/stop", nil, nil) }
	err := stop()
	if _, isRefusal := errors.AsType[*Error](err); isRefusal && isCutOff(err) {
		return stop() // a daemon that was restarting has left this to the next
	}
	return err
}

// PageAccess returns the address and a token for a page.
func (c *Client) PageAccess(ctx context.Context, request api.PageAccessRequest) (api.PageAccess, error) {
	return fetch[api.PageAccess](ctx, c, http.MethodPost, "/api/page-access", request)
}

// Raise brings the open window to the front.
func (c *Client) Raise(ctx context.Context) error {
	return c.call(ctx, http.MethodPost, "/api/raise", nil, nil)
}

// Problems lists the faults that the user should hear of.
func (c *Client) Problems(ctx context.Context) ([]api.Problem, error) {
	return fetch[[]api.Problem](ctx, c, http.MethodGet, "/api/problems", nil)
}

// Settings returns the settings in force.
func (c *Client) Settings(ctx context.Context) (api.Settings, error) {
	return fetch[api.Settings](ctx, c, http.MethodGet, "/api/settings", nil)
}

// ChangeSettings sets the settings that patch names.
func (c *Client) ChangeSettings(ctx context.Context, patch map[string]any) (api.Settings, error) {
	return fetch[api.Settings](ctx, c, http.MethodPatch, "/api/settings", patch)
}

// Hooks tells how each agent's hooks stand.
func (c *Client) Hooks(ctx context.Context) ([]api.HookStatus, error) {
	return fetch[[]api.HookStatus](ctx, c, http.MethodGet, "/api/hooks", nil)
}

// SyncHooks installs or removes hooks as the settings say.
func (c *Client) SyncHooks(ctx context.Context) ([]api.HookStatus, error) {
	return fetch[[]api.HookStatus](ctx, c, http.MethodPost, "/api/hooks/sync", nil)
}

// SyncSkill installs or removes the skill as the settings say.
func (c *Client) SyncSkill(ctx context.Context) ([]api.HookStatus, error) {
	return fetch[[]api.HookStatus](ctx, c, http.MethodPost, "/api/skill/sync", nil)
}

// Doctor checks the set-up, and that the daemon has the given version.
func (c *Client) Doctor(ctx context.Context, version string) ([]api.Check, error) {
	return fetch[[]api.Check](ctx, c, http.MethodPost, "/api/doctor?version="+url.QueryEscape(version), nil)
}

// QuietDoctor is Doctor for a user on another machine. It rings and shows nothing.
func (c *Client) QuietDoctor(ctx context.Context, version string) ([]api.Check, error) {
	return fetch[[]api.Check](ctx, c, http.MethodPost, "/api/doctor/quiet?version="+url.QueryEscape(version), nil)
}
