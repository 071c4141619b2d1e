package attach_test

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"heed/backend/cmd/heed/attach"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// pipeEnd is one end of a connection in memory.
type pipeEnd struct{ in, out chan []byte }

func (p pipeEnd) Read(ctx context.Context) ([]byte, error) {
	select {
	case frame, open := <-p.in:
		if !open {
			return nil, io.EOF
		}
		return frame, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p pipeEnd) Write(_ context.Context, frame []byte) error {
	p.out <- slices.Clone(frame)
	return nil
}

// user is someone at a real pty, attached to a real terminal.
type user struct {
	t           *testing.T
	remote      *terminal.Terminal
	master, tty *os.File
	cooked      *term.State
	ended       chan error

	mu    sync.Mutex
	shown []byte
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attachTo attaches once the script has printed "ready".
func attachTo(ctx context.Context, t *testing.T, script string, options attach.Options) *user {
	u := &user{t: t, ended: make(chan error, 1)}
	u.remote = must(terminal.Start(terminal.Options{
		Argv: []string{"sh", "-c", script}, Dir: t.TempDir(), Env: []string{"PATH=/usr/bin:/bin"},
		Size: terminal.Size{Cols: 80, Rows: 24},
	}))
	t.Cleanup(u.remote.Close)
	testkit.Eventually(t, "the script to be ready", func() bool { return strings.Contains(strings.Join(u.remote.Text(0), ""), "ready") })

	var err error
	if u.master, u.tty, err = pty.Open(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = u.tty.Close(), u.master.Close() })
	u.resize(100, 30)
	u.cooked = must(term.GetState(int(u.tty.Fd())))
	must(u.tty.WriteString("my own prompt\n"))
	go func() { _, _ = io.Copy(u, u.master) }()

	up, down := make(chan []byte, 1024), make(chan []byte, 1024)
	go func() {
		_ = u.remote.Serve(t.Context(), pipeEnd{up, down})
		close(down)
	}()
	go func() { u.ended <- attach.Run(ctx, pipeEnd{down, up}, u.tty, u.tty, options) }()
	u.waitFor("ready")
	return u
}

func (u *user) Write(data []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.shown = append(u.shown, data...)
	return len(data), nil
}

func (u *user) waitFor(text string) (shown string) {
	u.t.Helper()
	testkit.Eventually(u.t, "the user to be sent "+text, func() bool {
		u.mu.Lock()
		defer u.mu.Unlock()
		shown = string(u.shown)
		return strings.Contains(shown, text)
	})
	return shown
}

func (u *user) press(keys string) { must(u.master.WriteString(keys)) }

// resize also sends the signal, since the pty is not this process's own terminal.
func (u *user) resize(cols, rows uint16) {
	if err := errors.Join(pty.Setsize(u.master, &pty.Winsize{Cols: cols, Rows: rows}), syscall.Kill(os.Getpid(), syscall.SIGWINCH)); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) waitForSize(cols, rows int) {
	u.t.Helper()
	testkit.Eventually(u.t, "the size to follow", func() bool { return u.remote.Size() == terminal.Size{Cols: cols, Rows: rows} })
}

func TestKeysAndSizeReachTheProgramUntilTheDetachKey(t *testing.T) {
	var inputs atomic.Int32
	options := attach.Options{DetachKey: must(attach.ParseKey("ctrl-]")), OnInput: func() { inputs.Add(1) }}
	u := attachTo(t.Context(), t, `stty raw -echo; echo ready; head -c 3 | od -An -tx1; seq 200000 | tr '\n' '\r'; echo flooded; read stay`, options)
	u.waitForSize(100, 30)
	u.resize(90, 20)
	u.waitForSize(90, 20)
	if inputs.Load() != 0 {
		t.Error("input was reported before any key")
	}
	u.press("\x03\x1c\r")
	u.waitFor("03 1c 0d")
	u.waitFor("flooded")
	u.press("\x1d")
	if err := <-u.ended; err != nil || inputs.Load() == 0 {
		t.Errorf("ended with %v after %d inputs", err, inputs.Load())
	}
	if err := u.remote.Write(input.FromUser, []byte("x")); err != nil {
		t.Errorf("the program did not survive: %v", err)
	}
	u.press("next command\n")
	line := make([]byte, 100)
	if got := string(line[:must(u.tty.Read(line))]); got != "next command\n" {
		t.Errorf("the user's shell read %q", got)
	}
}

func TestUsersTerminalComesBackClean(t *testing.T) {
	const greedy = `printf '\033]0;agent\a\033]11;#102030\a\033[?1049h\033[?1003;1006;2004;1;1004h\033[?25l\033[5 q\033=\033[3;9r\033[31mready\033(0'; read stay`
	for name, test := range map[string]struct {
		end  func(*user, context.CancelFunc)
		want error
	}{
		"detach key":      {func(u *user, _ context.CancelFunc) { u.press("\x1c") }, nil},
		"terminal closed": {func(u *user, _ context.CancelFunc) { u.remote.Close() }, io.EOF},
		"cancelled":       {func(_ *user, cancel context.CancelFunc) { cancel() }, context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			u := attachTo(ctx, t, greedy, attach.Options{})
			u.waitFor("\x1b[?1004h")
			test.end(u, cancel)
			if err := <-u.ended; !errors.Is(err, test.want) {
				t.Errorf("ended with %v, want %v", err, test.want)
			}
			if now := must(term.GetState(int(u.tty.Fd()))); *now != *u.cooked {
				t.Error("the pty is still raw")
			}
			must(u.tty.WriteString("back home"))
			checkClean(t, u.waitFor("back home"))
		})
	}
}

