package terminal_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"weak"

	creack "github.com/creack/pty"

	"heed/backend/sys/mapped"
	"heed/backend/sys/pty"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// held is a program whose pty stays open from one terminal to the next, as with the holder.
type held struct {
	t       testing.TB
	dir     string
	master  *os.File
	process toldOf
}

func hold(t testing.TB, argv ...string) *held {
	t.Helper()
	options := scratchOptions(t)
	program := exec.Command(argv[0], argv[1:]...)
	program.Env, program.Dir = options.Env, options.Dir
	master, err := creack.StartWithSize(program, &creack.Winsize{Cols: 80, Rows: 24})
	testkit.Must(t, err)
	h := &held{t, options.Dir, master, toldOf{program.Process.Pid, make(chan struct{})}}
	go func() {
		_ = program.Wait()
		close(h.process.exited)
	}()
	t.Cleanup(func() {
		_ = master.Close()
		_ = program.Process.Kill()
		<-h.process.exited
	})
	return h
}

func (h *held) open(options terminal.Options) *session {
	h.t.Helper()
	s := &session{t: h.t, dir: h.dir, exited: make(chan int, 1)}
	options.Observer, options.Size = s, cmp.Or(options.Size, terminal.Size{Cols: 80, Rows: 24})
	var err error
	s.Terminal, err = terminal.Open(options, func(pty.Size) (*pty.Pty, error) {
		master, err := pty.NewMaster(h.master, "")
		return pty.Join(master, h.process), err
	})
	testkit.Must(h.t, err)
	h.t.Cleanup(s.Close)
	return s
}

func (h *held) restart(s *session) *session {
	h.t.Helper()
	handover := terminal.Bytes(s.Detach())
	s.Close()
	return h.open(terminal.Options{Handover: handover})
}

func (h *held) width() int {
	size, err := creack.GetsizeFull(h.master)
	testkit.Must(h.t, err)
	return int(size.Cols)
}

func TestRestartsDuringAFloodLoseAndRepeatNothing(t *testing.T) {
	const lines = 9000
	h := hold(t, "sh", "-c", `stty raw -echo; echo set; read go; cat data; exec sleep 600`)
	s := h.open(terminal.Options{})
	s.save("data", []byte(numbered("\x1b[32m\x1b]7501;n=1\a世界 %d\x1b[m\r\n", lines)+"END"))
	s.waitFor("set")
	s.send("\n")
	reports := 0
	for isLast := false; !isLast; {
		isLast = s.shows("END")
		old := s
		s = h.restart(s)
		reports += len(old.events)
	}
	want := strings.Split(numbered("世界 %d\n", lines)+"END", "\n")
	got := s.Text(terminal.DefaultScrollback)[1:]
	got[0] = strings.TrimSpace(got[0])
	if !slices.Equal(got, want) || reports != lines {
		t.Errorf("%d lines and %d reports arrived", len(got), reports)
	}
}

func TestAHandoverKeepsWhatTheJournalHasTrimmed(t *testing.T) {
	h := hold(t, "sh", "-c", `stty raw -echo; trap 'echo >redrawn' WINCH; echo set; read go; cat data; read go; printf 'tle\a\033[23t'; read stay`)
	s := h.open(terminal.Options{})
	spinner := strings.Repeat("\x1b[5;1H"+strings.Repeat("\x1b[m", 300)+"spinner", 2500)
	s.save("data", []byte("\x1b[?1049;2004h\x1b]2;first\a\x1b[22tpainted \x1b[2monce\x1b[m"+spinner+"END\x1b]2;ti"))
	s.waitFor("set")
	s.send("\n")
	s.waitFor("END")
	s.Compact()
	screen, text, memo, revision := s.Screen(), s.Text(100), s.Memo(), s.Revision()
	s = h.restart(s)
	if s.Unparsed() != 0 {
		t.Error("the screen has to be made again")
	}
	if !reflect.DeepEqual(s.Screen(), screen) || !slices.Equal(s.Text(100), text) || s.Memo() != memo || s.Revision() != revision {
		t.Errorf("the screen is %+v, with %+v", s.Screen(), s.Memo())
	}
	s.send("\n")
	want := []vt.Event{{Kind: vt.Title, Text: "title"}, {Kind: vt.Title, Text: "first"}}
	testkit.Eventually(t, "the cut title, and the one from the stack", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Equal(s.events, want)
	})
	if s.load("redrawn") != "" || h.width() != 80 {
		t.Error("the program was made to redraw")
	}
}

