package hosts

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
)

const (
	// maxEvent has room for a snapshot of api.MaxTerminals with long titles and command lines.
	maxEvent = 16 << 20
	// eventRate, in bytes a second, is how fast a host's events are read. Its daemon merges those that then wait.
	eventRate = 1 << 20
	// leastEventCost also bounds their number.
	leastEventCost = 1 << 10
	// snapshotPatience covers a daemon that restores a thousand terminals on a busy machine.
	snapshotPatience = time.Minute
)

// How an event stream can end while the link lives.
var (
	errStopped    = errors.New("the daemon was stopped")
	errStreamLost = errors.New("its daemon went away")
)

// eventStream is a host's own stream of events, as it sends them.
type eventStream struct {
	link    *link
	conn    *websocket.Conn
	limiter *rate.Limiter
	// snapshot is the first event, until it has been adopted.
	snapshot *api.Snapshot
}

// openEvents sets the link's event stream.
func (l *link) openEvents(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, snapshotPatience,
		carrier.Fail(api.HostConnecting, "Heed's daemon on %s does not answer. Its heed.log may say why", l.name))
	defer cancel()
	conn, response, err := websocket.Dial(ctx, baseURL+"/api/events?viewer=1&connection="+l.id+"&after="+l.after, &websocket.DialOptions{
		HTTPClient: l.http, Subprotocols: []string{api.Subprotocol},
		// What this end sends is too little to be worth a compressor's memory.
		CompressionMode: websocket.CompressionContextTakeover, CompressionThreshold: math.MaxInt,
	})
	if response != nil && response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return carrier.Fail(api.HostError, "Heed on %s does not run: %v", l.name, refusal(l.name, response))
	} else if err != nil {
		return ended(ctx, err)
	}
	conn.SetReadLimit(maxEvent)
	stream := &eventStream{link: l, conn: conn, limiter: rate.NewLimiter(eventRate, maxEvent)}
	first, _, err := stream.next(ctx)
	if err == nil && first.Snapshot == nil {
		err = cutOff(l.name, "events without a snapshot")
	}
	if err != nil {
		stream.close()
		return err
	}
	stream.snapshot = first.Snapshot
	l.events = stream
	return nil
}

// next also gives the event's size.
func (s *eventStream) next(ctx context.Context) (event api.Event, size int, err error) {
	_, message, err := s.conn.Read(ctx)
	if errors.Is(err, websocket.ErrMessageTooBig) {
		return event, 0, cutOff(s.link.name, "endless data")
	} else if err != nil {
		return event, 0, ended(ctx, err)
	}
	if json.Unmarshal(message, &event) != nil {
		return event, 0, cutOff(s.link.name, "an event that cannot be read")
	}
	return event, len(message), s.limiter.WaitN(ctx, min(max(len(message), leastEventCost), maxEvent))
}

func (s *eventStream) close() { _ = s.conn.CloseNow() }

func ended(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case websocket.CloseStatus(err) == websocket.StatusGoingAway:
		return errStopped
	}
	return errStreamLost
}
