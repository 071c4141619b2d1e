package client

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
)

func hostPath(name, rest string) string { return "/api/hosts/" + segment(name) + rest }

// OnHost returns a client whose requests this daemon carries to a host's.
func (c *Client) OnHost(name string) *Client {
	return &Client{socket: c.socket, http: c.http, prefix: hostPath(name, "")}
}

// Hosts lists the hosts, in the order in which they were added.
func (c *Client) Hosts(ctx context.Context) ([]api.Host, error) {
	return fetch[[]api.Host](ctx, c, http.MethodGet, "/api/hosts", nil)
}

// HostTerminals lists a host's terminals as they were last heard of, without asking the host.
func (c *Client) HostTerminals(ctx context.Context, name string) ([]api.Terminal, error) {
	return fetch[[]api.Terminal](ctx, c, http.MethodGet, hostPath(name, "/terminals"), nil)
}

// RemoveHost forgets a host. Its terminals run on.
func (c *Client) RemoveHost(ctx context.Context, name string) error {
	return c.call(ctx, http.MethodDelete, hostPath(name, ""), nil, nil)
}

// UninstallHost ends a host's terminals and its daemon, and removes heed with its hooks and skill from it.
func (c *Client) UninstallHost(ctx context.Context, name string) error {
	return c.call(ctx, http.MethodDelete, hostPath(name, "/program"), nil, nil)
}

// OpenVerb opens the stream of one `heed --host` command, on a client from OnHost. Merged joins its standard error to its output.
func (c *Client) OpenVerb(ctx context.Context, isMerged bool) (*websocket.Conn, error) {
	if isMerged {
		return c.dial(ctx, "/link/verb?merged=1")
	}
	return c.dial(ctx, "/link/verb")
}

// SSHHosts lists the names in the user's ~/.ssh/config.
func (c *Client) SSHHosts(ctx context.Context) ([]string, error) {
	return fetch[[]string](ctx, c, http.MethodGet, "/api/ssh-hosts", nil)
}

// SetUpHost adds, connects or updates a host, and returns the last step's note.
// Take gets each step before that one. Its answer is sent if the step asks for one, and its error cancels.
func (c *Client) SetUpHost(ctx context.Context, setup api.HostSetup, take func(api.SetupStep) (api.SetupAnswer, error)) (note string, err error) {
	conn, err := c.dial(ctx, "/api/host-setup")
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.CloseNow() }()
	if err := wsjson.Write(ctx, conn, setup); err != nil {
		return "", streamEnd(ctx, err)
	}
	for {
		var step api.SetupStep
		if err := wsjson.Read(ctx, conn, &step); err != nil {
			return "", streamEnd(ctx, err)
		}
		switch step.Kind {
		case api.StepDone:
			return step.Text, nil
		case api.StepFailed:
			return "", errors.New(step.Text)
		default:
		}
		answer, err := take(step)
		if err != nil {
			return "", err
		}
		if step.Kind.Asks() {
			_ = wsjson.Write(ctx, conn, answer) // the next read tells how it ended
		}
	}
}
