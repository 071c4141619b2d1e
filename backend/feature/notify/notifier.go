// Package notify is the one policy for calling the user: which banners, chimes
// and commands follow from a terminal's status, and when a banner goes again.
// It does not decide what deserves attention, and nothing waits for a delivery.
//
// The Notifier decides, the dispatcher queues what it decides, and desktop carries that out in
// child processes. The ledger passes those on to the next daemon. Notifier.mu is taken before the ledger's lock.
package notify

import (
	"context"
	"io"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
)

// chimeGap makes one chime of a burst, such as ten agents that finish in the same second.
const chimeGap = 1500 * time.Millisecond

// Options connects a Notifier to the daemon. Its functions are called from the
// Notifier's own goroutines, Window and OnNotify in order.
type Options struct {
	// Environ returns an environment with the latest desktop session's variables, at once.
	// Login, for notifyCommand, adds what the user's rc files set, and may wait for them.
	Environ, Login func() []string
	// Window sends a banner or withdraw event, and is false when no window takes it.
	Window func(api.Event) bool
	// OnNotify hears of each notification that is not muted, whatever the banner and sound settings.
	OnNotify func(api.Notification)
	// IsUnattended reports whether the user is at another machine, which then shows the banners and plays the chimes.
	IsUnattended func() bool
	// Helper is a command line that runs the function Helper.
	Helper []string
	// StateFolder is where a helper keeps the icon for its banner.
	StateFolder string
	// HolderPID is the process that outlives the daemon. A helper that the daemon leaves behind ends with it.
	HolderPID int
	Memos     *memo.Store
	// Report raises a problem.
	Report func(problem string, cause error)
}

// outlet is how notifications leave the daemon. Its calls block until done, or until ctx ends.
type outlet interface {
	// banner returns once the banner is up, with a wait for its end. The end of ctx withdraws it.
	banner(ctx context.Context, start starter, notification api.Notification) (wait func(), err error)
	chime(ctx context.Context, start starter, kind api.Attention) error
	// command writes its complaints to stderr, unless that is nil.
	command(ctx context.Context, start starter, line string, notification api.Notification, stderr io.Writer) error
}

// Notifier applies the policy. It is safe for concurrent use, and only Test and Close block.
type Notifier struct {
	dispatch     *dispatcher
	memos        memo.Table[terminalMemo]
	guard        *guard.Guard
	isUnattended func() bool

	mu        sync.Mutex
	settings  api.Settings
	terminals map[string]*tracked
	lastChime map[api.Attention]time.Time
	closed    bool
	// hasTakenOver is set by the first Configure.
	hasTakenOver bool
}

// tracked is what the policy remembers of one terminal.
type tracked struct {
	terminal api.Terminal
	focused  bool
	// banner is the notification on show, or nil.
	banner *api.Notification
	// bannerIsPanes is set if that is about a tmux pane that the terminal does not show. It stays until the user comes.
	bannerIsPanes bool

	// leftAt is since when the terminal has been blocked and unwatched, or zero.
	leftAt   time.Time
	reminder *time.Timer
	reminded bool
}

// New returns a Notifier that shows and plays nothing until Configure is called.
func New(options Options) *Notifier {
	return newNotifier(options, desktop{helper: options.Helper, holderPID: options.HolderPID, stateFolder: options.StateFolder, environ: options.Environ, login: options.Login})
}

func newNotifier(options Options, out outlet) *Notifier {
	guard := guard.New("notifications", options.Report)
	return &Notifier{
		dispatch:     newDispatcher(options, out, guard),
		memos:        memo.NewTable[terminalMemo](options.Memos, "notified.1"),
		guard:        guard,
		isUnattended: options.IsUnattended,
		terminals:    map[string]*tracked{},
		lastChime:    map[api.Attention]time.Time{},
	}
}

// Configure applies settings at once, also to banners on show and reminders that are pending.
func (n *Notifier) Configure(settings api.Settings) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.settings = settings
	if !n.hasTakenOver {
		n.hasTakenOver = true
		n.guard.Run(n.takeOver)
	}
	for id := range n.terminals {
		n.change(id, func(t *tracked) { n.observe(t, t.terminal) })
	}
}

