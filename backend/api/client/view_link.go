package client

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
)

// linkPause keeps a view from dialling in a tight loop while a link that has dropped still counts as connected.
const linkPause = 100 * time.Millisecond

// ErrLinkDown is the answer to input for a host that cannot be reached just now. The view goes on.
var ErrLinkDown = errors.New("the link to the host is down, so keys are not sent")

func (c *Client) isOnHost() bool { return c.prefix != "" }

func isLinkDown(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Status == http.StatusBadGateway
}

// awaitLink returns once this client's host is connected, or has been removed.
func (c *Client) awaitLink(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(linkPause):
	}
	local := &Client{socket: c.socket, http: c.http}
	events, err := local.Follow(ctx)
	if err != nil {
		return err
	}
	defer events.Close()
	isDown := func(host api.Host) bool {
		return hostPath(host.Name, "") == c.prefix && host.State != api.HostConnected
	}
	for hosts := events.Snapshot.Hosts; slices.ContainsFunc(hosts, isDown); {
		event, err := events.Next(ctx)
		switch {
		case err != nil:
			return err
		case event.Snapshot != nil:
			hosts = event.Snapshot.Hosts
		case event.Type == api.EventHosts:
			hosts = event.Hosts
		}
	}
	return nil
}

// noteDrop forgets all input, since nothing typed before or during a drop may arrive after it.
func (v *View) noteDrop() {
	v.frames.Close() // first, which frees a Write that has the lock
	v.mu.Lock()
	isNews := !v.isDropped
	v.isDropped = true
	v.sent, v.waiting = nil, nil
	v.mu.Unlock()
	if isNews {
		v.onLink(false)
	}
}

// WatchLink has Read call a function when the link to the host drops, and when it is back. No Read may be under way.
func (v *View) WatchLink(onLink func(isUp bool)) { v.onLink = onLink }

// IsLinkDown reports whether input is being refused.
func (v *View) IsLinkDown() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.isDropped
}

// takePosition keeps a frame's position, and returns the frame as a local daemon would have sent it.
func (v *View) takePosition(encoded []byte) ([]byte, error) {
	received, err := frame.DecodeFromDaemon(encoded)
	switch {
	case err != nil:
		return nil, err
	case received.Kind == api.FrameOutputAt:
		v.position = received.Position
		return frame.Output(received.Output), nil
	case received.Kind == api.FrameReset:
		v.position = frame.Position{}
	}
	return encoded, nil
}
