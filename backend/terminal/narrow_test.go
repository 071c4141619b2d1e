package terminal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal"
	"heed/backend/testkit"
)

func TestNoSizeLosesHistoryFromTheTextOrTheSavedScrollback(t *testing.T) {
	t.Parallel()
	var want []string
	for i := range 600 {
		want = append(want, fmt.Sprintf("line-%03d-%s", i, strings.Repeat("x", 60)))
	}
	options := scratchOptions(t, "sh", "-c", "stty -echo; echo set; read go; cat wide; read go; cat narrow; read stay")
	options.Scrollback = 700
	s := start(t, options)
	s.save("wide", []byte(strings.Join(want[:400], "\n")+"\n"))
	s.save("narrow", []byte(strings.Join(want[400:], "\n")+"\nEND\n"))
	s.waitFor("set")
	s.send("\n")
	s.waitFor("line-399")
	for _, size := range []terminal.Size{{Cols: 2, Rows: 1}, {Cols: 200, Rows: 60}, {Cols: 10, Rows: 4}} {
		testkit.Must(t, s.Resize(size))
	}
	s.send("\n")
	s.waitFor("END")
	savedWhileNarrow := s.SavedHistory()
	testkit.Must(t, s.Resize(terminal.Size{Cols: 80, Rows: 24}))

	options = scratchOptions(t, "cat")
	options.Scrollback, options.History = 700, savedWhileNarrow
	for name, each := range map[string]*session{"the terminal": s, "the restored one": start(t, options)} {
		got := slices.DeleteFunc(each.Text(700), func(line string) bool { return line == "set" || line == "END" || line == "" })
		if !slices.Equal(got, want) {
			t.Errorf("%s has %d rows, from %q to %q", name, len(got), got[0], got[len(got)-1])
		}
	}
}

func TestAViewGetsTenColumnsAtLeast(t *testing.T) {
	t.Parallel()
	s := script(t, "cat")
	s.attach(true).resize(2, 3)
	testkit.Eventually(t, "the terminal is resized", func() bool { return s.Size() == terminal.Size{Cols: 10, Rows: 3} })
}
