package terminal_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"heed/backend/terminal"
	"heed/backend/testkit"
)

// startAgent runs, at a real shell's prompt, a program that holds an agent's modes until it reads a line.
func startAgent(t *testing.T, shell ...string) (s *session, group int) {
	s = start(t, scratchOptions(t, shell...))
	s.save("agent", []byte(`printf '\033[?1049h\033[?1003;1006;1004;2004h\033[?25l\033[31mthinking'; read line
		printf 'last frame\033[?1003;1000;1006;1004;2004l\033[?25h\033[?1049l'; echo goodbye`))
	s.waitFor("ready>")
	s.send("sh agent\r")
	s.waitFor("thinking")
	group = s.ForegroundGroup()
	s.ResetModesAfter(group)
	return s, group
}

func (s *session) waitForNextPrompt() {
	s.t.Helper()
	testkit.Eventually(s.t, "the next prompt", func() bool { return strings.Count(strings.Join(s.Text(0), "\n"), "ready>") >= 2 })
}

func TestKilledAgentsModesAreResetBeforeThePrompt(t *testing.T) {
	for _, test := range []struct {
		shell []string
		paste bool
	}{
		{[]string{"sh", "-i"}, false},
		{[]string{"bash", "--norc"}, true},
		{[]string{"zsh", "-f"}, true},
		{[]string{"fish", "-C", "function fish_prompt; echo 'ready> '; end"}, true},
	} {
		t.Run(test.shell[0], func(t *testing.T) {
			s, group := startAgent(t, test.shell...)
			testkit.Must(t, unix.Kill(group, unix.SIGKILL))
			s.waitForNextPrompt()
			testkit.Eventually(t, "only the shell's own modes", func() bool {
				modes := s.Modes()
				return modes == terminal.Modes{BracketedPaste: test.paste}
			})
		})
	}
}

func TestCleanExitIsLeftAsItIs(t *testing.T) {
	for range 20 { // the exit races with the read of the last output
		s, _ := startAgent(t, "bash", "--norc")
		s.send("\r")
		s.waitForNextPrompt()
		if got, want := s.Text(0), []string{"ready> sh agent", "goodbye", "ready>"}; !slices.Equal(got, want) || !s.Modes().BracketedPaste {
			t.Fatalf("screen %q, modes %+v", got, s.Modes())
		}
		s.Close()
	}
}

func TestSuspendedAgentsDeathLeavesTheShellsModes(t *testing.T) {
	s, group := startAgent(t, "bash", "--norc")
	s.send("\x1a")
	s.waitFor("ready>")
	if !s.Modes().Alternate {
		t.Fatal("a suspension was taken for a death")
	}
	testkit.Must(t, unix.Kill(group, unix.SIGKILL))
	testkit.Eventually(t, "the shell to reap it", func() bool { return unix.Kill(group, 0) != nil })
	s.send("typing")
	if s.waitFor("typing"); !s.Modes().BracketedPaste {
		t.Error("the prompt lost its paste mode")
	}
}

func TestDeadCommandKeepsItsScreenButNotTheMouse(t *testing.T) {
	s := script(t, `printf '\033[?1049;1003;1004hcrashed'; exit 1`)
	if s.exitCode(); s.Modes() != (terminal.Modes{Alternate: true}) || !s.shows("crashed") {
		t.Errorf("modes %+v, screen %q", s.Modes(), s.Text(0))
	}
}

func TestAMouseReportThatOutlivesItsModeReachesNoProgram(t *testing.T) {
	s := script(t, `stty -echo; printf '\033[?1003;1006hon'; head -n1 >first; printf '\033[?1003loff'; head -n1 >second; echo done`)
	view := s.attach(true)
	for _, stage := range []string{"on", "off"} {
		s.waitFor(stage)
		view.typeKeys("\x1b[<35;3;4M")
		view.typeKeys("key\r")
	}
	s.waitFor("done")
	if first, second := s.load("first"), s.load("second"); first != "\x1b[<35;3;4Mkey\n" || second != "key\n" {
		t.Errorf("the program read %q, and then %q", first, second)
	}
}
