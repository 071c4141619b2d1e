package app

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/banner"
	"heed/app/siblings"
	"heed/backend/api"
	"heed/backend/api/client"
)

// Events for the page.
const (
	eventCommand          = "command" // an item of the menu bar, which only macOS has
	eventFilesDropped     = "files-dropped"
	eventCloseRequested   = "close-requested"
	eventBannerClicked    = "banner-clicked"
	eventFirstShellFailed = "first-shell-failed"
)

const (
	// closeHint is the entry in dismissedHints for "programs keep running".
	closeHint = "closeKeepsRunning"
	// closePatience keeps a hung daemon or notification service from holding the window open.
	closePatience = time.Second
	// pagePatience is how long the page has to show a terminal and raise the window, before that is done without it.
	pagePatience = 2 * time.Second
)

// window joins the toolkit's window to the daemon and the desktop.
type window struct {
	daemon   *daemonLink
	instance *instance
	sizes    *sizeMemory
	sidebar  *sidebarMemory
	banners  *banner.Board
	// stateFolder is the daemon's.
	stateFolder string

	group siblings.Group
	place place
	// membership ends the answers to the other windows.
	membership io.Closer

	// lifetime ends when the window has closed.
	lifetime context.Context
	end      context.CancelFunc

	// environ is the environment from before the toolkit added to it, for the programs that the window starts.
	environ []string

	ready chan struct{}
	wails context.Context // set once ready is closed

	pageRaises pageRaises
	hasDrafts  atomic.Bool
	closing    atomic.Bool // the next request to close is granted
}

func newWindow(daemon *client.Client, only *instance, stateFolder string) *window {
	w := &window{instance: only, stateFolder: stateFolder, environ: launchEnvironment(), ready: make(chan struct{})}
	w.sizes = newSizeMemory(stateFolder, only.number)
	w.sidebar = newSidebarMemory(stateFolder, only.number)
	w.group = siblings.Group{DaemonSocket: daemon.Socket(), Own: only.number}
	w.lifetime, w.end = context.WithCancel(context.Background())
	w.daemon = &daemonLink{Client: daemon, environ: w.environ, onEvent: w.handle, onShellFailure: w.firstShellFailed}
	w.banners = banner.NewBoard(newBannerService(w))
	return w
}

// join makes the window known to the others. Beside one of them it opens where it was last, and not where they are.
func (w *window) join(launch Launch) (err error) {
	w.place.state = siblings.State{Number: w.group.Own, UsedAt: time.Now()}
	w.place.opensAt = launch.TerminalID
	if launch.NewWindow && !w.isAlone() {
		w.place.opensAt = w.sizes.recall().TerminalID
	}
	w.membership, err = w.group.Listen(w.answer)
	return err
}

// toolkit returns the context that Wails' runtime functions need.
func (w *window) toolkit() context.Context {
	<-w.ready
	return w.wails
}

func (w *window) started(ctx context.Context) {
	w.wails = ctx
	close(w.ready)
	runtime.OnFileDrop(ctx, func(x, y int, paths []string) {
		runtime.EventsEmit(ctx, eventFilesDropped, x, y, paths)
	})
	go w.instance.serve(w.raise)
	go w.closeOnSignal()
	startForPlatform(w)
}

// closeOnSignal closes without the hint, since nobody is there to read it.
func (w *window) closeOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Reset(syscall.SIGINT, syscall.SIGTERM) // Wails' own handler would close a second time
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	<-signals
	w.close()
}

// handle does what needs no page, so that banners come even while that is hung or loading.
func (w *window) handle(event api.Event) {
	switch event.Type {
	case api.EventBanner:
		w.banners.Show(*event.Notification)
		w.withdrawElsewhere(event.Notification.TerminalID)
	case api.EventWithdraw:
		w.banners.Withdraw(event.TerminalID)
		w.withdrawElsewhere(event.TerminalID)
	case api.EventClosed:
		w.banners.Withdraw(event.TerminalID)
	case api.EventSnapshot:
		w.banners.Retain(func(banner api.Notification) bool { return mayStillHold(banner, event.Snapshot) })
	case api.EventSelect:
		go w.followSelect(event.TerminalID)
	}
}

// mayStillHold keeps a host's banner, which the daemon withdraws once it has reached that host again.
func mayStillHold(banner api.Notification, snapshot *api.Snapshot) bool {
	if banner.Host != "" {
		return slices.ContainsFunc(snapshot.Hosts, func(host api.Host) bool { return host.Name == banner.Host })
	}
	return slices.ContainsFunc(snapshot.Terminals, func(t api.Terminal) bool {
		return t.ID == banner.TerminalID && t.Attention != api.AttentionNone
	})
}

// unlessPageRaises stands in for a page that is hung or loading.
func (w *window) unlessPageRaises(instead func()) {
	asked := time.Now()
	time.AfterFunc(pagePatience, func() {
		if !w.pageRaises.claim(asked) && w.lifetime.Err() == nil {
			instead()
		}
	})
}

func (w *window) firstShellFailed(err error) {
	runtime.EventsEmit(w.toolkit(), eventFirstShellFailed, err.Error())
}

func (w *window) close() {
	w.closing.Store(true)
	runtime.Quit(w.toolkit())
}

// holdClose lets the page ask about drafts and say, once, that programs keep running.
// A second request always closes, so a hung page holds nothing.
func (w *window) holdClose(ctx context.Context) bool {
	if !w.closing.Load() && (w.hasDrafts.Load() || w.owesCloseHint()) && !w.closing.Swap(true) {
		runtime.EventsEmit(ctx, eventCloseRequested)
		return true
	}
	if !runtime.WindowIsFullscreen(ctx) {
		width, height := runtime.WindowGetSize(ctx)
		if err := w.sizes.remember(size{width, height, runtime.WindowIsMaximised(ctx)}, w.place.describe().Shown...); err != nil {
			log.Printf("cannot remember the window's size: %v", err)
		}
	}
	return false
}

func (w *window) owesCloseHint() bool {
	ctx, cancel := context.WithTimeout(w.lifetime, closePatience)
	defer cancel()
	settings, err := w.daemon.Settings(ctx)
	if err != nil || slices.Contains(settings.DismissedHints, closeHint) || !w.isAlone() {
		return false
	}
	terminals, _ := w.daemon.Terminals(ctx)
	return slices.ContainsFunc(terminals, func(t api.Terminal) bool { return t.Running })
}

// closed takes the banners down, since a click on one could no longer lead anywhere. Another window puts them up again.
func (w *window) closed(context.Context) {
	w.end()
	w.membership.Close()
	banners := w.banners.Showing()
	w.banners.Close(closePatience)
	w.handOver(banners)
}