// This fails when a Transfer method changes. The format then needs a new number, and a reader for the old one.
func TestTheCommittedHandoverOpens(t *testing.T) {
	handover, err := os.ReadFile("testdata/handover-v1")
	testkit.Must(t, err)
	h := hold(t, "sh", "-c", `stty raw -echo; echo >set; head -c 4 >/dev/null; printf 'm done'; exec sleep 600`)
	testkit.AwaitFile(t, filepath.Join(h.dir, "set"), true)
	s := h.open(terminal.Options{Handover: &mapped.Bytes{Data: handover}})
	s.waitFor("cut done")
	want := []string{"$ make", "ok 世界", "$ vim", "$", "── ended ──", "e\u0301", "  cut done"}
	if got := s.Text(100); !slices.Equal(got, want) || !s.Modes().BracketedPaste {
		t.Errorf("it shows %q, with %+v", got, s.Modes())
	}
}

func TestCompactLetsGoOfTheHandover(t *testing.T) {
	h := hold(t, "sh", "-c", `seq 20000; printf '\033[?1049hfull'; exec cat`)
	s := h.open(terminal.Options{})
	s.waitFor("full")
	s.Compact()
	text := s.Text(terminal.DefaultScrollback)
	handover := terminal.Mapped(t, s.Detach())
	held := weak.Make(handover)
	s = h.open(terminal.Options{Handover: handover})
	if runtime.GC(); held.Value() == nil {
		t.Fatal("the terminal does not hold what it reads from")
	}
	s.Compact()
	testkit.Eventually(t, "the handover is let go", func() bool { runtime.GC(); return held.Value() == nil })
	if s = h.restart(s); !slices.Equal(s.Text(terminal.DefaultScrollback), text) {
		t.Error("the text has changed")
	}
}

func TestQueuedInputIsWrittenOnceByTheNextTerminal(t *testing.T) {
	h := hold(t, "sh", "-c", `stty raw -echo; echo set; until [ -e go ]; do sleep 0.02; done; exec cat >got`)
	old := h.open(terminal.Options{})
	old.waitFor("set")
	paste := numbered("%d\n", 50_000)
	old.send(paste)
	s := h.restart(h.restart(old))
	if err := old.Write(input.FromUser, []byte("late")); !errors.Is(err, terminal.ErrDetached) {
		t.Errorf("a write after Detach gave %v", err)
	}
	s.send("END")
	s.save("go", nil)
	testkit.Eventually(t, "the program reads it all", func() bool { return strings.HasSuffix(s.load("got"), "END") })
	if s.load("got") != paste+"END" {
		t.Error("the program read something else")
	}
}

func TestAnExitAroundAHandoverReachesTheNextTerminal(t *testing.T) {
	h := hold(t, "sh", "-c", `echo set; until [ -e go ]; do sleep 0.02; done; echo last words`)
	s := h.open(terminal.Options{})
	s.waitFor("set")
	handover := terminal.Bytes(s.Detach())
	s.save("go", nil)
	<-h.process.exited
	s = h.open(terminal.Options{Handover: handover})
	for range 2 {
		if code := s.exitCode(); code != 42 || !slices.Equal(s.Text(0), []string{"set", "last words"}) {
			t.Errorf("exit code %d, screen %q", code, s.Text(0))
		}
		s = h.restart(s)
	}
}

func TestDetachWaitsForNoViewAndEndsARedraw(t *testing.T) {
	h := hold(t, "sh", "-c", `read go; exec yes "$(printf '\033[H')"`)
	s := h.open(terminal.Options{Memo: &terminal.Memo{}})
	if s = h.restart(s); h.width() != 80 {
		t.Errorf("the pty was left %d wide", h.width())
	}
	s.attach(true).freeze(true)
	s.send("\n")
	testkit.Eventually(t, "the view falls behind", func() bool { return s.Revision() > 400<<10 })
	if len(terminal.Bytes(s.Detach()).Data) == 0 {
		t.Error("there is no handover")
	}
}

func TestAfterACrashTheModesAreBackAndTheProgramRedraws(t *testing.T) {
	h := hold(t, "sh", "-c", `echo history; trap 'printf "\033[Hredrawn"' WINCH; read go
		printf '\033[?1049;1003;2004h\033[2;9r\033]2;title\alost'; while :; do sleep 0.02; done`)
	s := h.open(terminal.Options{})
	s.waitFor("history")
	stale := s.SavedHistory()
	s.send("\n")
	s.waitFor("lost")
	memo, modes := s.Memo(), s.Modes()
	good := terminal.Bytes(s.Detach()).Data
	flipped := slices.Clone(good)
	flipped[len(flipped)/2] ^= 1
	newer := bytes.Replace(good, []byte(" 1\n"), []byte(" 9\n"), 1)
	for _, handover := range []*mapped.Bytes{nil, {Data: flipped}, {Data: newer}} {
		s = h.open(terminal.Options{Handover: handover, Memo: &memo, History: stale, Divider: "restored"})
		s.waitFor("redrawn")
		if got := s.Text(100); s.Memo() != memo || s.Modes() != modes || !slices.Equal(got, []string{"history", "redrawn"}) {
			t.Errorf("it shows %q, with %+v", got, s.Memo())
		}
		s.Detach()
	}
}

