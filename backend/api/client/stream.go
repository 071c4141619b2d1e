package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
	"heed/backend/sys/whole"
)

// ErrDisconnected means that the daemon ended a stream, as it does when it stops or restarts.
var ErrDisconnected = errors.New("lost the connection to the Heed daemon")

func (c *Client) dial(ctx context.Context, path string) (*websocket.Conn, error) {
	upgrader := &http.Client{Transport: whole.Transport{RoundTripper: c.http.Transport}}
	options := &websocket.DialOptions{HTTPClient: upgrader, Subprotocols: []string{api.Subprotocol}}
	conn, response, err := websocket.Dial(ctx, baseURL+c.prefix+path, options)
	switch {
	case err == nil:
		conn.SetReadLimit(-1)
		return conn, nil
	case response != nil && response.StatusCode >= http.StatusBadRequest:
		defer response.Body.Close()
		return nil, refusal(response)
	default:
		return nil, c.unreachable(ctx, err)
	}
}

// EventStream is an open event stream.
type EventStream struct {
	// Snapshot is the state that the stream's events change.
	Snapshot api.Snapshot
	conn     *websocket.Conn
}

// Events opens an event stream, which ends with this daemon. Follow opens one that carries on.
func (c *Client) Events(ctx context.Context) (*EventStream, error) {
	return c.events(ctx, "/api/events")
}

// WindowEvents opens an event stream for a window, which must show the banners that it receives.
func (c *Client) WindowEvents(ctx context.Context) (*EventStream, error) {
	return c.events(ctx, "/api/events?banners=1")
}

// WindowEventsWithoutRequests is WindowEvents, but the daemon shows the banners of requests itself, so that they outlast
// the window. An older daemon sends those too.
func (c *Client) WindowEventsWithoutRequests(ctx context.Context) (*EventStream, error) {
	return c.events(ctx, "/api/events?banners=1&requests=0")
}

func (c *Client) events(ctx context.Context, path string) (stream *EventStream, err error) {
	err = repeat(ctx, func() error {
		stream, err = c.openEvents(ctx, path)
		return err
	})
	return stream, err
}

func (c *Client) openEvents(ctx context.Context, path string) (*EventStream, error) {
	conn, err := c.dial(ctx, path)
	if err != nil {
		return nil, err
	}
	stream := &EventStream{conn: conn}
	first, err := stream.read(ctx)
	if err == nil && first.Snapshot == nil {
		err = fmt.Errorf("the event stream began with %q, not with a snapshot", first.Type)
	}
	if err != nil {
		stream.Close()
		return nil, err
	}
	stream.Snapshot = *first.Snapshot
	return stream, nil
}

// Next waits for the next event. The stream is closed once ctx ends.
func (s *EventStream) Next(ctx context.Context) (api.Event, error) {
	event, err := s.read(ctx)
	if isCutOff(err) {
		return event, ErrDisconnected
	}
	return event, err
}

func (s *EventStream) read(ctx context.Context) (api.Event, error) {
	var event api.Event
	err := wsjson.Read(ctx, s.conn, &event)
	return event, streamEnd(ctx, err)
}

// streamEnd explains a failed read of a WebSocket. Unless the daemon has said that it stops, another may take over.
func streamEnd(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case websocket.CloseStatus(err) == websocket.StatusGoingAway:
		return ErrDisconnected
	default:
		return cutOffError{ErrDisconnected}
	}
}

// Present tells the daemon what the user is looking at.
func (s *EventStream) Present(ctx context.Context, presence api.Presence) error {
	return wsjson.Write(ctx, s.conn, presence)
}

// Close ends the stream.
func (s *EventStream) Close() { _ = s.conn.CloseNow() }

// Frames carries the binary frames of an attached view.
type Frames struct{ Conn *websocket.Conn }

// Attach opens a view of a terminal.
func (c *Client) Attach(ctx context.Context, id string) (Frames, error) {
	conn, err := c.dial(ctx, terminalPath(id, "/attach"))
	return Frames{conn}, err
}

func (f Frames) Read(ctx context.Context) ([]byte, error) {
	_, frame, err := f.Conn.Read(ctx)
	return frame, err
}

func (f Frames) Write(ctx context.Context, frame []byte) error {
	return f.Conn.Write(ctx, websocket.MessageBinary, frame)
}

// Close ends the view.
func (f Frames) Close() { _ = f.Conn.CloseNow() }
