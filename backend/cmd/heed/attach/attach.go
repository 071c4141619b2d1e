// Package attach shows one of Heed's terminals inside the user's own, and hands
// that back as it found it. It speaks the view's side of api/attach.go, and
// knows neither how to reach the daemon nor what runs in the terminal.
package attach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"

	"heed/backend/api"
	daemon "heed/backend/api/client"
	"heed/backend/api/frame"
	"heed/backend/terminal/input"
)

// DefaultDetachKey is Ctrl+\, which no agent binds.
const DefaultDetachKey = 0x1c

var errDetached = errors.New("detached")

// ErrReplaced ends an attachment whose program went away in the middle of a line.
var ErrReplaced = errors.New("the program that you were typing to has ended")

// FrameConn carries frames. Both calls return once their context ends, and Write does not keep the frame.
type FrameConn interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, frame []byte) error
}

// typingPause ends a run of typing, in which the user does not look up.
const typingPause = 800 * time.Millisecond

// linkWatcher is a FrameConn that may cross a link to a host.
type linkWatcher interface {
	WatchLink(onLink func(isUp bool))
}

// Options adjust Run.
type Options struct {
	// DetachKey is a control character; zero means DefaultDetachKey.
	DetachKey byte
	// OnInput, if set, is called before the user's keys are sent.
	OnInput func()
	// Replaced, if set, tells that the terminal's program has ended unasked, and that another now reads its keys.
	Replaced <-chan struct{}
}

// ParseKey reads a detach key written as "ctrl-]", "Ctrl+a", "C-a" or "^a".
func ParseKey(text string) (byte, error) {
	for _, prefix := range []string{"CTRL-", "CTRL+", "C-", "^"} {
		key, ok := strings.CutPrefix(strings.ToUpper(text), prefix)
		if !ok || len(key) != 1 || key[0] < 'A' || key[0] > '_' {
			continue
		}
		if strings.ContainsAny(key, "[IJM") {
			return 0, fmt.Errorf("%s cannot detach: a terminal sends the same for Esc, Tab or Enter", text)
		}
		return key[0] - '@', nil
	}
	return 0, fmt.Errorf(`%q is not a detach key: write ctrl- and a letter or one of \ ] ^ _`, text)
}

// Run shows the terminal on out and sends it the keys from in. It returns nil
// on the detach key, and otherwise the error of the connection or of ctx.
func Run(ctx context.Context, conn FrameConn, in, out *os.File, options Options) error {
	if !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) {
		return errors.New("attaching needs a terminal on standard input and output")
	}
	cooked, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	if options.DetachKey == 0 {
		options.DetachKey = DefaultDetachKey
	}
	c := &client{conn: conn, in: in, out: out, options: options, display: borrow(out)}
	if watcher, ok := conn.(linkWatcher); ok {
		watcher.WatchLink(c.display.showLink)
	}
	err = c.run(ctx)
	handedBack := c.display.handBack()
	if errors.Is(err, errDetached) {
		err = nil
	} else if c.midLine.Load() && ctx.Err() == nil {
		c.holdKeys(ctx)
	}
	return errors.Join(err, handedBack, term.Restore(int(in.Fd()), cooked))
}

// holdKeys keeps the rest of a line, and its Enter, from the user's own shell, until they press the detach key.
func (c *client) holdKeys(ctx context.Context) {
	fmt.Fprintf(c.out, "[what you were typing to is gone; keys go nowhere until you press Ctrl+%c]\r\n", c.options.DetachKey+'@')
	_ = readKeys(ctx, c.in, func(keys []byte) error { // however it ends, the caller has a better error to report
		if _, detach := input.CutAt(keys, c.options.DetachKey); detach {
			return errDetached
		}
		return nil
	})
}

type client struct {
	conn    FrameConn
	in, out *os.File
	options Options
	display *display
	sending sync.Mutex
	// midLine is set when text was typed since the last Enter or control key.
	midLine atomic.Bool
	// gapAt is when keys last went nowhere in the middle of a line.
	gapAt time.Time
}

func (c *client) run(ctx context.Context) error {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	if err := c.send(ctx, frame.Visible(true)); err != nil {
		return err
	}
	if err := c.sendSize(ctx); err != nil {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var loops sync.WaitGroup
	loops.Go(func() { cancel(c.showFrames(ctx)) })
	loops.Go(func() { cancel(c.followSize(ctx, resized)) })
	loops.Go(func() { cancel(readKeys(ctx, c.in, func(keys []byte) error { return c.sendKeys(ctx, keys) })) })
	loops.Go(func() { cancel(c.followProgram(ctx)) })
	loops.Wait()
	return context.Cause(ctx)
}

func (c *client) send(ctx context.Context, encoded []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.conn.Write(ctx, encoded)
}

func (c *client) sendSize(ctx context.Context) error {
	cols, rows, err := term.GetSize(int(c.out.Fd()))
	if err != nil {
		return fmt.Errorf("cannot read the terminal's size: %w", err)
	}
	return c.send(ctx, frame.Resize(cols, rows))
}

func (c *client) followSize(ctx context.Context, resized <-chan os.Signal) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-resized:
			if err := c.sendSize(ctx); err != nil {
				return err
			}
		}
	}
}

func (c *client) followProgram(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.options.Replaced:
			if c.midLine.Load() {
				return ErrReplaced
			}
		}
	}
}

func (c *client) sendKeys(ctx context.Context, keys []byte) error {
	keys, detach := input.CutAt(keys, c.options.DetachKey)
	if len(keys) > 0 {
		if c.options.OnInput != nil && len(input.Classify(keys).Bytes) > 0 {
			c.options.OnInput()
		}
		if err := c.sendInput(ctx, keys, time.Now()); err != nil {
			return err
		}
	}
	if detach {
		return errDetached
	}
	return nil
}

// sendInput drops keys while the link is down, which the display says. It drops the rest of their run too,
// or the program would get a line with a piece missing.
func (c *client) sendInput(ctx context.Context, keys []byte, now time.Time) error {
	plain := input.Plain(keys)
	isTyped := len(plain) > 0 && plain[0] != '\x1b' // arrows, releases, and reports of the mouse and of focus, say nothing of the line
	endsMidLine := isTyped && plain[len(plain)-1] >= ' '
	if isTyped && now.Sub(c.gapAt) < typingPause {
		c.gapAt = now
		return nil
	}
	wasMidLine := c.midLine.Load()
	if isTyped {
		c.midLine.Store(endsMidLine)
	}
	err := c.send(ctx, frame.Input(keys))
	if !errors.Is(err, daemon.ErrLinkDown) {
		return err
	}
	c.midLine.Store(wasMidLine)
	if isTyped && (wasMidLine || endsMidLine) {
		c.gapAt = now
	}
	return nil
}

func (c *client) showFrames(ctx context.Context) error {
	for ctx.Err() == nil {
		encoded, err := c.conn.Read(ctx)
		if err == nil {
			err = c.show(ctx, encoded)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *client) show(ctx context.Context, encoded []byte) error {
	received, err := frame.DecodeFromDaemon(encoded)
	if err != nil {
		return err
	}
	switch received.Kind {
	case api.FrameOutput:
		if err := c.display.write(received.Output); err != nil {
			return err
		}
		return c.send(ctx, frame.Ack(len(received.Output)))
	case api.FrameReset:
		return c.display.reset()
	case api.FrameLive:
		return c.display.goLive()
	case api.FrameSize:
		if c.display.live { // any answer spares the daemon its wait
			return c.send(ctx, frame.Cursor(frame.Unknown, frame.Unknown))
		}
	}
	return nil
}
