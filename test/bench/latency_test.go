//go:build bench

package bench

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/client"
	codec "heed/backend/api/frame"
	"heed/backend/testkit"
)

const (
	echoKeys = 1000
	// keyGap lets every process go back to sleep, as it does between a person's keys.
	keyGap     = 2 * time.Millisecond
	typedKeys  = 31
	dotReports = 60
	dotRadius  = 5

	// echoProgram reads each key and writes it back, as a line editor does.
	echoProgram = "stty raw -echo; printf '<>'; exec cat"
	endlessCat  = "while cat flood; do :; done"

	reportBusy = "\x1b]7770;state=busy\a"
	reportIdle = "\x1b]7770;state=idle\a"
)

// keyboard is a client of a daemon or of tmux, with no window in the way.
type keyboard struct {
	send    func(key byte)
	receive func() []byte
}

func (k keyboard) await(output byte) {
	for bytes.IndexByte(k.receive(), output) < 0 {
		continue
	}
}

// timeEcho uses a key that no escape sequence holds.
func (k keyboard) timeEcho() float64 {
	time.Sleep(keyGap)
	start := time.Now()
	k.send('_')
	k.await('_')
	return millisecondsSince(start)
}

// attachAsPage is a visible view on the loopback port, as the page's is.
func attachAsPage(t *testing.T, d *testkit.Daemon, id string) keyboard {
	return keyboardOf(t, dialAsPage(t, d, "/api/terminals/"+id+"/attach"))
}

func dialAsPage(t *testing.T, d *testkit.Daemon, route string) client.Frames {
	ctx := context.Background()
	access, err := d.Client.PageAccess(ctx, api.PageAccessRequest{})
	testkit.Must(t, err)
	options := &websocket.DialOptions{Subprotocols: []string{api.Subprotocol, api.TokenSubprotocol + access.Token}}
	conn, _, err := websocket.Dial(ctx, access.URL+route, options)
	testkit.Must(t, err)
	view := client.Frames{Conn: conn}
	t.Cleanup(view.Close)
	return view
}

func keyboardOf(t *testing.T, view client.Frames) keyboard {
	ctx := context.Background()
	send := func(encoded []byte) { testkit.Must(t, view.Write(ctx, encoded)) }
	send(codec.Visible(true))
	unacknowledged := 0
	return keyboard{
		send: func(key byte) { send(codec.Input([]byte{key})) },
		receive: func() []byte {
			encoded, err := view.Read(ctx)
			testkit.Must(t, err)
			received, err := codec.DecodeFromDaemon(encoded)
			testkit.Must(t, err)
			// Acknowledging takes a write, which is kept out of most samples.
			if unacknowledged += len(received.Output); unacknowledged >= echoKeys {
				send(codec.Ack(unacknowledged))
				unacknowledged = 0
			}
			return received.Output
		},
	}
}

func attachToTmux(t *testing.T, d *testkit.Daemon) keyboard {
	return keyboardOfTmux(t, d, startOnPty(t, command(d, tmux(t, d, "new-session", echoProgram)...)))
}

// keyboardOfTmux takes the pty of a client whose server is in d's home.
func keyboardOfTmux(t *testing.T, d *testkit.Daemon, master *os.File) keyboard {
	testkit.Eventually(t, "tmux runs the program", func() bool {
		screen, _ := command(d, tmux(t, d, "capture-pane", "-p")...).Output()
		return strings.Contains(string(screen), "<>")
	})
	buffer := make([]byte, os.Getpagesize())
	return keyboard{
		send: func(key byte) { write(t, master, string(key)) },
		receive: func() []byte {
			n, err := master.Read(buffer)
			testkit.Must(t, err)
			return buffer[:n]
		},
	}
}

func measureEcho(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t))
	writeFlood(t, d.Home)
	id := d.Open(shellRunning(echoProgram))
	d.AwaitText(id, "<>")
	own, peer := attachAsPage(t, d, id), attachToTmux(t, d)
	quiet := interleave(echoKeys, map[string]func() float64{heed: own.timeEcho, "tmux": peer.timeEcho})
	middle := medians(quiet)
	median := middle.takeOwn()
	r.add("key to echo, median", median, "ms", noHigher(median/middle["tmux"]), middle)

	flooder := d.Open(shellRunning(endlessCat))
	busy := collect(echoKeys, own.timeEcho).quantile(0.99)
	testkit.Must(t, d.Client.CloseTerminal(context.Background(), flooder))
	testkit.Must(t, command(d, tmux(t, d, "new-window", "-d", endlessCat)...).Run())
	beside := figures{"quiet": quiet[heed].quantile(0.99), "tmux": collect(echoKeys, peer.timeEcho).quantile(0.99)}
	r.add("key to echo, p99, another tab flooding", busy, "ms", atMost(busy-beside["quiet"], frame, "ms more"), beside)
}

// measureTyping has no target: it shows what the window adds to the echo.
func measureTyping(t *testing.T, r *report) {
	delays := inEachTerminal(t, func(_ string, w *window) float64 {
		w.enter("blink")
		w.awaitNoBar()
		return collect(typedKeys, func() float64 {
			pauseOffBeat()
			delay := w.timeKeys('x')
			w.press('x')
			w.awaitNoBar()
			return delay
		}).median()
	})
	own := delays.takeOwn()
	r.add("key until painted, median", own, "ms", noHigher(own/delays["tmux"]), delays)
}

// openReporter opens a tab whose program prints what is written to the returned pipe.
func openReporter(t *testing.T, d *testkit.Daemon) (id string, reports *os.File) {
	reports = pipe(t, d.Home, "reports")
	return d.Open(api.NewTerminal{Command: []string{"cat", reports.Name()}}), reports
}

// The dark theme's colours.
var (
	workingDot  = color.RGBA{R: 0x6a, G: 0xa5, B: 0xff, A: 0xff}
	finishedDot = color.RGBA{R: 0x4f, G: 0xd1, B: 0x8b, A: 0xff}
)

func measureDot(t *testing.T, r *report) {
	s := newStage(t)
	s.openHeed()
	_, reports := openReporter(t, s.Daemon)
	write(t, reports, reportBusy)
	time.Sleep(settling)
	write(t, reports, reportIdle)
	green := func() image.Rectangle {
		return s.Display.Find(s.Display.Bounds(), func(c color.RGBA) bool { return c == finishedDot })
	}
	s.watch("a finished dot is painted", func() bool { return !green().Empty() })
	time.Sleep(settling)
	// The count above the tabs is green too; the tab's dot is at the bottom left.
	area := green()
	dot := image.Pt(area.Min.X+dotRadius, area.Max.Y-dotRadius)

	timeReport := func(sequence string, colour color.RGBA) float64 {
		pauseOffBeat()
		start := time.Now()
		write(t, reports, sequence)
		s.watch("the dot changes", func() bool { return s.Display.At(dot.X, dot.Y) == colour })
		return millisecondsSince(start)
	}
	var delays samples
	for range dotReports {
		delays = append(delays, timeReport(reportBusy, workingDot), timeReport(reportIdle, finishedDot))
	}
	p95 := delays.quantile(0.95)
	r.add("report until its dot is painted, p95", p95, "ms", atMost(p95/frame, 2, "frames"), figures{"median": delays.median()})
}
