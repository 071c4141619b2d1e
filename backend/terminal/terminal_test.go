package terminal_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"heed/backend/sys/process"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

func TestKeysReachTheProgramAndItsOutputTheScreenAndViews(t *testing.T) {
	s := script(t, `read name; printf 'hello %s\033]7770;state=idle\a' "$name"; exit 3`)
	v := s.attach(true)
	v.typeKeys("世界\r")
	if code := s.exitCode(); code != 3 {
		t.Errorf("exit code %d, want 3", code)
	}
	if got, want := s.Text(0), []string{"世界", "hello 世界"}; !slices.Equal(got, want) {
		t.Errorf("screen %q, want %q", got, want)
	}
	if got := v.waitFor("hello 世界"); got != "世界\r\nhello 世界" {
		t.Errorf("view got %q", got)
	}
	if want := []vt.Event{{Kind: vt.Plain, Text: "idle"}}; !slices.Equal(s.events, want) || string(s.typed) != "世界\r" {
		t.Errorf("observer saw %v and %q", s.events, s.typed)
	}
	if err := s.Write(input.FromUser, []byte("x")); !errors.Is(err, terminal.ErrExited) {
		t.Errorf("write after exit: %v", err)
	}
}

func TestStartNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(*terminal.Options){
		"no program":                   func(o *terminal.Options) { o.Argv = nil },
		"no-such-program":              func(o *terminal.Options) { o.Argv = []string{"no-such-program"} },
		"./missing: no such file":      func(o *terminal.Options) { o.Argv = []string{"./missing"} },
		"/dev/null: permission denied": func(o *terminal.Options) { o.Argv = []string{"/dev/null"} },
		"/gone: no such file":          func(o *terminal.Options) { o.Dir += "/gone" },
		"/dev/null: not a directory":   func(o *terminal.Options) { o.Dir = "/dev/null" },
		"1001x24":                      func(o *terminal.Options) { o.Size.Cols = 1001 },
		"80x501":                       func(o *terminal.Options) { o.Size.Rows = 501 },
		"damaged":                      func(o *terminal.Options) { o.History = []byte("junk") },
	} {
		options := scratchOptions(t, "sh")
		spoil(&options)
		if _, err := terminal.Start(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not say %q", err, want)
		}
	}
}

func TestProgramGetsOnlyTheGivenEnvironment(t *testing.T) {
	options := scratchOptions(t, "/usr/bin/env")
	options.Env = nil
	s := start(t, options)
	s.exitCode()
	if text := s.Text(0); len(text) > 0 {
		t.Errorf("inherited %d lines", len(text))
	}
}

func TestExitIsSeenThoughABackgroundJobHoldsThePty(t *testing.T) {
	s := script(t, `trap '' HUP; sleep 600 & echo $! >pid; echo last words; kill -TERM $$`)
	if code := s.exitCode(); code != 128+int(unix.SIGTERM) || !s.shows("last words") {
		t.Errorf("exit code %d, screen %q", code, s.Text(0))
	}
	if err := unix.Kill(s.pidIn("pid"), unix.SIGKILL); err != nil {
		t.Errorf("the job should have lived: %v", err)
	}
}

func (s *session) pidIn(name string) (pid int) {
	s.t.Helper()
	testkit.Eventually(s.t, "a process id", func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(s.load(name)))
		return pid > 0
	})
	return pid
}

func TestCloseKillsAProgramThatIgnoresHangUp(t *testing.T) {
	t.Parallel()
	s := script(t, `trap '' HUP; echo deaf; exec sleep 600`)
	s.waitFor("deaf")
	v := s.attach(true)
	s.Close()
	if err := unix.Kill(s.PID(), 0); !errors.Is(err, unix.ESRCH) {
		t.Errorf("the program is still there: %v", err)
	}
	if code := s.exitCode(); code != 128+int(unix.SIGKILL) {
		t.Errorf("exit code %d", code)
	}
	if <-v.served; v.err != nil {
		t.Errorf("the view ended with %v", v.err)
	}
}

func TestCloseKillsAForegroundJobThatOutlivesItsShell(t *testing.T) {
	t.Parallel()
	s := start(t, scratchOptions(t, "bash", "--norc"))
	s.send(`sh -c 'trap "" HUP; echo $$ >pid; exec sleep 600'` + "\r")
	job := s.pidIn("pid")
	s.Close()
	testkit.Eventually(t, "the job is gone", func() bool {
		_, err := process.Inspect(job)
		return errors.Is(err, process.ErrGone)
	})
}

func TestCloseLetsAProgramCleanUp(t *testing.T) {
	s := script(t, `trap 'echo saved >state; exit' HUP; echo armed; while :; do read x; done`)
	s.waitFor("armed")
	s.Close()
	if got := s.load("state"); got != "saved\n" {
		t.Errorf("state is %q", got)
	}
}

func TestLineModeAndForegroundFollowTheProgram(t *testing.T) {
	s := script(t, `read a; stty -echo; echo secret; read b; stty -icanon; echo keys; read c`)
	for _, step := range []struct {
		shows           string
		canonical, echo bool
	}{{"", true, true}, {"secret", true, false}, {"keys", false, false}} {
		s.waitFor(step.shows)
		if canonical, echo := s.LineMode(); canonical != step.canonical || echo != step.echo {
			t.Errorf("at %q: canonical %v, echo %v", step.shows, canonical, echo)
		}
		if got := s.ForegroundGroup(); got != s.PID() {
			t.Errorf("foreground group %d, want %d", got, s.PID())
		}
		s.send("\n")
	}
}

func TestTextHoldsHistoryAboveAFullScreenProgram(t *testing.T) {
	s := script(t, `seq 30000; printf '\033[?1049h\033[Heditor'; read stay`)
	s.waitFor("editor")
	want := []string{"editor"}
	for n := 30000; len(want) < 500; n-- {
		want = slices.Insert(want, 0, strconv.Itoa(n))
	}
	if got := s.Text(500); !slices.Equal(got, want) {
		t.Errorf("got %d lines, from %q to %q", len(got), got[0], got[len(got)-1])
	}
	if got := s.Text(0); !slices.Equal(got, []string{"editor"}) {
		t.Errorf("screen %q", got)
	}
}

func TestNoticeIsAFaintLineOfItsOwnAndStaysText(t *testing.T) {
	s := script(t, `printf 'half\033[3'; read go; printf '1mred'; read stay`)
	s.waitFor("half")
	s.Notice("it \x1b[?1049hfailed")
	s.send("\n")
	s.waitFor("red")
	if got := s.Screen(); !slices.Equal(got.Lines[:4], []string{"half", "it [?1049hfailed", "", "red"}) || got.Undimmed[1] != "" {
		t.Errorf("screen %q", got.Lines[:4])
	}
}

func TestManyTerminalsLeaveNoProcessOrDescriptor(t *testing.T) {
	descriptors := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	before := descriptors()
	for i := range 200 {
		s := start(t, scratchOptions(t, "cat"))
		if i%2 == 0 {
			s.send(fmt.Sprintln(i) + "\x04")
			s.exitCode()
		}
		s.Close()
		if err := unix.Kill(s.PID(), 0); !errors.Is(err, unix.ESRCH) {
			t.Fatalf("process %d remains: %v", s.PID(), err)
		}
	}
	testkit.Eventually(t, "the descriptors to close", func() bool { return descriptors() <= before })
}
