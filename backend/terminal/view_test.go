package terminal_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/testkit"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// repaints cannot be skipped, and are more than the journal and a view's window hold together.
func repaints() string {
	return numbered("\x1b[H\x1b]2;"+strings.Repeat("-", 700)+"\x1b\\frame %d;", 10_000)
}

func TestKeysArriveInOrder(t *testing.T) {
	keys := numbered("%d世 ", 10_000)
	s := script(t, fmt.Sprintf(`stty raw -echo; echo set; head -c %d >keys`, len(keys)))
	s.waitFor("set")
	v := s.attach(true)
	for key := range slices.Chunk([]byte(keys), 5) { // cuts through characters
		v.typeKeys(string(key))
	}
	if s.exitCode(); s.load("keys") != keys {
		t.Error("the program got other bytes")
	}
}

func TestOutputArrivesInOrder(t *testing.T) {
	lines := numbered("%d 世界 é\r\n", 100_000)
	s := player(t, []byte(lines))
	s.SetScrollback(100_000)
	v := s.attach(true)
	s.send("\n")
	if v.waitFor("END") != "set\r\n"+lines+"END" {
		t.Error("the view got other bytes")
	}
}

func TestLargePasteReachesASlowReaderWhole(t *testing.T) {
	paste := "\x1b[200~" + numbered("строка %d 世界 👍\r", 40_000) + "\x1b[201~"
	const answer = "\x1b[?1;2c"
	s := script(t, fmt.Sprintf(`stty raw -echo; echo set; head -c 1 >got; printf '\033[c'; echo asked
		until [ -e go ]; do sleep 0.02; done; head -c %d >>got`, len(paste)+len(answer)))
	s.waitFor("set")
	v := s.attach(true)
	v.typeKeys(paste)
	v.waitFor("asked")
	s.send("x")

	other := script(t, "read line; echo got $line")
	other.send("through\n")
	other.waitFor("got through")

	s.save("go", nil)
	if s.exitCode(); len(paste) < 1<<20 || s.load("got") != paste+answer+"x" {
		t.Errorf("the program got %d bytes of a paste of %d, or in another order", len(s.load("got")), len(paste))
	}
}

func TestDroppedInputReachesNobodyAndLaterInputDoes(t *testing.T) {
	later := strings.Repeat("later", 100_000)
	s := script(t, fmt.Sprintf(`stty raw -echo; echo set; until [ -e go ]; do sleep 0.02; done; head -c %d >got`, len(later)))
	s.waitFor("set")
	s.send(strings.Repeat("dropped\n", 100_000))
	testkit.Must(t, s.DropInput())
	s.send(later)
	s.save("go", nil)
	if s.exitCode(); s.load("got") != later {
		t.Errorf("the program read %.40q", s.load("got"))
	}
}

func TestOutputHasNoGapAcrossADeadView(t *testing.T) {
	s := script(t, `stty -echo; i=0; while read go; do seq $i $((i+999)); i=$((i+1000)); done`)
	for round := range 5 {
		v := s.attach(true)
		v.freeze(true)
		s.send("\n")
		v.detach()
		s.send("\n")
		s.waitFor(fmt.Sprint(round*2000 + 1999))
	}
	if got := strings.Fields(s.attach(true).waitFor("9999")); !slices.Equal(got, strings.Fields(numbered("%d ", 10_000))) {
		t.Errorf("got %d lines", len(got))
	}
}