// Announce calls the user to a terminal whose turn ended, or that asks, while they were not watching.
func (n *Notifier) Announce(terminal api.Terminal, kind api.Attention) {
	if kind == "" || kind == api.AttentionNone {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.change(terminal.ID, func(t *tracked) {
		if kind == api.AttentionNeedsInput {
			// Each request has a reminder of its own, even when the terminal was blocked all along.
			t.reminded = false
			t.leftAt = time.Time{}
		}
		n.observe(t, terminal)
		n.send(t, compose(terminal, kind, false))
	})
}

// AnnouncePane calls the user to a tmux pane, while its terminal goes on showing a more urgent one.
func (n *Notifier) AnnouncePane(pane api.Terminal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.change(pane.ID, func(t *tracked) {
		n.send(t, compose(pane, pane.Attention, false))
		t.bannerIsPanes = t.banner != nil && !n.isSilenced(t)
	})
}

// Observe takes each change of a terminal, to withdraw its banner and to time its reminder.
func (n *Notifier) Observe(terminal api.Terminal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.change(terminal.ID, func(t *tracked) { n.observe(t, terminal) })
}

// SetFocused says whether the user is watching a terminal, which needs no reminder then.
func (n *Notifier) SetFocused(id string, focused bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.terminals[id] == nil && !focused {
		return
	}
	n.change(id, func(t *tracked) {
		t.focused = focused
		if focused {
			n.withdraw(t)
		}
		n.schedule(t)
	})
}

// Closed forgets a terminal, and withdraws its banner.
func (n *Notifier) Closed(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.forget(id)
}

func (n *Notifier) forget(id string) {
	t := n.track(id)
	delete(n.terminals, id)
	n.memos.Drop(id)
	t.stopReminder()
	n.withdraw(t)
}

// Close ends every delivery, and returns when none is left.
func (n *Notifier) Close() {
	n.silence()
	n.dispatch.close()
}

func (n *Notifier) silence() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closed = true
	for _, t := range n.terminals {
		t.stopReminder()
	}
}

func (n *Notifier) track(id string) *tracked {
	if n.terminals[id] == nil {
		n.terminals[id] = n.recall(id)
	}
	return n.terminals[id]
}

// change edits what is known of a terminal, and its memo. After a panic the terminal starts afresh. The caller holds the lock.
func (n *Notifier) change(id string, edit func(*tracked)) {
	n.guard.RunOrReset(func() {
		t := n.track(id)
		edit(t)
		n.keepMemo(t)
	}, func() { n.forget(id) })
}

func (n *Notifier) observe(t *tracked, terminal api.Terminal) {
	previous := t.terminal
	t.terminal = terminal
	mayShow := n.settings.Banners && !n.settings.DoNotDisturb
	if t.banner != nil && (!mayShow || terminal.Muted || !t.bannerIsPanes && isStale(*t.banner, previous, terminal)) {
		n.withdraw(t)
	}
	n.schedule(t)
}

func isStale(banner api.Notification, previous, now api.Terminal) bool {
	if banner.Reminder {
		// A reminder may be for a request that was seen long ago, and so has no attention to clear.
		return now.State != api.StateBlocked || now.Attention != previous.Attention
	}
	return now.Attention != banner.Kind
}

// schedule brings a terminal's reminder in line with its status and the settings.
func (n *Notifier) schedule(t *tracked) {
	t.stopReminder()
	blocked := t.terminal.State == api.StateBlocked && !t.terminal.Exited
	t.reminded = t.reminded && blocked
	if !blocked || t.focused {
		t.leftAt = time.Time{}
		return
	}
	if t.leftAt.IsZero() {
		t.leftAt = time.Now()
	}
	// A reminder that falls due in silence is kept until that ends.
	if t.reminded || n.isSilenced(t) || n.settings.RemindAfterSeconds <= 0 {
		return
	}
	due := t.leftAt.Add(time.Duration(n.settings.RemindAfterSeconds) * time.Second)
	var timer *time.Timer
	timer = time.AfterFunc(time.Until(due), func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if t.reminder == timer {
			n.change(t.terminal.ID, n.remind)
		}
	})
	t.reminder = timer
}

func (n *Notifier) remind(t *tracked) {
	t.reminded = true
	n.keepMemo(t) // first, so that a crash cannot make two reminders
	n.send(t, compose(t.terminal, api.AttentionNeedsInput, true))
}

func (t *tracked) stopReminder() {
	if t.reminder != nil {
		t.reminder.Stop()
		t.reminder = nil
	}
}

func (n *Notifier) isSilenced(t *tracked) bool {
	return n.closed || t.terminal.Muted || n.settings.DoNotDisturb
}

func (n *Notifier) send(t *tracked, c call) {
	if n.isSilenced(t) {
		return
	}
	notification := c.Notification
	n.dispatch.publish(notification)
	isUserHere := n.isUnattended == nil || !n.isUnattended()
	if isUserHere && n.settings.Banners {
		n.withdraw(t)
		t.banner = &c.banner
		n.dispatch.show(c.banner)
	}
	if isUserHere && n.settings.Sound && time.Since(n.lastChime[notification.Kind]) >= chimeGap {
		n.lastChime[notification.Kind] = time.Now()
		n.dispatch.chime(notification.Kind)
	}
	if n.settings.NotifyCommand != "" {
		n.dispatch.command(n.settings.NotifyCommand, notification)
	}
}

func (n *Notifier) withdraw(t *tracked) {
	if t.banner != nil {
		n.dispatch.withdraw(t.banner.TerminalID)
		t.banner, t.bannerIsPanes = nil, false
	}
}
