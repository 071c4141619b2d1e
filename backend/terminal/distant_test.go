package terminal_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// pageViewer is a view that takes one frame at a time and does with it what the page does.
type pageViewer struct {
	s            *session
	kind         terminal.ViewKind
	toward, from chan []byte
	cut          func()
	// silent stops its acknowledgements.
	silent bool

	position frame.Position
	output   []byte
	live     bool
	// history and since are what it keeps for a late replay.
	history, since []byte
	isKeeping      bool
	resets, owed   int
}

func (s *session) attachDistant(screenFirst bool) *pageViewer {
	return s.attachAs(terminal.ViewKind{IsDistant: true, ScreenFirst: screenFirst})
}

func (s *session) attachAs(kind terminal.ViewKind) *pageViewer {
	v := &pageViewer{s: s, kind: kind}
	v.connect()
	s.t.Cleanup(func() { v.cut() })
	return v
}

func (v *pageViewer) connect() {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	v.toward, v.from = make(chan []byte, 1<<14), make(chan []byte)
	v.live, v.isKeeping, v.owed = false, false, 0
	served := make(chan struct{})
	kind := v.kind
	kind.From = v.position
	v.kind.IsReturning = true // as the page says from its second connection on
	go func() {
		defer close(served)
		defer close(v.from)
		_ = v.s.ServeAs(ctx, v, kind) // take tells of an early end
	}()
	v.cut = func() { cancel(); <-served }
}

func (v *pageViewer) Read(ctx context.Context) ([]byte, error) {
	select {
	case encoded := <-v.toward:
		return encoded, nil
	case <-ctx.Done():
		return nil, io.EOF
	}
}

func (v *pageViewer) Write(ctx context.Context, encoded []byte) error {
	select {
	case v.from <- slices.Clone(encoded):
		return nil
	case <-ctx.Done():
		return io.EOF
	}
}

func (v *pageViewer) take() {
	v.s.t.Helper()
	received, err := frame.DecodeFromDaemon(<-v.from)
	if err != nil {
		v.s.t.Fatalf("%v, after %q", err, v.output[max(len(v.output)-200, 0):])
	}
	v.owed += received.Owed()
	if !v.silent {
		v.toward <- frame.Ack(received.Owed())
	}
	switch received.Kind {
	case api.FrameReset:
		v.output, v.position, v.live, v.isKeeping = nil, frame.Position{}, false, false
		v.resets++
	case api.FrameLive:
		v.live = true
	case api.FrameOutputAt, api.FrameOutput:
		v.output, v.position = append(v.output, received.Output...), received.Position
		v.since = append(v.since, received.Output...)
	case api.FrameHistory:
		v.takeHistory(received.Wrapped)
	}
}

func (v *pageViewer) takeHistory(wrapped []byte) {
	switch {
	case len(wrapped) == 0:
		v.isKeeping = false
	case wrapped[0] == api.FrameReset:
		v.history, v.since, v.isKeeping = nil, nil, true
	case wrapped[0] == api.FrameOutput:
		v.history = append(v.history, wrapped[frame.HeaderBytes:]...)
	case wrapped[0] == api.FrameLive:
		v.output, v.isKeeping = slices.Concat(v.history, v.since), false
	}
}

func (v *pageViewer) until(done func() bool) {
	v.s.t.Helper()
	for !done() {
		v.take()
	}
}

func (v *pageViewer) endsWith(text string) func() bool {
	return func() bool { return strings.HasSuffix(string(v.output), text) }
}

func (v *pageViewer) hasPosition() bool { return v.position != frame.Position{} }

func (v *pageViewer) text() string { return strings.TrimPrefix(string(v.output), vt.Leftovers) }

// played has printed data and END, and then echoes what it is sent.
func played(t *testing.T, data string) *session {
	s := script(t, "stty raw -echo; printf 'set\\r\\n'; read go; cat data; printf END; exec cat")
	s.save("data", []byte(data))
	s.waitFor("set")
	s.send("\n")
	s.waitFor("END")
	return s
}

func TestDistantViewGetsOnlyWhatItMissed(t *testing.T) {
	lines := numbered("line %d of a full scrollback\r\n", 9000)
	s := played(t, lines)
	v := s.attachDistant(true)
	v.until(v.hasPosition)
	v.cut()
	s.send("missed")
	s.waitFor("missed")
	v.connect()
	v.until(v.endsWith("missed"))
	if v.text() != "set\r\n"+lines+"ENDmissed" || v.owed != len("missed") || !v.live {
		t.Errorf("the view has %d bytes, of which %d came after the drop", len(v.text()), v.owed)
	}
}

