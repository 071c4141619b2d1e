package client

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"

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
//
// A view of a host's terminal also lasts through drops of the link, after which it goes on from where it was, with
// FrameLive and no replay. Input that was on its way at a drop is never sent again, and until the link is back it is refused.
type View struct {
	client   *Client
	terminal api.Terminal
	// position is the latest that the host has sent.
	position frame.Position
	onLink   func(isUp bool)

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
	// isDropped lasts from a drop of the link until the next connection's first frame.
	isDropped bool
}

type sentFrame struct {
	encoded []byte
	at      time.Time
}

// OpenView attaches to a terminal.
func (c *Client) OpenView(ctx context.Context, terminal api.Terminal) (*View, error) {
	v := &View{client: c, terminal: terminal, standing: map[byte][]byte{}, onLink: func(bool) {}}
	if err := repeat(ctx, func() error { return v.connect(ctx) }); err != nil {
		return nil, err
	}
	v.usedName = v.name
	return v, nil
}

func (v *View) connect(ctx context.Context) error {
	name := rand.Text()
	query := url.Values{"pid": {strconv.Itoa(v.terminal.PID)}, "connection": {name}, "after": {v.usedName}}
	if v.client.isOnHost() {
		query.Set("from", hex.EncodeToString(v.position[:]))
	}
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
func (v *View) Read(ctx context.Context) ([]byte, error) {
	encoded, err := v.read(ctx)
	if isCutOff(err) {
		encoded, err = v.reconnect(ctx)
	}
	if err != nil || !v.client.isOnHost() {
		return encoded, err
	}
	return v.takePosition(encoded)
}

func (v *View) read(ctx context.Context) ([]byte, error) {
	encoded, err := v.frames.Read(ctx)
	if isCutOff(streamEnd(ctx, err)) && v.client.isOnHost() && websocket.CloseStatus(err) != api.CloseHostRestart {
		v.noteDrop()
	}
	return encoded, streamEnd(ctx, err)
}

// reconnect returns the first frame of the next connection.
func (v *View) reconnect(ctx context.Context) (first []byte, err error) {
	attempt := func() error {
		v.disconnect()
		if err := v.connect(ctx); err != nil {
			return err
		}
		first, err = v.read(ctx)
		return err
	}
	for err = persist(ctx, attempt); v.client.isOnHost() && isLinkDown(err); err = persist(ctx, attempt) {
		v.noteDrop()
		if err := v.client.awaitLink(ctx); err != nil {
			return nil, err
		}
	}
	if err != nil {
		return nil, asDisconnected(err)
	}
	wasDropped := v.IsLinkDown()
	if err = v.resume(ctx, first); wasDropped {
		v.onLink(true)
	}
	return first, err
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
	if received.Kind == api.FrameTaken && !v.isDropped {
		if received.Taken < v.forgotten {
			return ErrKeysLost
		}
		for _, sent := range v.sent[min(received.Taken-v.forgotten, len(v.sent)):] {
			untaken = append(untaken, sent.encoded)
		}
	}
	v.usedName = v.name
	v.isDropped = false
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
// While the link to a host is down, input gives ErrLinkDown, and is not kept.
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
	switch {
	case sending.Kind != api.FrameInput:
		_ = v.frames.Write(ctx, encoded)
	case v.isDropped:
		return ErrLinkDown
	default:
		v.sendInput(ctx, encoded)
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
