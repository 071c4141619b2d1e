package reattach

import (
	"testing"

	"heed/backend/terminal"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

func TestUnderlinesComeBackWithSavedHistory(t *testing.T) {
	s := newStage(t, startRenderer(t))
	s.play([]byte("\x1b[4:3;58;2;9;8;7mcurly \x1b[21;58;5;4mdouble\x1b[m\r\n"))
	restored := &session{t: t}
	var err error
	restored.Terminal, err = terminal.Start(terminal.Options{
		Argv: []string{"cat"}, Dir: s.dir, Env: []string{"PATH=/usr/bin:/bin"},
		Size: terminal.Size{Cols: 120, Rows: 36}, Scrollback: scrollback, Observer: restored, History: s.SavedHistory(),
	})
	testkit.Must(t, err)
	defer restored.Close()
	expectSame(t, "the underlined row", s.expected().MainCells[1], s.render(t, restored.attach().recorded()).MainCells[1])
}

func TestUndoingOriginModeLeavesTheCursorWhereItIs(t *testing.T) {
	const output = "\x1b[3;9r\x1b[?6h\x1b[?7l\x1b[2;5H"
	render, scanner := startRenderer(t), vt.NewScanner(terminal.Size{Cols: 80, Rows: 24}, vt.Discard{})
	scanner.Scan([]byte(output), nil)
	want := render(t, []step{{Data: []byte("\x1b[4;5H")}})
	expectSame(t, "the terminal", want, render(t, []step{{Data: []byte(output)}, {Data: scanner.State().Undo()}}))
}
