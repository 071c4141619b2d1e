package terminal_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

func TestMain(m *testing.M) {
	// Children would inherit what nohup or a background job ignores. The daemon catches these too.
	for _, inherited := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(inherited) {
			signal.Notify(make(chan os.Signal, 1), inherited)
		}
	}
	goleak.VerifyTestMain(m)
}

// session is a real terminal in a scratch folder, and its observer.
type session struct {
	*terminal.Terminal

	t      testing.TB
	dir    string
	exited chan int
	// unrecorded stops the recording below, for tests that measure memory.
	unrecorded atomic.Bool

	mu      sync.Mutex
	events  []vt.Event
	typed   []byte
	origins []input.Origin
	resizes int
}

func scratchOptions(t testing.TB, argv ...string) terminal.Options {
	dir := t.TempDir()
	return terminal.Options{
		Argv: argv,
		Dir:  dir,
		Env:  []string{"PATH=/usr/bin:/bin", "HOME=" + dir, "TERM=xterm-256color", "LANG=C.UTF-8", "PS1=ready> "},
		Size: terminal.Size{Cols: 80, Rows: 24},
	}
}

func start(t testing.TB, options terminal.Options) *session {
	t.Helper()
	s := &session{t: t, dir: options.Dir, exited: make(chan int, 1)}
	options.Observer = s
	var err error
	if s.Terminal, err = terminal.Start(options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func script(t testing.TB, text string) *session {
	t.Helper()
	return start(t, scratchOptions(t, "sh", "-c", text))
}

// player prints data once it is sent a line, then "END", and stays.
func player(t testing.TB, data []byte) *session {
	t.Helper()
	s := script(t, "stty raw -echo; printf 'set\\r\\n'; read go; cat data; printf END; read stay")
	s.save("data", data)
	s.waitFor("set")
	return s
}

func (s *session) Output(_ int, events []vt.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.unrecorded.Load() {
		s.events = append(s.events, events...)
	}
}

func (s *session) Resizing() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resizes++
}

func (s *session) Input(keys input.Keys) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.unrecorded.Load() {
		s.typed = append(s.typed, keys.Bytes...)
		s.origins = append(s.origins, keys.Origin)
	}
}

func (s *session) Exited(code int) { s.exited <- code }

func (s *session) exitCode() int {
	s.t.Helper()
	select {
	case code := <-s.exited:
		return code
	case <-time.After(testkit.Patience):
		s.t.Fatalf("the program did not exit; it shows %q", s.Text(0))
		return 0
	}
}

func (s *session) send(keys string) {
	s.t.Helper()
	if err := s.Write(input.FromUser, []byte(keys)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) shows(text string) bool {
	return strings.Contains(strings.Join(s.Text(0), "\n"), text)
}

func (s *session) waitFor(text string) {
	s.t.Helper()
	testkit.Eventually(s.t, "the screen to show "+text, func() bool { return s.shows(text) })
}

func (s *session) save(name string, data []byte) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) load(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.dir, name)) // absent until the program writes it
	return string(data)
}

// viewer is a client that keeps what it is sent.
type viewer struct {
	t      testing.TB
	toward chan []byte
	detach func()
	served chan struct{}
	err    error

	mu     sync.Mutex
	output []byte
	sizes  []terminal.Size
	resets int
	live   bool
	// While frozen, the viewer acknowledges nothing, and adds to owed.
	frozen bool
	owed   int
}

func (s *session) attach(visible bool) *viewer {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	v := &viewer{t: s.t, toward: make(chan []byte, 1<<14), served: make(chan struct{})}
	if visible {
		v.toward <- frame.Visible(true)
	}
	go func() {
		defer close(v.served)
		v.err = s.Serve(ctx, v)
	}()
	v.detach = func() { cancel(); <-v.served }
	s.t.Cleanup(v.detach)
	v.until("the replay to end", func() bool { return v.live })
	return v
}

func (v *viewer) Read(ctx context.Context) ([]byte, error) {
	select {
	case encoded := <-v.toward:
		return encoded, nil
	case <-ctx.Done():
		return nil, io.EOF
	}
}

func (v *viewer) Write(_ context.Context, encoded []byte) error {
	received, err := frame.DecodeFromDaemon(encoded)
	if err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	switch received.Kind {
	case api.FrameOutput:
		v.output = append(v.output, received.Output...)
		v.owed += len(received.Output)
		v.acknowledge()
	case api.FrameSize:
		v.sizes = append(v.sizes, terminal.Size{Cols: received.Cols, Rows: received.Rows})
	case api.FrameReset:
		v.output, v.live = nil, false
		v.resets++
	case api.FrameLive:
		v.live = true
	}
	return nil
}

func (v *viewer) acknowledge() {
	if !v.frozen {
		v.toward <- frame.Ack(v.owed)
		v.owed = 0
	}
}

func (v *viewer) freeze(frozen bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.frozen = frozen
	v.acknowledge()
}

func (v *viewer) resize(cols, rows int) { v.toward <- frame.Resize(cols, rows) }

func (v *viewer) typeKeys(keys string) { v.toward <- frame.Input([]byte(keys)) }

func (v *viewer) until(what string, done func() bool) {
	v.t.Helper()
	testkit.Eventually(v.t, what, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		return done()
	})
}

// waitFor returns all output once text is near its end.
func (v *viewer) waitFor(text string) (output string) {
	v.t.Helper()
	v.until("the view to get "+text, func() bool {
		found := bytes.Contains(v.output[max(len(v.output)-4096, 0):], []byte(text))
		if found {
			output = string(v.output)
		}
		return found
	})
	return output
}

func (v *viewer) waitForSize(cols, rows int) {
	v.t.Helper()
	v.until("a size", func() bool {
		return slices.Equal(v.sizes[len(v.sizes)-1:], []terminal.Size{{Cols: cols, Rows: rows}})
	})
}
