package hosts

import (
	"context"
	"errors"
	"log"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
)

const (
	// The pause before a new try doubles from firstPause to lastPause, and starts anew after a link that lasted steadyLink.
	firstPause = 250 * time.Millisecond
	lastPause  = 15 * time.Second
	steadyLink = 10 * time.Second
)

// ErrRemoved ends the event stream of a host that has been removed.
var ErrRemoved = errors.New("the host was removed")

// Host is one host, with or without a link.
type Host struct {
	service *Service
	name    string
	route   carrier.Route
	mirror  *mirror
	viewers *viewers
	// isUnsaved is set while announcedUntil is ahead of the file.
	isUnsaved atomic.Bool
	// retry wakes a host that needs a login.
	retry   chan struct{}
	removed context.Context
	remove  context.CancelCauseFunc

	// steering covers the goroutine that keeps the link up, of which there is one at a time.
	steering  sync.Mutex
	stopLink  func()
	isRetired bool

	mu     sync.Mutex
	status api.Host
	// link is nil while requests cannot be carried, and failure then says why.
	link           *link
	failure        error
	announcedUntil time.Time
	lastLinkID     string
	// desktop is that of the client that last set the host up, until a window comes.
	desktop map[string]string
}

func newHost(service *Service, stored record) *Host {
	h := &Host{
		service: service, name: stored.Name, route: stored.Route, announcedUntil: stored.AnnouncedUntil,
		status: api.Host{Name: stored.Name, State: api.HostConnecting, Destination: stored.Destination, Via: stored.Via},
		retry:  make(chan struct{}, 1), stopLink: func() {},
	}
	h.removed, h.remove = context.WithCancelCause(context.Background())
	h.viewers = newViewers(service.options.Notifier, func(id string) bool { return service.claims.isOwner(h.name, id) })
	h.mirror = newMirror(h.name, service.claims, newCalls(h, stored.AnnouncedUntil))
	return h
}

// Describe tells how the host stands.
func (h *Host) Describe() api.Host {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.status
}

func (h *Host) stored() record {
	h.mu.Lock()
	defer h.mu.Unlock()
	return record{Name: h.name, Route: h.route, AnnouncedUntil: h.announcedUntil}
}

func (h *Host) change(edit func()) {
	h.mu.Lock()
	edit()
	h.mu.Unlock()
	h.service.publish()
}

func (h *Host) setDown(failure error) {
	h.change(func() {
		if h.status.State == api.HostConnected {
			h.status.DownSince = time.Now()
			log.Printf("the host %s is down", h.name) // without the cause, which may quote the host
		}
		h.link, h.failure = nil, failure
		h.status.State, h.status.Error = carrier.StateAfter(failure), failure.Error()
	})
}

// steer gives up any link that the host has, and keeps it linked from now on, beginning with first unless that is nil.
// It fails if the host's first snapshot is refused.
func (h *Host) steer(first *link) error {
	h.steering.Lock()
	defer h.steering.Unlock()
	if h.isRetired {
		return ErrRemoved
	}
	h.stopLink()
	if first != nil {
		if err := h.adopt(first); err != nil {
			h.setDown(err)
			return err
		}
	}
	h.run(func(ctx context.Context) { h.keepLinked(ctx, first, nil) })
	return nil
}

// halt gives up any link, and leaves the host as a failure would.
func (h *Host) halt(failure error) {
	h.steering.Lock()
	defer h.steering.Unlock()
	if h.isRetired {
		return
	}
	h.stopLink()
	h.setDown(failure)
	h.run(func(ctx context.Context) { h.keepLinked(ctx, nil, failure) })
}

func (h *Host) run(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	h.stopLink = func() {
		cancel()
		running.Wait()
	}
}

func (h *Host) retire() {
	h.steering.Lock()
	defer h.steering.Unlock()
	h.isRetired = true
	h.stopLink()
}

// forget retires the host, and withdraws all that this machine shows of it.
func (h *Host) forget() {
	h.retire()
	h.remove(ErrRemoved)
	h.mirror.clear()
}

func (h *Host) retryLogin() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.desktop = nil
	if h.status.State == api.HostNeedsLogin {
		select {
		case h.retry <- struct{}{}:
		default:
		}
	}
}

// keepLinked begins with a link that has been adopted, or with a failure, or with neither.
func (h *Host) keepLinked(ctx context.Context, current *link, failure error) {
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		if failure != nil && !h.awaitRetry(ctx, carrier.StateAfter(failure), pause) {
			return
		}
		if current == nil {
			current, failure = h.reconnect(ctx)
		}
		if current != nil {
			began := time.Now()
			failure = h.follow(ctx, current)
			current.close()
			current = nil
			if time.Since(began) > steadyLink {
				pause = firstPause / 2
			}
		}
		if ctx.Err() != nil {
			return
		}
		h.setDown(failure)
	}
}

// awaitRetry repeats no refused login by itself, since a host may lock out whoever does.
func (h *Host) awaitRetry(ctx context.Context, state api.HostState, pause time.Duration) (isDue bool) {
	var due <-chan time.Time
	if state == api.HostConnecting {
		due = time.After(pause/2 + rand.N(pause/2)) // hosts behind one jump host should not all come at once
	}
	var retry <-chan struct{}
	if state == api.HostNeedsLogin { // one that is left over must not undo an error
		retry = h.retry
	}
	select {
	case <-due:
	case <-retry:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// reconnect asks nothing, and puts nothing on the host.
func (h *Host) reconnect(ctx context.Context) (*link, error) {
	h.mu.Lock()
	try := attempt{setup: api.HostSetup{DesktopEnv: h.desktop}, after: h.lastLinkID}
	h.mu.Unlock()
	opened, err := h.service.open(ctx, h.stored(), try)
	if err != nil {
		return nil, err
	}
	if err := h.adopt(opened); err != nil {
		opened.close()
		return nil, err
	}
	return opened, nil
}

// adopt takes the snapshot of a link's event stream, and so makes the host connected.
func (h *Host) adopt(l *link) error {
	snapshot := l.events.snapshot
	l.events.snapshot = nil
	l.isStopAsked.Store(false)
	if err := h.service.checkDistinct(h, snapshot.Daemon); err != nil {
		return err
	}
	if err := h.mirror.load(l, snapshot); err != nil {
		return err
	}
	h.change(func() {
		h.link, h.failure, h.lastLinkID = l, nil, l.id
		h.status.State, h.status.Error, h.status.DownSince = api.HostConnected, "", time.Time{}
		h.status.Version, h.status.Lacks, h.status.ClockAheadMs = snapshot.Daemon.Version, l.lacks(snapshot), l.clockAhead.Milliseconds()
	})
	h.service.tellListeners(h.name)
	return nil
}

// Stream sends a snapshot, once the host has been reached, and then each event.
func (h *Host) Stream(ctx context.Context, send func(context.Context, api.Event) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(h.removed, func() { cancel(ErrRemoved) })()
	select {
	case <-h.mirror.loaded:
		return h.mirror.feed.Stream(ctx, *h.mirror.daemon.Load(), false, send)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Join adds a local client that will say which of the host's terminals the user is looking at.
func (h *Host) Join() *Viewer { return h.viewers.join() }
