package app

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/siblings"
	"heed/backend/api"
	"heed/backend/sys/process"
)

// NewWindowFlag makes the window's program open a further window.
const NewWindowFlag = "--new-window"

var errTooManyWindows = fmt.Errorf("%d windows are open, which is the limit", siblings.Max)

// place is where a window stands among the others of its daemon.
type place struct {
	mu    sync.Mutex
	state siblings.State
	// opensAt is the terminal that the page is to show when it next loads, if any.
	opensAt string
}

func (p *place) edit(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *place) describe() siblings.State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *place) takeOpening() (terminalID string) {
	p.edit(func() { terminalID, p.opensAt = p.opensAt, "" })
	return terminalID
}

// answer serves another window, or a launch. It waits for nothing, since the toolkit may not have started.
func (w *window) answer(request siblings.Request) siblings.State {
	switch request.Verb {
	case siblings.Show:
		go w.showHere(request.TerminalID, request.Token)
	case siblings.Adopt:
		for _, banner := range request.Banners {
			w.banners.Show(banner)
		}
	case siblings.Withdraw:
		w.banners.Withdraw(request.TerminalID)
	case siblings.Close:
		go w.closeAfterQuit()
	default:
	}
	return w.place.describe()
}

// choose gives the number of the window that is to show a terminal, or with no id, to come to the front.
func (w *window) choose(terminalID string) int {
	return siblings.Choose(append(w.group.Others(), w.place.describe()), terminalID)
}

func (w *window) isChosen(terminalID string) bool { return w.choose(terminalID) == w.group.Own }

func (w *window) isAlone() bool { return len(w.group.Others()) == 0 }

// bannerClicked shows a terminal in the window that is chosen for it.
func (w *window) bannerClicked(terminalID, activationToken string) {
	if chosen := w.choose(terminalID); chosen != w.group.Own {
		if _, answered := w.group.Tell(chosen, siblings.Request{Verb: siblings.Show, TerminalID: terminalID, Token: activationToken}); answered {
			return
		}
	}
	w.showHere(terminalID, activationToken)
}

// showHere has the page show the terminal, if one is named, and then raise the window.
func (w *window) showHere(terminalID, activationToken string) {
	if terminalID == "" {
		w.raise(activationToken)
		return
	}
	runtime.EventsEmit(w.toolkit(), eventBannerClicked, terminalID, activationToken)
	w.unlessPageRaises(func() {
		w.place.edit(func() { w.place.opensAt = terminalID })
		w.raise(activationToken)
		// A page that is only slow hears of this later. The terminal may have closed by now.
		_ = w.daemon.Focus(w.lifetime, terminalID)
	})
}

// followSelect raises the window that is chosen. Every window hears the daemon ask.
func (w *window) followSelect(terminalID string) {
	switch {
	case !w.isChosen(terminalID):
	case terminalID == "":
		w.raise("")
	default:
		// The page asks for this, once it has selected that terminal.
		w.unlessPageRaises(func() { w.raise("") })
	}
}

// withdrawElsewhere passes on the end of a banner. The daemon tells only its newest window, which may not be the sender.
func (w *window) withdrawElsewhere(terminalID string) {
	go w.group.TellOthers(siblings.Request{Verb: siblings.Withdraw, TerminalID: terminalID})
}

// handOver gives the banners of a window that is closing to the one that was used last.
func (w *window) handOver(banners []api.Notification) {
	if len(banners) == 0 {
		return
	}
	if heir := siblings.Choose(w.group.Others(), ""); heir != 0 {
		w.group.Tell(heir, siblings.Request{Verb: siblings.Adopt, Banners: banners})
	}
}

// closeAfterQuit follows a quit in another window, whose question did not name this one's drafts.
func (w *window) closeAfterQuit() {
	if !w.hasDrafts.Load() {
		w.close()
		return
	}
	w.raise("")
	runtime.EventsEmit(w.toolkit(), eventCloseRequested)
}

// NewWindow opens a further window on the same daemon.
func (b *Bridge) NewWindow() error {
	if len(b.window.group.Others())+1 >= siblings.Max {
		return errTooManyWindows
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	other := process.Detached(context.Background(), self, NewWindowFlag)
	other.Env = b.window.environ
	if err := other.Start(); err != nil {
		return fmt.Errorf("cannot open a window: %w", err)
	}
	go func() { _ = other.Wait() }()
	return nil
}

// IsAlone says whether no other window is open on this daemon.
func (b *Bridge) IsAlone() bool { return b.window.isAlone() }

// IsChosen says whether this is the window to show a terminal that the daemon has asked all of them for.
func (b *Bridge) IsChosen(terminalID string) bool { return b.window.isChosen(terminalID) }

// SetShown names the terminals of the tab that the page shows, the active one first.
func (b *Bridge) SetShown(terminalIDs []string) {
	place := &b.window.place
	place.edit(func() { place.state.Shown = terminalIDs })
}

// NoteUse says that the window has got the keyboard.
func (b *Bridge) NoteUse() {
	place := &b.window.place
	place.edit(func() { place.state.UsedAt = time.Now() })
}

// SetCount shows how many tabs need the user on Heed's icon in the launcher or the Dock.
func (b *Bridge) SetCount(count int) {
	<-b.window.ready
	setLauncherCount(count)
}
