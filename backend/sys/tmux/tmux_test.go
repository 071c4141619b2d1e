package tmux

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"heed/backend/testkit"
)

func TestTheSocketIsChosenAsTmuxDoes(t *testing.T) {
	own := "tmux-" + strconv.Itoa(os.Getuid())
	for _, c := range []struct{ line, variable, want string }{
		{"tmux", "", "/tmp/" + own + "/default"},
		{"tmux attach -t -S", "", "/tmp/" + own + "/default"},
		{"tmux -2uL work new", "", "/tmp/" + own + "/work"},
		{"tmux -f -S -Lwork", "TMUX_TMPDIR=/run", "/run/" + own + "/work"},
		{"tmux -L work -S /a/socket", "TMUX=/b,1,0", "/a/socket"},
		{"tmux -L work", "TMUX=/b,1,0", "/tmp/" + own + "/work"},
		{"tmux attach", "TMUX=/b,1,0", "/b"},
		{"tmux -S", "", "/tmp/" + own + "/default"},
	} {
		if got := socketOf(strings.Fields(c.line), strings.Fields(c.variable)); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.variable, c.line, got, c.want)
		}
	}
}

func TestAPrefixIsKnownByTheBytesOfItsKey(t *testing.T) {
	for prefix, want := range map[string]string{"C-b": "\x02", "C-Space": "\x00", "M-a": "\x1ba", "`": "`", "F12": "", "None": ""} {
		if got := (Client{Prefix: prefix}).PrefixKey(); got != want {
			t.Errorf("%s: got %q, want %q", prefix, got, want)
		}
	}
}

func TestNamesAndScreensThatLookLikeAnAnswerStayText(t *testing.T) {
	program, err := exec.LookPath("tmux")
	testkit.Must(t, err)
	server := Server{Program: program, Socket: filepath.Join(t.TempDir(), "s")}
	tmux := func(args ...string) error {
		command := exec.CommandContext(t.Context(), program, append([]string{"-u", "-f", os.DevNull, "-S", server.Socket}, args...)...)
		command.Env = []string{"PATH=/usr/bin:/bin"}
		return command.Run()
	}
	testkit.Must(t, tmux("new-session", "-d", "-n", "pane é; client", "printf 'pane\\n%%9 #{pane_id}\\n'; cat"))
	defer func() { testkit.Must(t, tmux("kill-server")) }()

	var answer Answer
	testkit.Eventually(t, "the pane has printed", func() bool {
		answer, _ = server.Ask([]string{"%0", "%7"})
		return answer.Screens["%0"].CursorRow == 2
	})
	if len(answer.Panes) != 1 || answer.Panes[0].Window != "0:pane é; client" || len(answer.Clients) != 0 {
		t.Errorf("got %+v", answer)
	}
	if lines := answer.Screens["%0"].Lines; lines[0] != "pane" || lines[1] != "%9 #{pane_id}" {
		t.Errorf("got %q", lines)
	}
}

func TestAskingStartsNoServer(t *testing.T) {
	program, err := exec.LookPath("tmux")
	testkit.Must(t, err)
	server := Server{Program: program, Socket: filepath.Join(t.TempDir(), "s")}
	if _, err := server.Ask(nil); err == nil {
		t.Error("a server that does not exist answered")
	}
	if _, err := os.Stat(server.Socket); err == nil {
		t.Error("there is a socket now")
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add("|client|7|$0|99|C-b\n|pane|%0|8|$0|0:api|1|1|title|1 2 3 4\n|screen|%0|1|\na\nb\n|styled|%0|\n\x1b[1ma\n")
	f.Add("|screen|%0|-4||styled|%1|x|pane|")
	f.Fuzz(func(t *testing.T, output string) {
		answer := parse(output, "|")
		for _, screen := range answer.Screens {
			if screen.CursorRow < 0 || screen.CursorRow >= len(screen.Lines) {
				t.Errorf("the cursor is in row %d of %d", screen.CursorRow, len(screen.Lines))
			}
		}
		for _, client := range answer.Clients {
			if key := client.PrefixKey(); len(key) > 2 {
				t.Errorf("the prefix %q is %q", client.Prefix, key)
			}
		}
	})
}

func FuzzSocket(f *testing.F) {
	f.Add("tmux -2uL work -S", "TMUX=,1,0")
	f.Fuzz(func(t *testing.T, line, variable string) {
		if socketOf(strings.Split(line, " "), []string{variable}) == "" {
			t.Error("no socket")
		}
	})
}