func TestDistantViewCutAtAnyFrameLosesAndDoublesNothing(t *testing.T) {
	for _, screenFirst := range []bool{false, true} {
		random := rand.New(rand.NewPCG(16, 1))
		want := "set\r\n" + numbered("old line %d\r\n", 5000) + "END"
		s := played(t, strings.TrimSuffix(strings.TrimPrefix(want, "set\r\n"), "END"))
		v := s.attachDistant(screenFirst)
		for round := range 100 {
			more := numbered("\x1b[3"+fmt.Sprint(round%8)+"m%d 世界 ", random.IntN(400)) + fmt.Sprintf("\r\nround %d.", round)
			s.send(more)
			want += more
			for frames := random.IntN(12); frames > 0 && !v.endsWith(fmt.Sprintf("round %d.", round))(); frames-- {
				v.take()
			}
			if random.IntN(4) == 0 {
				testkit.Must(t, s.Resize(terminal.Size{Cols: 60 + round, Rows: 24}))
			}
			v.cut()
			v.connect()
		}
		v.until(func() bool { return v.hasPosition() && v.endsWith("round 99.")() })
		if v.text() != want {
			t.Errorf("with screenFirst %v, the view has %d bytes of %d", screenFirst, len(v.text()), len(want))
		}
	}
}

func TestPositionThatIsNotInTheJournalGivesAReplay(t *testing.T) {
	t.Run("another terminal's", func(t *testing.T) {
		v := played(t, "one").attachDistant(false)
		v.until(v.hasPosition)
		v.cut()
		v.s = played(t, "the other")
		v.connect()
		v.until(func() bool { return v.live && v.endsWith("END")() })
		if v.text() != "set\r\nthe otherEND" {
			t.Errorf("the view has %q", v.text())
		}
	})
	t.Run("a trimmed one", func(t *testing.T) {
		s := player(t, []byte(repaints()))
		v := s.attachDistant(false)
		v.until(v.hasPosition)
		v.cut()
		s.send("\n")
		s.waitFor("END")
		v.connect()
		if v.take(); v.resets != 2 {
			t.Error("the view was not reset")
		}
	})
}

func TestScreenComesBeforeTheHistoryAndIsRight(t *testing.T) {
	history := numbered("\x1b[32mline %d\x1b[m of the shell's history 世界\r\n", 5000)
	for name, data := range map[string]string{
		"a shell":             history,
		"a full-screen agent": history + "\x1b[?1049h\x1b[?2004h\x1b[?1h\x1b[2Hpainted once 世界\x1b[5;20r\x1b[?6h" + numbered("\x1b[3;4H\x1b[1mspinner %d", 9000),
		"repaints in place":   history + "painted once\r\n\r\n" + numbered("\x1b[A\r\x1b[2K\x1b[35mspinner %d\r\n", 9000),
	} {
		t.Run(name, func(t *testing.T) {
			s := played(t, data)
			v := s.attachDistant(true)
			v.silent = true
			v.until(func() bool { return v.live })
			shown := screen.New(s.Size(), 0)
			shown.Write(v.output)
			if diff := cmp.Diff(s.Screen(), shown.Snapshot()); diff != "" || v.owed > 64<<10 {
				t.Errorf("after %d bytes, the screen differs (-want +got):\n%s", v.owed, diff)
			}
			scanner := vt.NewScanner(s.Size(), vt.Discard{})
			if scanner.Inject(v.output); scanner.State().Modes != s.Modes() {
				t.Errorf("the view has the modes %+v, want %+v", scanner.State().Modes, s.Modes())
			}

			// With nothing acknowledged, the history cannot have ended.
			v.toward <- frame.Input([]byte("typed"))
			v.until(v.endsWith("typed"))
			if v.hasPosition() || v.owed > 250_000 {
				t.Errorf("the echo came after %d bytes", v.owed)
			}

			v.silent = false
			v.toward <- frame.Ack(v.owed)
			v.until(v.hasPosition)
			// The screen stands in for a full-screen program's repaints, and test/reattach has xterm.js check that.
			want := "set\r\n" + data + "ENDtyped"
			onMain, _, isFullScreen := strings.Cut(want, "\x1b[?1049h")
			if !strings.HasPrefix(v.text(), onMain) || (!isFullScreen && v.text() != want) {
				t.Errorf("in the end the view has %d bytes of %d", len(v.text()), len(data))
			}
			shown = screen.New(s.Size(), 0)
			shown.Write(v.output)
			if diff := cmp.Diff(s.Screen(), shown.Snapshot()); diff != "" {
				t.Errorf("in the end the screen differs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDistantViewEndsAFloodWithItsWholeScrollback(t *testing.T) {
	s := player(t, []byte(numbered("line %d\r\n", 400_000)))
	v := s.attachDistant(true)
	v.until(v.hasPosition)
	s.send("\n")
	s.waitFor("END") // the view takes nothing meanwhile, and so falls a scrollback behind
	v.until(func() bool { return v.hasPosition() && v.endsWith("END")() })
	want := strings.TrimPrefix(numbered("line %d\r\n", 400_000), numbered("line %d\r\n", 390_000))
	if !strings.HasSuffix(v.text(), want+"END") {
		t.Errorf("the view lacks some of the last 10,000 lines: it has %d bytes", len(v.text()))
	}
}