func TestReplayKeepsModesAndRepeatsNoQueryBellOrClipboardWrite(t *testing.T) {
	const modes = "\x1b[?1049h\x1b[?1002h\x1b[?1006h\x1b[?2004h"
	const once = "\a\x1b]52;c;aGk=\x1b\\"
	const answers = "\x1b]7501;?\a\x1b[?1;2c\x1b[5;10R\x1b[?2004;1$y"
	s := script(t, `stty raw -echo; read go; cat data; exec cat >typed`)
	s.save("data", []byte(modes+"\x1b[5;8H世\x1b]7501;?\a\x1b[c\x1b[6n\x1b[?2004$p\x1b]52;c;?\a"+once+"END"))
	testkit.Eventually(t, "raw mode", func() bool { canonical, echo := s.LineMode(); return !canonical && !echo })
	first, second := s.attach(true), s.attach(false)
	s.send("\n")
	for _, v := range []*viewer{first, second} {
		v.waitFor("END")
		v.waitFor(once)
	}
	if got := s.attach(true).waitFor("END"); got != modes+"\x1b[5;8H世END" {
		t.Errorf("replayed %q", got)
	}
	s.send(".")
	testkit.Eventually(t, "the last key", func() bool { return strings.HasSuffix(s.load("typed"), ".") })
	if got := s.load("typed"); got != answers+"." {
		t.Errorf("the program read %q", got)
	}
	if got := s.Modes(); got != (terminal.Modes{Alternate: true, Mouse: 1002, MouseEncoding: 1006, BracketedPaste: true}) {
		t.Errorf("modes %+v", got)
	}
}

func TestVisibleViewJumpsOverAPlainFlood(t *testing.T) {
	lines := numbered("\x1b[32m%080d\r\n", 100_000)
	s := player(t, []byte(lines))
	v := s.attach(true)
	v.freeze(true)
	s.send("\n")
	s.waitFor("END")
	v.freeze(false)
	kept := lines[len(lines)-(terminal.DefaultScrollback+s.Size().Rows)*len(lines)/100_000:] + "END"
	v.until("a whole scrollback", func() bool { return v.live && strings.HasSuffix(string(v.output), kept) })
	if got := v.waitFor("END"); len(got) > len(lines)/4 {
		t.Errorf("the view was sent %d of %d bytes", len(got), len(lines))
	}
}

// restingRevision lets the program run as far as it can.
func (s *session) restingRevision() int {
	const pollsAtRest = 5
	last, polls := s.Revision(), 0
	testkit.Eventually(s.t, "the output rests", func() bool {
		if polls++; s.Revision() != last {
			last, polls = s.Revision(), 0
		}
		return polls == pollsAtRest
	})
	return int(last)
}

func TestViewBehindAFloodGetsTheLastScreenBeforeTheScrollback(t *testing.T) {
	s := script(t, `read go; seq -f %080g 5000; read go; seq -f %080g 30000; printf END; read stay`)
	v := s.attach(true)
	v.freeze(true)
	s.send("\n")
	v.until("a full window", func() bool { return len(v.output) >= 256<<10 })
	s.send("\n")
	s.waitFor("END")
	// One acknowledgement frees the window, and the replay waits for the next.
	v.mu.Lock()
	before := len(v.output)
	v.frozen = false
	v.acknowledge()
	v.frozen = true
	v.mu.Unlock()
	if got := v.waitFor("END")[before:]; !strings.Contains(got, fmt.Sprintf("%080d", 30_000-s.Size().Rows)) || len(got) > 1<<17 {
		t.Errorf("the view got %d bytes up to the end, or not the last screen", len(got))
	}
	v.freeze(false)
	oldest := fmt.Appendf(nil, "%080d", 30_000-terminal.DefaultScrollback)
	v.until("the scrollback", func() bool { return v.live && bytes.Contains(v.output, oldest) })
}

func TestVisibleViewHoldsBackWhatCannotBeSkipped(t *testing.T) {
	t.Parallel()
	frames := repaints()
	s := player(t, []byte(frames))
	v := s.attach(true)
	v.freeze(true)
	s.send("\n")
	// The view takes a little at a time, and the program must never be far ahead of it.
	for received := 0; received < len(frames); {
		v.freeze(false)
		v.freeze(true)
		ahead := s.restingRevision()
		v.until("more output", func() bool {
			more := len(v.output) > received || len(v.output) >= len(frames)
			received = len(v.output)
			return more
		})
		if ahead -= received; ahead > 1<<20 {
			t.Fatalf("the program ran %d bytes ahead", ahead)
		}
	}
	if v.freeze(false); v.waitFor("END") != "set\r\n"+frames+"END" {
		t.Error("the view got other bytes")
	}
}