func checkClean(t *testing.T, shown string) {
	t.Helper()
	if _, after, _ := strings.Cut(shown, "\x1b[?1049l"); !strings.Contains(after, "\x1b[r") {
		t.Error("a terminal that shares margins between its screens would keep them")
	}
	size := vt.Size{Cols: 100, Rows: 30}
	scanner := vt.NewScanner(size, vt.Discard{})
	scanner.Scan([]byte("\x1b]2;my title\a"), nil)
	before := string(scanner.State().Restore(vt.State{}))
	scanner.Scan([]byte(shown), nil)
	if after := string(scanner.State().Restore(vt.State{})); after != before {
		t.Errorf("state is %q, was %q", after, before)
	}
	s := screen.New(size, 100)
	s.Write([]byte(shown))
	if got := slices.DeleteFunc(s.MainText(), func(line string) bool { return line == "" }); !slices.Equal(got, []string{"my own prompt", "back home"}) {
		t.Errorf("the user's screen and scrollback hold %q", got)
	}
}

func TestReplayNeitherProvokesInputNorErasesTheUsersScrollback(t *testing.T) {
	u := attachTo(t.Context(), t, `printf '\033[?1004h\033[c\033[6n\033[3J\033[?1004l'; echo ready; read stay`, attach.Options{})
	for _, sequence := range []string{"\x1b[?1004h", "\x1b[c", "\x1b[6n", "\x1b[3J"} {
		if strings.Contains(u.waitFor("ready"), sequence) {
			t.Errorf("the replay held %q", sequence)
		}
	}
	u.press("\x1c")
	testkit.Must(t, <-u.ended)
}

func TestRunRefusesWhatIsNotATerminal(t *testing.T) {
	null := must(os.Open(os.DevNull))
	defer null.Close()
	if err := attach.Run(t.Context(), pipeEnd{}, null, null, attach.Options{}); err == nil || !strings.Contains(err.Error(), "needs a terminal") {
		t.Errorf("got %v", err)
	}
}

func TestParseKey(t *testing.T) {
	for text, want := range map[string]byte{
		`ctrl-\`: 0x1c, "Ctrl+a": 1, "C-]": 0x1d, "^_": 0x1f,
		"": 0, "a": 0, "ctrl-": 0, "ctrl-ab": 0, "ctrl-1": 0, "ctrl-[": 0, "ctrl-m": 0,
	} {
		if got, err := attach.ParseKey(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %#x, %v", text, got, err)
		}
	}
}

func TestTheRestOfALineNeverReachesTheUsersShell(t *testing.T) {
	replaced := make(chan struct{})
	for name, test := range map[string]struct {
		end  func(*user)
		want error
	}{
		"terminal closed":  {func(u *user) { u.remote.Close() }, io.EOF},
		"program replaced": {func(*user) { replaced <- struct{}{} }, attach.ErrReplaced},
	} {
		t.Run(name, func(t *testing.T) {
			u := attachTo(t.Context(), t, "echo ready; read stay", attach.Options{Replaced: replaced})
			u.press("please")
			u.waitFor("please")
			test.end(u)
			u.waitFor(`keys go nowhere until you press Ctrl+\`)
			u.press("; touch harm\r\x1c")
			if err := <-u.ended; !errors.Is(err, test.want) {
				t.Errorf("ended with %v, want %v", err, test.want)
			}
			u.press("next command\n")
			line := make([]byte, 100)
			if got := string(line[:must(u.tty.Read(line))]); got != "next command\n" {
				t.Errorf("the user's shell read %q", got)
			}
		})
	}
}

func TestTheDetachKeyWorksEncodedAndLeavesPlainKeys(t *testing.T) {
	for _, key := range []string{"\x1c", "\x1b[92;5u", "\x1b[27;5;92~"} {
		u := attachTo(t.Context(), t, `printf '\033[>1u\033[>4;2m\033[?1049h\033[>7uready'; read stay`, attach.Options{})
		u.press(key)
		if err := <-u.ended; err != nil {
			t.Fatal(err)
		}
		shown := u.waitFor("\x1b[23;0t")
		own := vt.NewScanner(vt.Size{Cols: 100, Rows: 30}, vt.Discard{})
		own.Scan([]byte(shown), nil)
		if own.State().Modes != (vt.Modes{}) || !strings.Contains(shown, "\x1b[=7uready") || strings.Contains(shown, "\x1b[<") {
			t.Errorf("the user's terminal was sent %q", shown)
		}
	}
}
