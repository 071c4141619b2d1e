package daemon

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/api/client"
	"heed/backend/api/frame"
	"heed/backend/session/holder/link"
	"heed/backend/sys/whole"
	"heed/backend/terminal"
)

// How long a client has to take its close frame and answer it.
const (
	// restartPatience is short, since every terminal waits meanwhile. A client that misses the frame reconnects all the same.
	restartPatience = 10 * time.Millisecond
	// stopPatience is long, since a window that misses the frame takes the stop for a crash, and starts another daemon.
	stopPatience = 2 * time.Second
)

// streamEvents serves this daemon's own events.
func (s *server) streamEvents(w http.ResponseWriter, r *http.Request) {
	showsBanners := r.URL.Query().Get("banners") == "1"
	if isViewer(r) {
		s.viewed.set(true)
	}
	s.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) {
		if isViewer(r) {
			s.streamToViewer(ctx, conn, r.URL.Query())
			return
		}
		_ = converse(ctx, conn, s.presence.Join(), func(ctx context.Context, send sendEvent) error {
			if showsBanners && r.URL.Query().Get("requests") == "0" {
				return s.events.StreamWithoutRequests(ctx, s.info(), send)
			}
			return s.events.Stream(ctx, s.info(), showsBanners, send)
		})
	})
}

// streamToViewer first ends the viewer's previous stream, which may still say that the user watches a terminal.
func (s *server) streamToViewer(ctx context.Context, conn *websocket.Conn, query url.Values) {
	ctx, leave := s.distantViews.replace(ctx, query.Get("after"), query.Get("connection"))
	_ = converse(ctx, conn, withFarewell{s.presence.Join(), leave}, func(ctx context.Context, send sendEvent) error {
		return s.events.StreamToViewer(ctx, s.info(), send)
	})
}

type withFarewell struct {
	presenceListener

	farewell func()
}

func (w withFarewell) Leave() {
	w.presenceListener.Leave()
	w.farewell()
}

// isViewer reports whether an event stream is for another machine's daemon.
func isViewer(r *http.Request) bool { return r.URL.Query().Get("viewer") == "1" }

type sendEvent = func(context.Context, api.Event) error

type presenceListener interface {
	Report(api.Presence)
	Leave()
}

// converse streams events to a client, and hears what its user is looking at.
func converse(ctx context.Context, conn *websocket.Conn, listener presenceListener, stream func(context.Context, sendEvent) error) error {
	// A read whose context ends drops the connection, which would forestall a close frame.
	reading := ctx
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	go func() {
		defer hangUp()
		defer listener.Leave()
		for {
			var said api.Presence
			if wsjson.Read(reading, conn, &said) != nil {
				return
			}
			listener.Report(said)
		}
	}()
	return stream(ctx, func(ctx context.Context, event api.Event) error { return wsjson.Write(ctx, conn, event) })
}

// attach joins a view to a terminal's bytes. A view that gives a pid is refused if the terminal has another program by now.
func (s *server) attach(w http.ResponseWriter, r *http.Request) {
	entry, err := s.terminals.Find(r.PathValue("id"))
	if err != nil {
		writeError(w, err)
		return
	}
	query := r.URL.Query()
	if query.Has("pid") && query.Get("pid") != strconv.Itoa(entry.Terminal.PID()) {
		writeError(w, apierr.Conflict("the terminal's program has ended, and it has a new shell"))
		return
	}
	s.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) {
		if query.Has("from") {
			var leave func()
			ctx, leave = s.distantViews.replace(ctx, query.Get("after"), query.Get("connection"))
			defer leave()
		}
		conn.SetReadLimit(int64(terminal.MaxInput) + 1) // the kind of the frame comes first
		frames := &countingFrames{Frames: client.Frames{Conn: conn}}
		// The view's own reconnection deals with any end.
		if taken, isKnown := s.taken.of(query.Get("after")); isKnown {
			_ = frames.Write(ctx, frame.Taken(taken))
		}
		_ = entry.Terminal.ServeAs(ctx, frames, viewKindOf(query))
		s.taken.note(query.Get("connection"), frames.taken)
	})
}

// upgrade serves a WebSocket. When the daemon stops or restarts, it says so in the close frame, which a crash cannot.
func (s *server) upgrade(w http.ResponseWriter, r *http.Request, serve func(context.Context, *websocket.Conn)) {
	s.streams.Add(1)
	defer s.streams.Done()
	raw := &hijacker{ResponseWriter: w}
	// Access has checked the origin already.
	options := &websocket.AcceptOptions{Subprotocols: []string{api.Subprotocol}, InsecureSkipVerify: true}
	if r.PathValue("host") == "" && r.URL.Query().Has("from") { // only across a link is it worth the work
		options.CompressionMode = websocket.CompressionNoContextTakeover
	}
	if isViewer(r) { // whose link may be slow, and whose events differ little from one to the next
		options.CompressionMode = websocket.CompressionContextTakeover
	}
	conn, err := websocket.Accept(raw, r, options)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	if s.life.Err() != nil { // a client that has come straight back is for the next daemon
		s.hangUp(conn, raw.conn)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.life, func() {
		s.hangUp(conn, raw.conn)
		cancel()
	})()
	serve(ctx, conn)
}

func (s *server) hangUp(conn *websocket.Conn, raw net.Conn) {
	switch {
	case s.isRestarting():
		_ = raw.SetDeadline(time.Now().Add(restartPatience))
		_ = conn.Close(websocket.StatusServiceRestart, apierr.ErrRestarting.Error())
	case errors.Is(context.Cause(s.life), link.ErrLost): // nobody asked for this, so a window should start Heed again
		_ = conn.CloseNow()
	default:
		_ = raw.SetDeadline(time.Now().Add(stopPatience))
		_ = conn.Close(websocket.StatusGoingAway, "the daemon is stopping")
	}
}

// hijacker keeps the connection under a WebSocket, since only a deadline on that cuts the library's closing handshake short.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	h.conn = conn
	return whole.Conn{Conn: conn}, buffers, err
}
