package reattach

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// scrollback is the same as in render.mjs.
const scrollback = 1000

// step is one thing done to an xterm.js.
type step struct {
	Data  []byte `json:"data,omitempty"`
	Cols  int    `json:"cols,omitempty"`
	Rows  int    `json:"rows,omitempty"`
	Reset bool   `json:"reset,omitempty"`
	Live  bool   `json:"live,omitempty"`
	// History is played on another xterm.js, whose text this one then takes over.
	History []step `json:"history,omitempty"`
	// AsSeen leaves out of the picture what no user can see: all but the background of blank cells.
	AsSeen bool `json:"asSeen,omitempty"`
}

// picture is what render.mjs says of an xterm.js. Cells are text with its attributes.
type picture struct {
	// PaintFault says how a replay failed to be painted once, at its end.
	PaintFault             string
	Typed, Modes           string
	CursorCol, CursorRow   int
	MainCells, ScreenCells []string
	MainText, ScreenText   []string
}

type renderer func(t *testing.T, steps []step) picture

func startRenderer(t *testing.T) renderer {
	if _, err := os.Stat("node_modules/@xterm/headless"); err != nil {
		t.Fatalf("run `npm ci` in test/reattach, or `make test`: %v", err)
	}
	node := exec.Command("node", "render.mjs")
	node.Stderr = os.Stderr
	in, err := node.StdinPipe()
	testkit.Must(t, err)
	out, err := node.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, node.Start())
	t.Cleanup(func() { _, _ = in.Close(), node.Wait() })
	requests, answers := json.NewEncoder(in), json.NewDecoder(out)
	return func(t *testing.T, steps []step) (p picture) {
		t.Helper()
		testkit.Must(t, requests.Encode(steps))
		testkit.Must(t, answers.Decode(&p))
		return p
	}
}

func expectSame[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s differs (-want +got):\n%.3000s", what, diff)
	}
}

// session is a real terminal with a view that never leaves.
type session struct {
	*terminal.Terminal

	t      *testing.T
	dir    string
	stayed *view
	read   atomic.Int64
}

func (s *session) Output(bytes int, _ []vt.Event) { s.read.Add(int64(bytes)) }
func (s *session) Input(input.Keys)               {}
func (s *session) Resizing()                      {}
func (s *session) Exited(int)                     {}

func start(t *testing.T, script string) *session {
	// A short folder, since tmux's socket goes in it.
	dir, err := os.MkdirTemp("", "heed")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &session{t: t, dir: dir}
	s.Terminal, err = terminal.Start(terminal.Options{
		Argv:       []string{"sh", "-c", "tty >tty; " + script},
		Dir:        dir,
		Env:        []string{"PATH=/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin", "HOME=" + dir, "TERM=xterm-256color", "LANG=C.UTF-8", "SHELL=/bin/sh", "PS1=ready> "},
		Size:       terminal.Size{Cols: 120, Rows: 36},
		Scrollback: scrollback,
		Observer:   s,
	})
	testkit.Must(t, err)
	t.Cleanup(s.Close)
	s.stayed = s.attach()
	return s
}

func (s *session) waitFor(text string) {
	s.t.Helper()
	testkit.Eventually(s.t, "the screen to show "+text, func() bool { return strings.Contains(strings.Join(s.Text(0), "\n"), text) })
}

// print writes to the program's side of the pty, and waits until the terminal has read as much.
func (s *session) print(data []byte) {
	s.t.Helper()
	name, err := os.ReadFile(filepath.Join(s.dir, "tty"))
	testkit.Must(s.t, err)
	tty, err := os.OpenFile(strings.TrimSpace(string(name)), os.O_WRONLY|syscall.O_NOCTTY, 0)
	testkit.Must(s.t, err)
	defer tty.Close()
	want := s.read.Load() + int64(len(data))
	_, err = tty.Write(data)
	testkit.Must(s.t, err)
	testkit.Eventually(s.t, "the output to be read", func() bool { return s.read.Load() >= want })
}

// view records what it is sent, as steps.
type view struct {
	toward chan []byte
	live   chan struct{}

	mu    sync.Mutex
	steps []step
	// history is what has come of a late replay, and pictured how many steps came before it.
	history  []step
	pictured int
}

func (s *session) attach() *view { return s.attachAs(terminal.ViewKind{}) }

func (s *session) attachAs(kind terminal.ViewKind) *view {
	v := &view{toward: make(chan []byte, 1<<14), live: make(chan struct{}, 1<<4)}
	v.toward <- frame.Visible(true)
	go func() { _ = s.ServeAs(s.t.Context(), v, kind) }()
	<-v.live
	return v
}

func (v *view) Read(ctx context.Context) ([]byte, error) {
	select {
	case encoded := <-v.toward:
		return encoded, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (v *view) Write(_ context.Context, encoded []byte) error {
	received, err := frame.DecodeFromDaemon(encoded)
	if err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	switch received.Kind {
	case api.FrameHistory:
		return v.takeHistory(received.Wrapped)
	case api.FrameOutput:
		v.steps = append(v.steps, step{Data: slices.Clone(received.Output)})
		v.toward <- frame.Ack(len(received.Output))
	case api.FrameSize:
		v.steps = append(v.steps, step{Cols: received.Cols, Rows: received.Rows})
		v.toward <- frame.Cursor(frame.Unknown, frame.Unknown)
	case api.FrameReset:
		v.steps = append(v.steps, step{Reset: true})
	case api.FrameLive:
		v.steps = append(v.steps, step{Live: true})
		v.live <- struct{}{}
	}
	return nil
}

// takeHistory does what the page does with a late replay.
func (v *view) takeHistory(wrapped []byte) error {
	received, err := frame.DecodeFromDaemon(wrapped)
	switch received.Kind {
	case api.FrameReset:
		v.history, v.pictured = nil, len(v.steps)+1 // FrameLive is next
	case api.FrameOutput:
		v.history = append(v.history, step{Data: slices.Clone(received.Output)})
		v.toward <- frame.Ack(len(received.Output))
	case api.FrameSize:
		v.history = append(v.history, step{Cols: received.Cols, Rows: received.Rows})
	case api.FrameLive:
		v.steps = append(v.steps, step{History: slices.Concat(v.history, v.steps[v.pictured:])})
	}
	return err
}

func (v *view) recorded() []step {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.steps)
}

func (v *view) bytes() (total int) {
	for _, s := range v.recorded() {
		total += len(s.Data)
	}
	return total
}

// settle waits until look gives two equal things, and shows how they differ if it never does.
func settle[T any](t *testing.T, what string, look func() (want, got T)) {
	t.Helper()
	var diff string
	defer func() {
		if diff != "" {
			t.Logf("-want +got:\n%.3000s", diff)
		}
	}()
	testkit.Eventually(t, what, func() bool {
		diff = cmp.Diff(look())
		return diff == ""
	})
}
