// Package client is the typed client of the daemon's API, over its unix socket.
// It knows routes and wire types, and nothing of how the daemon works.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"heed/backend/api"
)

// baseURL only fills the Host header: every request goes to the socket.
const baseURL = "http://heed"

// ErrNotRunning means that no daemon listens on the socket.
var ErrNotRunning = errors.New("the Heed daemon is not running")

// Error is the daemon's refusal of a request.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Client talks to one daemon, and to those that take over from it. It is safe for concurrent use.
// A request that only reads is made again if a restart or a crash cuts it off. No other is ever sent twice.
type Client struct {
	socket string
	http   *http.Client
	// prefix leads to a host's routes, and is empty for the daemon's own.
	prefix string
}

// New returns a client for the daemon at socket, without connecting.
func New(socket string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	// A kept connection would outlive a daemon restart, and a local dial costs next to nothing.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true}
	return &Client{socket: socket, http: &http.Client{Transport: transport}}
}

// Socket is the path that the client dials.
func (c *Client) Socket() string { return c.socket }

// segment makes an id or name one part of a path, even if it is "." or "..".
func segment(reference string) string {
	return strings.ReplaceAll(url.PathEscape(reference), ".", "%2E")
}

// call sends body (nil, raw bytes or a JSON value) and decodes the answer into result, if not nil.
func (c *Client) call(ctx context.Context, method, path string, body, result any) error {
	if strings.Contains(path+"/", "//") { // which would be taken for another route
		return &Error{Status: http.StatusBadRequest, Message: "the id or name is empty"}
	}
	data, isRaw := body.([]byte)
	if body != nil && !isRaw {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	send := func() error { return c.send(ctx, method, path, data, result) }
	if method == http.MethodGet {
		return repeat(ctx, send)
	}
	return send()
}

func (c *Client) send(ctx context.Context, method, path string, body []byte, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, baseURL+c.prefix+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return refusal(response)
	}
	if result == nil {
		return nil
	}
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	return json.Unmarshal(answer, result)
}

func fetch[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	var result T
	err := c.call(ctx, method, path, body, &result)
	return result, err
}

func (c *Client) unreachable(ctx context.Context, err error) error {
	if nobodyListens(err) {
		return ErrNotRunning
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	failed, ok := errors.AsType[*net.OpError](err)
	isDial := ok && failed.Op == "dial"
	if isDial && errors.Is(err, syscall.EPERM) { // The socket's own permissions would give EACCES.
		return fmt.Errorf("cannot reach the Heed daemon at %s: a sandbox forbids it (%w). Ask the user to allow this command "+
			"outside the sandbox; `heed doctor`, in an ordinary terminal, tells them how to allow it for good", c.socket, failed.Err)
	}
	if isDial || ctx.Err() != nil {
		return fmt.Errorf("cannot reach the Heed daemon at %s: %w", c.socket, err)
	}
	return cutOffError{fmt.Errorf("the Heed daemon went away before it answered, and may or may not have done what was asked: %w", err)}
}

func refusal(response *http.Response) error {
	var failure api.Failure
	data, _ := io.ReadAll(response.Body)
	if json.Unmarshal(data, &failure) != nil || failure.Error == "" {
		failure.Error = "the daemon answered " + response.Status
	}
	refused := &Error{Status: response.StatusCode, Message: failure.Error}
	if response.Header.Get("Retry-After") == "0" { // the next daemon will answer
		return cutOffError{refused}
	}
	return refused
}
