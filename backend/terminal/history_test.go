package terminal_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal"
	"heed/backend/testkit"
)

func restore(t *testing.T, saved []byte) *session {
	t.Helper()
	options := scratchOptions(t, "sh", "-c", "printf 'new shell'; exec cat >typed")
	options.History, options.Size = saved, terminal.Size{Cols: 100, Rows: 30}
	s := start(t, options)
	s.waitFor("new shell")
	return s
}

func sample(t testing.TB) []byte {
	saved, err := os.ReadFile("testdata/history-v1")
	testkit.Must(t, err)
	return saved
}

// record is saved history with one record, which is the given header and output.
func record(t testing.TB, data string) []byte {
	saved := bytes.NewBufferString("heed-history 1\n")
	zipper := gzip.NewWriter(saved)
	_, err := zipper.Write([]byte(data))
	testkit.Must(t, errors.Join(err, zipper.Close()))
	return saved.Bytes()
}

func TestSavedHistoryComesBackAboveTheNewShellWithoutItsModes(t *testing.T) {
	old := player(t, []byte(numbered("\x1b[32mline %d\r\n", 100)+"input box\r\nfooter\x1b[A\x1b[?1049;1003;2004h\x1b[?25l"))
	old.send("\n")
	old.waitFor("END")
	s := restore(t, old.SavedHistory())
	want := slices.Concat([]string{"set"}, strings.Split(numbered("line %d\n", 100)+"input box\nfooter\nnew shell", "\n"))
	if got := s.Text(1000); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if s.Modes() != (terminal.Modes{}) || !strings.Contains(s.attach(true).waitFor("new shell"), "\x1b[32mline 7\r\n") {
		t.Errorf("modes are %+v, or colours were lost", s.Modes())
	}
	if got := restore(t, s.SavedHistory()).Text(1000); !slices.Equal(got[:len(want)], want) {
		t.Errorf("a second restart gave %q", got)
	}
}

func TestSavedHistoryIsBoundedByTheScrollback(t *testing.T) {
	s := script(t, "seq 300000")
	s.SetScrollback(100)
	s.exitCode()
	if got := restore(t, s.SavedHistory()).Text(terminal.DefaultScrollback); len(got) < 100 || len(got) > 8000 || got[len(got)-2] != "300000" {
		t.Errorf("%d lines came back", len(got))
	}
}

func TestCommittedSamplesOpen(t *testing.T) {
	want := []string{"$ make", "ok 世界", "$ vim", "$", "new shell"}
	second, err := os.ReadFile("testdata/history-v2")
	testkit.Must(t, err)
	for _, saved := range [][]byte{sample(t), second} {
		if got := restore(t, saved).Text(100); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEditedHistoryTypesNothing(t *testing.T) {
	s := restore(t, record(t, "\x00\x50\x00\x18\x00\x00\x00\x04\x1b[c\a"))
	s.send(".\n")
	testkit.Eventually(t, "the keys", func() bool { return s.load("typed") != "" })
	if got := s.load("typed"); got != ".\n" {
		t.Errorf("the shell read %q", got)
	}
}

func TestDamagedAndNewerHistoryAreToldApart(t *testing.T) {
	good := sample(t)
	flipped := slices.Clone(good)
	flipped[len(flipped)-20] ^= 1
	for name, test := range map[string]struct {
		saved []byte
		want  error
	}{
		"good":         {good, nil},
		"newer":        {[]byte("heed-history 3\nanything"), terminal.ErrHistoryNewer},
		"other file":   {[]byte("{}"), terminal.ErrHistoryDamaged},
		"truncated":    {good[:len(good)-1], terminal.ErrHistoryDamaged},
		"flipped bit":  {flipped, terminal.ErrHistoryDamaged},
		"no size":      {record(t, "\x00\x00\x00\x00\x00\x00\x00\x01x"), terminal.ErrHistoryDamaged},
		"short record": {record(t, "\x00\x50\x00\x18\xff\xff\xff\xffx"), terminal.ErrHistoryDamaged},
	} {
		if err := terminal.CheckHistory(test.saved); !errors.Is(err, test.want) {
			t.Errorf("%s: %v, want %v", name, err, test.want)
		}
	}
}

func TestOnlyWhatSavedHistoryHoldsMovesTheMainRevision(t *testing.T) {
	s := script(t, `stty -echo; printf '\033[?1049hfull'; read go; printf spinner; read go; printf '\033[?1049lprompt'; read stay`)
	s.waitFor("full")
	before := s.MainRevision()
	s.send("\n")
	if s.waitFor("spinner"); s.MainRevision() != before {
		t.Error("output on the alternate screen moved it")
	}
	testkit.Must(t, s.Resize(terminal.Size{Cols: 70, Rows: 20}))
	resized := s.MainRevision()
	if resized == before {
		t.Error("a resize did not move it")
	}
	s.send("\n")
	if s.waitFor("prompt"); s.MainRevision() == resized {
		t.Error("output on the main screen did not move it")
	}
}