func TestViewThatStopsReadingIsLeftBehindAndReplayed(t *testing.T) {
	for name, visible := range map[string]bool{"hidden": false, "visible": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := player(t, []byte("\x1b[?2004h"+repaints()))
			v := s.attach(visible)
			v.freeze(true)
			s.send("\n")
			s.waitFor("END")
			v.freeze(false)
			if got := v.waitFor("frame 9999;END"); !strings.Contains(got[:200], "\x1b[?2004h") {
				t.Errorf("the replay starts %.200q", got)
			}
			v.until("a second replay", func() bool { return v.resets > 1 && v.live })
		})
	}
}

func TestSizeFollowsTheViewUsedLast(t *testing.T) {
	s := script(t, `while read go; do stty size; done`)
	window, remote := s.attach(true), s.attach(true)
	window.resize(5000, 40)
	remote.waitForSize(1000, 40)
	remote.resize(0, 0)
	remote.resize(60, 20)
	window.waitForSize(60, 20)
	window.typeKeys("\n")
	s.waitFor("40 1000")
	remote.typeKeys("\n")
	s.waitFor("20 60")
	remote.detach()
	window.waitForSize(1000, 40)
	if err := s.Resize(terminal.Size{Cols: 80}); err == nil {
		t.Error("a size without rows was accepted")
	}
}

func TestOnlyAProgramThatTakesFocusReportsIsToldOfItsSizeTwice(t *testing.T) {
	const counter = `trap 'n=$((n+1)); echo "signal $n: $(stty size)"' WINCH; echo set; while :; do read line && echo "$line after $n"; done`
	plain, focused := script(t, counter), script(t, `printf '\033[?1004h'; `+counter)
	plain.waitFor("set")
	testkit.Must(t, plain.Resize(terminal.Size{Cols: 60, Rows: 20}))
	plain.waitFor("signal 1: 20 60")
	focused.waitFor("set")
	// A shell that is kept waiting takes the two signals for one, so another size follows every few seconds.
	began := time.Now()
	testkit.Eventually(t, "one size is signalled twice", func() bool {
		rows := 20 + int(time.Since(began)/(5*time.Second))
		testkit.Must(t, focused.Resize(terminal.Size{Cols: 60, Rows: rows}))
		return strings.Count(strings.Join(focused.Text(0), "\n"), fmt.Sprintf(": %d 60", rows)) == 2
	})
	plain.send("asked\r")
	plain.waitFor("asked after 1")
}

func TestCursorQueryAfterAResizeGetsTheViewsPosition(t *testing.T) {
	s := script(t, `stty raw -echo; printf '> '; read go; printf '\033[6n'; head -c 6 >answer`)
	s.waitFor(">")
	v := s.attach(true)
	v.resize(70, 30)
	v.waitForSize(70, 30)
	v.toward <- frame.Cursor(2, 6)
	v.typeKeys("\n")
	if s.exitCode(); s.load("answer") != "\x1b[7;3R" {
		t.Errorf("answered %q", s.load("answer"))
	}
}

func TestMalformedFrameEndsOnlyThatView(t *testing.T) {
	s := script(t, "cat")
	good := s.attach(true)
	good.toward <- []byte{200, 1, 2} // from a newer window
	for _, malformed := range [][]byte{{}, {api.FrameAck, 1}, {api.FrameResize}} {
		bad := s.attach(true)
		bad.toward <- malformed
		if <-bad.served; bad.err == nil || !strings.Contains(bad.err.Error(), "frame") {
			t.Errorf("%v ended the view with %v", malformed, bad.err)
		}
	}
	good.typeKeys("still here")
	good.waitFor("still here")
}
