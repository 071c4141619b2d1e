package client

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
)

// inFlight is how long input that was sent is kept for sending again. A daemon takes it within milliseconds.
const inFlight = 10 * time.Second

// ErrKeysLost ends a view whose later keys would reach the program without the earlier ones.
var ErrKeysLost = errors.New("the daemon was restarted before it had taken what was typed")

// View carries the frames of an attached view through restarts and crashes of the daemon, for as long as the terminal
// has the same program. Input arrives in order and at most once. Only a crash can lose any: what was on its way just then.
// Each new connection begins with a replay. Write may be called during Read, which does the reconnecting.
type View struct {
	client   *Client
	terminal api.Terminal

	mu     sync.Mutex
	frames Frames
	// name is that of the connection in frames, and usedName that of the latest one that took input.
	// They differ from a disconnection until the next daemon's first frame.
	name, usedName string
	// sent holds the latest input frames of that connection, and forgotten counts those before them.
	sent      []sentFrame
	forgotten int
	// waiting holds the input that has no connection yet.
	waiting [][]byte
	// standing holds the latest frame of each kind that a new connection must be told again.
	standing map[byte][]byte
}

type sentFrame struct {
	encoded []byte
	at      time.Time
}

// OpenView attaches to a terminal.
func (c *Client) OpenView(ctx context.Context, terminal api.Terminal) (*View, error) {
	v := &View{client: c, terminal: terminal, standing: map[byte][]byte{}}
	if err := repeat(ctx, func() error { return v.connect(ctx) }); err != nil {
		return nil, err
	}
	v.usedName = v.name
	return v, nil
}

func (v *View) connect(ctx context.Context) error {
	name := rand.Text()
	query := url.Values{"pid": {strconv.Itoa(v.terminal.PID)}, "connection": {name}, "after": {v.usedName}}
	conn, err := v.client.dial(ctx, terminalPath(v.terminal.ID, "/attach?"+query.Encode()))
	if err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.frames = Frames{conn}
	v.name = name
	for _, encoded := range v.standing {
		_ = v.frames.Write(ctx, encoded) // Read deals with a lost connection
	}
	return nil
}

// Read waits for the next frame. It gives ErrDisconnected if the daemon was stopped, and an Error if the terminal has gone.
func (v *View) Read(ctx context.Context) (encoded []byte, err error) {
	encoded, err = v.frames.Read(ctx)
	if err = streamEnd(ctx, err); !isCutOff(err) {
		return encoded, err
	}
	err = persist(ctx, func() error {
		v.disconnect()
		if err := v.connect(ctx); err != nil {
			return err
		}
		encoded, err = v.frames.Read(ctx)
		return streamEnd(ctx, err)
	})
	if err != nil {
		return nil, asDisconnected(err)
	}
	return encoded, v.resume(ctx, encoded)
}

func (v *View) disconnect() {
	v.frames.Close() // first, which frees a Write that has the lock
	v.mu.Lock()
	defer v.mu.Unlock()
	v.name = ""
}

// resume sends what the last connection is known not to have delivered, and then what was typed since.
func (v *View) resume(ctx context.Context, first []byte) error {
	received, err := frame.DecodeFromDaemon(first)
	if err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	var untaken [][]byte
	if received.Kind == api.FrameTaken {
		if received.Taken < v.forgotten {
			return ErrKeysLost
		}
		for _, sent := range v.sent[min(received.Taken-v.forgotten, len(v.sent)):] {
			untaken = append(untaken, sent.encoded)
		}
	}
	v.usedName = v.name
	v.sent = nil
	v.forgotten = 0
	due := slices.Concat(untaken, v.waiting)
	v.waiting = nil
	for _, encoded := range due {
		v.sendInput(ctx, encoded)
	}
	return nil
}

// Write sends a frame. While there is no daemon, input waits for the next. Only Read tells that none will come.
func (v *View) Write(ctx context.Context, encoded []byte) error {
	sending, err := frame.DecodeFromView(encoded)
	if err != nil {
		return err
	}
	encoded = slices.Clone(encoded)
	v.mu.Lock()
	defer v.mu.Unlock()
	if sending.Kind == api.FrameResize || sending.Kind == api.FrameVisible {
		v.standing[sending.Kind] = encoded
	}
	if sending.Kind == api.FrameInput {
		v.sendInput(ctx, encoded)
	} else {
		_ = v.frames.Write(ctx, encoded)
	}
	return ctx.Err()
}

// sendInput makes a frame wait if it cannot be written, and all that follow it too.
func (v *View) sendInput(ctx context.Context, encoded []byte) {
	if v.name != v.usedName || len(v.waiting) > 0 || v.frames.Write(ctx, encoded) != nil {
		v.waiting = append(v.waiting, encoded)
		return
	}
	for len(v.sent) > 0 && time.Since(v.sent[0].at) > inFlight {
		v.sent = v.sent[1:]
		v.forgotten++
	}
	v.sent = append(v.sent, sentFrame{encoded, time.Now()})
}

// HasUnsentInput reports whether input still waits for a daemon.
func (v *View) HasUnsentInput() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.waiting) > 0
}

// Close ends the view. No Read may be under way.
func (v *View) Close() { v.frames.Close() }
