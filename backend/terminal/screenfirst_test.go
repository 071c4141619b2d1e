package terminal_test

import (
	"strings"
	"testing"

	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/terminal/vt"
)

// hidden returns a view like the page's, which has all of a long terminal and has then been hidden.
func hidden(t *testing.T, history string) (*session, *pageViewer) {
	s := played(t, history)
	v := s.attachAs(terminal.ViewKind{ScreenFirst: true})
	v.until(func() bool { return v.live && !v.isKeeping })
	v.toward <- frame.Visible(false)
	// The echo of a bell shows that the daemon has taken the frame before it.
	v.toward <- frame.Input([]byte("\a"))
	v.until(v.endsWith("\a"))
	v.owed = 0
	return s, v
}

func TestAHiddenViewGetsOnlyClipboardWritesAndThenWhatItMissed(t *testing.T) {
	const copied = "\x1b]52;c;aGk=\x1b\\"
	s, v := hidden(t, numbered("line %d of the history\r\n", 5000))
	s.send("missed" + copied)
	if v.until(v.endsWith(copied)); v.owed != len(copied) {
		t.Errorf("the hidden view got %d bytes", v.owed)
	}
	v.toward <- frame.Visible(true)
	if v.until(v.endsWith("missed")); v.resets != 1 || v.owed != len(copied+"missed") {
		t.Errorf("showing it took %d resets and %d bytes", v.resets-1, v.owed)
	}
}

func TestAViewThatHasMissedMuchGetsTheScreenFirst(t *testing.T) {
	history, missed := numbered("line %d of the history\r\n", 3000), numbered("line %d, which the view has missed\r\n", 4000)
	s, v := hidden(t, history)
	s.send(missed + "LAST")
	s.waitFor("LAST")
	v.toward <- frame.Visible(true)
	v.until(func() bool { return v.resets == 2 && v.live })
	if picture := string(v.output); !strings.HasPrefix(picture, vt.Leftovers) || !strings.Contains(picture, "LAST") || len(picture) > 16<<10 {
		t.Errorf("the view was live after %d bytes", len(picture))
	}
	if v.until(func() bool { return !v.isKeeping }); v.text() != "set\r\n"+history+"END"+missed+"LAST" {
		t.Errorf("in the end the view has %d bytes", len(v.text()))
	}
}

func TestAViewThatIsBehindSendsAShellNoFocusReport(t *testing.T) {
	s, v := hidden(t, "\x1b[?1004h")
	v.toward <- frame.Input([]byte("\x1b[I"))
	v.toward <- frame.Input([]byte("\x1b[?1004l, off"))
	s.waitFor(", off")
	v.toward <- frame.Input([]byte("\x1b[I"))
	v.toward <- frame.Input([]byte("."))
	v.toward <- frame.Visible(true)
	if v.until(v.endsWith(".")); !strings.HasSuffix(v.text(), "\x1b[1I\x1b[?1004l, off.") {
		t.Errorf("the program echoed %q", v.text())
	}
}
