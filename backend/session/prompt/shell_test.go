package prompt

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"
)

func (s *Shell) own(mark string) { s.Mark(s.Key + ";" + mark) }

// run has the shell report a line as `heed shell-report` does, and start it.
func (s *Shell) run(environ ...string) string {
	var printed bytes.Buffer
	writeReport(&printed, append(environ, "HEED_SHELL_KEY="+s.Key), "")
	for sequence := range strings.SplitSeq(printed.String(), "\a") {
		s.Mark(strings.TrimPrefix(sequence, "\x1b]7771;"))
	}
	s.own(markRun)
	return printed.String()
}

func resting() Shell {
	s := NewShell()
	s.own("prompt;0")
	return s
}

func TestOnlyKeysThatMayBeOnTheLineAreADraft(t *testing.T) {
	for keys, want := range map[string]bool{
		"ls": true, "é\x7f": false, "ls\x15": false, "ls\x01\x15": true, "\x1b[A": true, "\x1b": true, "\t": true, "\x0c": false,
		"\x1b[200~ls\r\x1b[201~": true,
	} {
		s := resting()
		if s.Input([]byte(keys), false); s.HasDraft() != want || s.Phase != AtPrompt {
			t.Errorf("after %q the shell is %+v", keys, s)
		}
	}
}

func TestAStaleLineCountsOnlyIfNoHiddenOneCanHaveBeenTyped(t *testing.T) {
	for keys, want := range map[string]string{"claude": "claude", "\x1b[A": "claude", " nice claude": "", "\x1b[A\x01 nice ": ""} {
		s := resting()
		s.Input([]byte(keys+"\r"), false)
		if s.run("HEED_SHELL_LINE=claude", "HEED_SHELL_STALE=1"); s.Line.Text != want {
			t.Errorf("after %q the line is %q", keys, s.Line.Text)
		}
	}
}

func TestAReportCarriesALongLineAndNoSecret(t *testing.T) {
	s, line := resting(), "echo '\x1b\a\n"+strings.Repeat("é", 4000)+"'"
	if s.run("HEED_SHELL_LINE=" + line); s.Line.Text != line {
		t.Errorf("the line is %q", s.Line.Text)
	}
	printed := s.run("ANTHROPIC_API_KEY=hunter2")
	told, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(printed[strings.LastIndex(printed, ";")+1:], "\a"))
	if err != nil || bytes.Contains(told, []byte("hunter2")) || !bytes.Contains(told, []byte("ANTHROPIC_API_KEY")) {
		t.Errorf("the report is %s (%v)", told, err)
	}
}

func FuzzNothingButAMarkWithTheKeyPutsAShellAtItsPrompt(f *testing.F) {
	f.Add(";prompt;0", "ls\r\x1b[200~\x1b[", "e30=")
	f.Fuzz(func(t *testing.T, output, keys, report string) {
		s := NewShell()
		s.Mark(output)
		s.Input([]byte(keys), len(keys)%2 == 0)
		s.own("report;" + report)
		if s.Phase != Starting {
			t.Errorf("the shell is %+v", s)
		}
		if s.own("prompt;0"); s.Phase != AtPrompt {
			t.Errorf("the shell is %+v", s)
		}
	})
}
