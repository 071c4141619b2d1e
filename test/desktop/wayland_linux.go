package desktop

import (
	"context"
	_ "embed"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/testkit"
)

// nobody runs the compositor for a test that runs as root, which sway will not be.
const nobody = 65534

//go:embed config/sway.conf
var swayConfig string

// NewWayland starts a desktop with a headless sway and no X server. Its Display is as of the last Capture.
func NewWayland(t testing.TB, options ...testkit.Option) *Desktop {
	t.Helper()
	d := newWithBus(t, options...)
	runtime := d.startSway()
	d.Setenv("XDG_RUNTIME_DIR", runtime)
	for name, pattern := range map[string]string{"WAYLAND_DISPLAY": "wayland-?", "SWAYSOCK": "sway-ipc.*"} {
		testkit.Eventually(t, "sway makes "+pattern, func() bool {
			found, _ := filepath.Glob(filepath.Join(runtime, pattern))
			d.Setenv(name, strings.Join(found, ""))
			return len(found) == 1
		})
	}
	// With no keyboard on the seat, no window has the focus. This one stays, and types nothing.
	d.Start("wtype", "-s", "2000000")
	testkit.Eventually(t, "the seat has a keyboard", func() bool { return strings.Contains(d.Peek("swaymsg", "-t", "get_inputs"), "keyboard") })
	d.Capture()
	return d
}

// startSway returns the folder of its sockets.
func (d *Desktop) startSway() string {
	d.t.Helper()
	folder, err := os.MkdirTemp("", "sway") // short enough for a socket, and in a place that nobody can reach
	testkit.Must(d.t, err)
	d.t.Cleanup(func() { _ = os.RemoveAll(folder) })
	config := filepath.Join(folder, "config")
	testkit.Must(d.t, os.WriteFile(config, []byte(swayConfig), 0o644))
	command := d.Program(context.Background(), "sway", "--config", config)
	command.Dir = folder
	command.Env = []string{"HOME=" + folder, "XDG_RUNTIME_DIR=" + folder, "WLR_BACKENDS=headless", "WLR_RENDERER=pixman"}
	if os.Getuid() == 0 {
		testkit.Must(d.t, os.Chown(folder, nobody, nobody))
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	d.StartProgram(command)
	return folder
}

// Capture brings the Display of a Wayland desktop up to date.
func (d *Desktop) Capture() *Display {
	d.t.Helper()
	path := filepath.Join(d.Folder, "screen.png")
	d.Output("grim", "-l", "0", path)
	file, err := os.Open(path)
	testkit.Must(d.t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	testkit.Must(d.t, err)
	d.Display = displayOf(picture)
	return d.Display
}

func displayOf(picture image.Image) *Display {
	bounds := picture.Bounds()
	pixels := make([]byte, 0, 4*bounds.Dx()*bounds.Dy())
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			r, g, b, _ := picture.At(x, y).RGBA()
			pixels = append(pixels, byte(b>>8), byte(g>>8), byte(r>>8), 0)
		}
	}
	return &Display{pixels: pixels, rowBytes: 4 * bounds.Dx(), bounds: bounds}
}
