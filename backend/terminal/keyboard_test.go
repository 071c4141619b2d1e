package terminal_test

import (
	"encoding/json"
	"testing"

	"golang.org/x/sys/unix"

	"heed/backend/terminal"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

var editorsKeyboard = vt.Keyboard{Stack: 0x0107, Level: 2}

// startEditor runs, at the prompt of a shell with no marks, a program that Heed does not know and that asks for encoded keys.
func startEditor(s *session, rest string) (group int) {
	s.save("editor", []byte(`printf '\033[>1u\033[>7u\033[>4;2mediting\n'; `+rest))
	s.waitFor("ready>")
	s.send("sh editor\r")
	s.waitFor("editing")
	s.expectKeyboard(editorsKeyboard)
	return s.ForegroundGroup()
}

func (s *session) expectKeyboard(want vt.Keyboard) {
	s.t.Helper()
	if got := s.Modes().Keyboard; got != want {
		s.t.Fatalf("the keyboard is %+v, want %+v", got, want)
	}
}

func TestAShellGetsPlainKeysAfterAnyProgramIsKilled(t *testing.T) {
	for _, shell := range [][]string{{"sh", "-i"}, {"bash", "--norc"}, {"zsh", "-f"}} {
		s := start(t, scratchOptions(t, shell...))
		testkit.Must(t, unix.Kill(startEditor(s, "read stay"), unix.SIGKILL))
		s.waitForNextPrompt()
		s.expectKeyboard(vt.Keyboard{})
	}
}

// With no job control, the shell and its commands are one job, as they are behind ssh.
func TestAShellWhoseJobsCannotBeSeenGetsPlainKeys(t *testing.T) {
	s := start(t, scratchOptions(t, "bash", "--norc"))
	s.waitFor("ready>")
	s.save("agent", []byte(`printf '\033[?2004h\033[>7u\033[>4;2mediting\n'; read go
		printf '\033[<u\033[>7u\033[?2004hasserted\n'; read go; kill -KILL $$`))
	s.send("set +m; sh agent\r")
	for _, stage := range []string{"editing", "asserted"} {
		s.waitFor(stage)
		s.expectKeyboard(vt.Keyboard{Stack: 7, Level: 2})
		s.send("\r")
	}
	testkit.Eventually(t, "plain keys", func() bool { return s.Modes().Keyboard.IsPlain() })
}

func TestAStoppedJobGetsItsKeyboardBack(t *testing.T) {
	s := start(t, scratchOptions(t, "bash", "--norc"))
	testkit.Must(t, unix.Kill(startEditor(s, `trap 'echo again' CONT; while :; do read stay; done`), unix.SIGSTOP))
	s.waitForNextPrompt()
	s.expectKeyboard(vt.Keyboard{})
	s.send("fg\r")
	s.waitFor("again")
	s.expectKeyboard(editorsKeyboard)
}

func TestAJobThatCleansUpBeforeItStopsGetsNothingBack(t *testing.T) {
	s := start(t, scratchOptions(t, "bash", "--norc"))
	startEditor(s, `read go; printf '\033[<2u\033[>4m'; kill -STOP $$; echo again; read stay`)
	s.send("\r")
	s.waitForNextPrompt()
	s.send("fg\r")
	s.waitFor("again")
	s.expectKeyboard(vt.Keyboard{})
}

func TestTheKeyboardAndItsJobOutliveTheDaemon(t *testing.T) {
	crash := func(h *held, s *session) *session {
		var memo terminal.Memo
		stored, err := json.Marshal(s.Memo())
		testkit.Must(t, err)
		testkit.Must(t, json.Unmarshal(stored, &memo))
		history := s.SavedHistory()
		s.Detach()
		s.Close()
		return h.open(terminal.Options{Memo: &memo, History: history})
	}
	for _, next := range []func(*held, *session) *session{(*held).restart, crash} {
		h := hold(t, "sh", "-i")
		s := h.open(terminal.Options{})
		group := startEditor(s, "read stay")
		s = next(h, s)
		s.expectKeyboard(editorsKeyboard)
		shown := vt.NewScanner(s.Size(), vt.Discard{})
		shown.Scan([]byte(s.attach(true).waitFor("\x1b[>4;2m")), nil)
		if got := shown.State().Keyboard; got != (vt.Keyboard{Stack: 7, Level: 2}) {
			t.Errorf("a new view has %+v", got)
		}
		testkit.Must(t, unix.Kill(group, unix.SIGKILL))
		s.waitForNextPrompt()
		s.expectKeyboard(vt.Keyboard{})
	}
}

func TestANewShellBelowSavedHistoryGetsPlainKeys(t *testing.T) {
	old := script(t, `printf '\033[>7u\033[>4;2m\033[?1049h\033[>1uediting'; read stay`)
	old.waitFor("editing")
	options := scratchOptions(t, "sh", "-i")
	options.History = old.SavedHistory()
	start(t, options).expectKeyboard(vt.Keyboard{})
}

func TestAViewsEncodedKeysArePlainOnceNobodyAsksForThem(t *testing.T) {
	s := script(t, `stty raw -echo; printf '\033[>7uon'; head -n1 >first; printf '\033[<uoff'; head -n1 >second
		printf '\033[=5ufish'; head -n1 >third; echo done`)
	const keys = "\x1b[99;5u\x1b[99;5:3u\x1b[46;5u\n"
	view := s.attach(true)
	for _, stage := range []string{"on", "off"} {
		s.waitFor(stage)
		view.typeKeys(keys)
	}
	s.waitFor("fish")
	view.typeKeys("\x1b[100;1:3u")
	view.typeKeys("\x1b[27u\n")
	s.waitFor("done")
	if first, second, third := s.load("first"), s.load("second"), s.load("third"); first != keys || second != "\x03\n" || third != "\x1b[27u\n" {
		t.Errorf("the program read %q, then %q, and then %q", first, second, third)
	}
}

func TestCtrlCInterruptsAProgramThatReadsLinesWithTheProtocolOn(t *testing.T) {
	s := script(t, `trap 'exit 7' INT; printf '\033[>7uon'; while :; do sleep 0.05; done`)
	s.waitFor("on")
	s.attach(true).typeKeys("\x1b[99;5u")
	if code := s.exitCode(); code != 7 {
		t.Errorf("it ended with %d", code)
	}
}

func TestTheReleaseOfTheKeyThatEndedAProgramReachesNoOther(t *testing.T) {
	for typedAhead, want := range map[string]string{"": "\n", "ls": "ls\x1b[99;5:3u\n"} {
		s := script(t, `stty raw -echo; printf '\033[>7uon'; until [ -e leave ]; do sleep 0.01; done
			printf '\033[<uoff'; until [ -e next ]; do sleep 0.01; done; head -n1 >got; echo done`)
		s.waitFor("on")
		s.send(typedAhead)
		s.send("\x1b[99;5:3u")
		testkit.Eventually(t, "the keys to wait in the pty", s.HasUnreadInput)
		s.save("leave", nil)
		s.waitFor("off")
		s.send("\n")
		s.save("next", nil)
		if s.waitFor("done"); s.load("got") != want {
			t.Errorf("after %q the next program read %q", typedAhead, s.load("got"))
		}
	}
}
