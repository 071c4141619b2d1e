//go:build bench

package bench

import (
	"image/color"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"heed/backend/testkit"
	"heed/test/desktop"
)

const (
	// glanceEvery is how often the screen is read, and so the precision of every "painted".
	glanceEvery = time.Millisecond
	// barStep is less than the height of a row of text.
	barStep = 8

	// X keysyms.
	keyEnter    = 0xff0d
	keyShift    = 0xffe1
	keyControl  = 0xffe3
	keyAlt      = 0xffe9
	keyPageDown = 0xff56
)

// barColour is number 201 of the 256, which every terminal paints alike.
var barColour = color.RGBA{R: 0xff, B: 0xff, A: 0xff}

// stage is a desktop whose shells have testdata/profile.sh, with a keyboard that takes no process to press.
type stage struct {
	*desktop.Desktop
	t      *testing.T
	x      *xgb.Conn
	keymap *xproto.GetKeyboardMappingReply
}

func withProfile(t *testing.T) testkit.Option {
	return testkit.WithFile(".bash_profile", readText(t, "testdata/profile.sh"))
}

func newStage(t *testing.T, options ...testkit.Option) *stage {
	options = append([]testkit.Option{withProfile(t), testkit.WithConfig(`theme = "dark"`)}, options...)
	s := &stage{t: t, Desktop: desktop.New(t, options...)}

	xgb.Logger = log.New(io.Discard, "", 0) // it remarks that Xvfb asks for no authority
	// Like Xlib, this takes the abstract socket: a server in another network namespace may replace the file.
	socket, err := net.Dial("unix", "@/tmp/.X11-unix/X"+strings.TrimPrefix(s.Getenv("DISPLAY"), ":"))
	testkit.Must(t, err)
	s.x, err = xgb.NewConnNet(socket)
	testkit.Must(t, err)
	t.Cleanup(s.x.Close)
	testkit.Must(t, xtest.Init(s.x))
	setup := xproto.Setup(s.x)
	s.keymap, err = xproto.GetKeyboardMapping(s.x, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	testkit.Must(t, err)
	return s
}

// press holds keys down in order, and lets them go.
func (s *stage) press(keys ...xproto.Keysym) {
	send := func(kind byte, key xproto.Keysym) {
		code := int(xproto.Setup(s.x).MinKeycode) + slices.Index(s.keymap.Keysyms, key)/int(s.keymap.KeysymsPerKeycode)
		xtest.FakeInput(s.x, kind, byte(code), 0, 0, 0, 0, 0)
	}
	for _, key := range keys {
		send(xproto.KeyPress, key)
	}
	for _, key := range slices.Backward(keys) {
		send(xproto.KeyRelease, key)
	}
}

func (s *stage) enter(line string) {
	s.Output("xdotool", "type", "--", line)
	s.press(keyEnter)
}

// showsBar looks down the middle of the screen, where the window manager puts each window.
func (s *stage) showsBar() bool { return s.showsColour(barColour) }

func (s *stage) showsColour(want color.RGBA) bool {
	bounds := s.Display.Bounds()
	for y := 0; y < bounds.Dy(); y += barStep {
		if s.Display.At(bounds.Dx()/2, y) == want {
			return true
		}
	}
	return false
}

func (s *stage) awaitBar()   { s.watch("the bar is painted", s.showsBar) }
func (s *stage) awaitNoBar() { s.watch("the bar is gone", func() bool { return !s.showsBar() }) }

func (s *stage) watch(what string, painted func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(testkit.Patience); !painted(); time.Sleep(glanceEvery) {
		if time.Now().After(deadline) {
			s.t.Fatalf("timed out waiting until %s; the screen is in %s", what, s.KeepPicture())
		}
	}
}

// timeKeys returns the milliseconds from a key press to the bar.
func (s *stage) timeKeys(keys ...xproto.Keysym) float64 {
	start := time.Now()
	s.press(keys...)
	s.awaitBar()
	return millisecondsSince(start)
}

// timeCommand runs a function of the profile on an empty screen, and returns the milliseconds to the bar.
func (s *stage) timeCommand(command string) float64 {
	s.enter("hold; " + command)
	s.awaitNoBar()
	time.Sleep(settling)
	return s.timeKeys(keyEnter)
}

// settling lets a window finish what the last step began.
const settling = 200 * time.Millisecond

// pauseOffBeat waits for two to three frames, so that samples fall anywhere between two refreshes.
func pauseOffBeat() {
	time.Sleep(time.Duration((2 + rand.Float64()) * frame * float64(time.Millisecond)))
}

// pipe makes a named pipe in the scratch home, and opens it for reading and writing.
func pipe(t *testing.T, home, name string) *os.File {
	path := filepath.Join(home, name)
	testkit.Must(t, syscall.Mkfifo(path, 0o600))
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	testkit.Must(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func write(t *testing.T, to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	testkit.Must(t, err)
}

// awaitByte reads one byte.
func awaitByte(t *testing.T, from *os.File) {
	testkit.Must(t, from.SetReadDeadline(time.Now().Add(testkit.Patience)))
	_, err := from.Read(make([]byte, 1))
	testkit.Must(t, err)
}