func TestAfterACrashAShellHasOnePromptWithItsDraft(t *testing.T) {
	h := hold(t, "bash", "--norc")
	s := h.open(terminal.Options{})
	s.waitFor("ready>")
	s.send("echo one\r")
	s.waitFor("one\nready>")
	stale := s.SavedHistory()
	s.send("echo draft")
	s.waitFor("draft")
	s.Detach()
	s = h.open(terminal.Options{Memo: new(s.Memo()), History: stale})
	s.waitFor("ready> echo one\none\nready> echo draft")
}

func TestFramesLeaveTheMemoAlone(t *testing.T) {
	s := script(t, `stty -echo; echo set; read go; printf '\033[?2026h\033[31m\0337frame'; read go; printf '\033[?2004hmode'; read stay`)
	s.waitFor("set")
	before := s.MemoRevision()
	s.send("\n")
	if s.waitFor("frame"); s.MemoRevision() != before {
		t.Error("a frame changed it")
	}
	s.send("\n")
	if s.waitFor("mode"); s.MemoRevision() == before {
		t.Error("a mode did not change it")
	}
}

func TestAPanicCostsAResetAndANotice(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	for name, cause := range map[string]func(*session){
		"scanner": func(s *session) { s.PanicOn("bug"); s.send("bug\n") },
		"screen":  (*session).PanicInScreen,
	} {
		var notices atomic.Int32
		options := scratchOptions(t, "sh", "-c", `trap 'echo redrawn' WINCH; printf '\033[?2004hset'; while :; do read line && echo "got $line"; done`)
		options.Report = func(string, error) { notices.Add(1) }
		s := start(t, options)
		s.waitFor("set")
		cause(s)
		s.waitFor("redrawn")
		testkit.Eventually(t, "later output shows", func() bool { s.send("more\n"); return s.shows("got more") })
		if notices.Load() != 1 || !s.Modes().BracketedPaste {
			t.Errorf("%s: %d notices, and the modes are %+v", name, notices.Load(), s.Modes())
		}
	}
}

// BenchmarkHandover restarts 50 terminals, each with 10,000 lines and a full alternate screen, until a key echoes in all.
func BenchmarkHandover(b *testing.B) {
	data := numbered("\x1b[32m%08d\x1b[0m "+strings.Repeat("y", 70)+"\r\n", 10_000) + "\x1b[?1049h" +
		numbered("\x1b[H\x1b[38;5;33m%08d"+strings.Repeat("\x1b[1m─\x1b[22m", 20), 10_000) + "END"
	programs, sessions := make([]*held, 50), make([]*session, 50)
	for i := range programs {
		programs[i] = hold(b, "sh", "-c", "read go; cat data; exec cat")
		s := programs[i].open(terminal.Options{})
		s.save("data", []byte(data))
		s.send("\n")
		s.waitFor("END")
		s.Compact()
		sessions[i] = s
	}
	for b.Loop() {
		for i, s := range sessions {
			sessions[i] = programs[i].restart(s)
			sessions[i].send("x")
		}
		for i, s := range sessions {
			for s.Unparsed() == 0 {
				continue
			}
			sessions[i].Screen()
		}
	}
}

func TestAHandoverThatADeadDaemonUsedGivesItsScreenButNotItsInput(t *testing.T) {
	h := hold(t, "sh", "-c", `stty raw -echo; echo set; until [ -e go ]; do sleep .01; done; exec cat >got`)
	s := h.open(terminal.Options{})
	s.waitFor("set")
	s.send(strings.Repeat("x", 200_000) + "tail")
	handover := terminal.Bytes(s.Detach())
	s.Close()
	s = h.open(terminal.Options{Handover: handover, Memo: &terminal.Memo{}})
	s.save("go", nil)
	s.send("next")
	testkit.Eventually(t, "the next key arrives", func() bool { return strings.HasSuffix(s.load("got"), "next") })
	if !s.shows("set") || s.IsHandedOver() || strings.Contains(s.load("got"), "tail") {
		t.Errorf("the program got %d bytes, and the screen is %q", len(s.load("got")), s.Text(0))
	}
}
