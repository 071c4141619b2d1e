package app

import (
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/linux"

	"heed/app/banner"
	"heed/app/gtk"
	"heed/app/portal"
	"heed/backend/sys/dbusbanner"
)

const (
	linkOpener = "xdg-open"
	// desktopID names the desktop entry and the icon, by which a desktop knows the window and its banners.
	desktopID = "heed"
	// heapGrowth is how far the page's heap grows between collections. At WebKit's own 2, the
	// terminals that the page has let go pile up by hundreds of megabytes. No child inherits it.
	heapGrowth = "1.3"
)

func prepareForPlatform(settings *options.App, _ *window) error {
	// Wails passes OnDemand to WebKit as "always", and its Always as WebKit's obsolete "on demand".
	policy := linux.WebviewGpuPolicyOnDemand
	// The page reaches only loopback, so its first request need not wait for the desktop's proxy settings.
	tuning := map[string]string{"JSC_smallHeapGrowthFactor": heapGrowth, "GIO_USE_PROXY_RESOLVER": "dummy"}
	if !drawsWithGPU() {
		policy = linux.WebviewGpuPolicyNever
		// GTK would spend a tenth of a second on starting software OpenGL, and WebKit would warn that it is missing.
		tuning["GDK_GL"], tuning["WEBKIT_DISABLE_DMABUF_RENDERER"] = "disable", "1"
	}
	for name, value := range tuning {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	settings.Linux = &linux.Options{Icon: icon, ProgramName: desktopID, WebviewGpuPolicy: policy}
	if err := gtk.Prepare(desktopID, name); err != nil {
		return err
	}
	// Wails centres the size that it asked for, so a window that the desktop shrinks would lie partly off the screen.
	settings.Width, settings.Height = gtk.Fit(settings.Width, settings.Height)
	return nil
}

func drawsWithGPU() bool { return useGPU(os.Getenv("HEED_GPU"), "/") }

// useGPU follows choice if that is on or off. Otherwise it wants a GPU to be there, since emulating one
// is slower than plain drawing, and avoids NVIDIA's own driver, with which WebKitGTK often stays blank.
func useGPU(choice, root string) bool {
	if choice == "on" || choice == "off" {
		return choice == "on"
	}
	devices, _ := filepath.Glob(filepath.Join(root, "dev/dri/renderD*"))
	_, err := os.Stat(filepath.Join(root, "proc/driver/nvidia"))
	return len(devices) > 0 && err != nil
}

func startForPlatform(w *window) {
	gtk.GuardPage()
	// A desktop without the portal leaves the choice to GTK's theme.
	_ = portal.WatchDarkStyle(w.lifetime, gtk.PreferDark)
}

// awaitKeyRelease follows every native dialog. WebKitGTK would take the repeats of the key that closed it for new presses.
func awaitKeyRelease() { gtk.AwaitKeyRelease() }

func clipboardPicture() []byte { return gtk.ClipboardPicture() }

func newBannerService(w *window) banner.Service {
	return banner.NewFreedesktop(dbusbanner.Options{
		AppName:   name,
		DesktopID: desktopID,
		OnClick:   w.bannerClicked,
		OnGone:    func(terminalID string) { w.banners.NoteGone(terminalID) },
	}, w.stateFolder)
}

func (w *window) raise(activationToken string) {
	<-w.ready
	gtk.Raise(activationToken)
}
