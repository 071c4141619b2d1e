package hosts

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/session/presence"
)

const (
	// focusLife is how long a daemon believes a report of focus.
	focusLife = 2 * time.Minute
	// lossLag is the most that either end of a link can take to notice its loss.
	lossLag = 15 * time.Second
)

// viewers merges what this machine's clients say that the user is looking at on one host, and tells that host.
type viewers struct {
	presence *presence.Presence
	isOwn    func(terminalID string) bool
	// news holds a value while the host has yet to be told.
	news chan struct{}

	mu               sync.Mutex
	focused, editing string
	visible          map[string]bool
	// heardAt is on the wall clock, which unlike the other runs on while the machine sleeps.
	heardAt time.Time
	// leftAt holds when the user last left each terminal.
	leftAt map[string]time.Time
	// doubtful holds the terminals that the host may have taken for watched after its last stream was lost.
	doubtful map[string]bool
}

// Viewer is one local client.
type Viewer struct {
	viewers *viewers
	client  *presence.Client
}

func newViewers(notifier Notifier, isOwn func(terminalID string) bool) *viewers {
	v := &viewers{isOwn: isOwn, news: make(chan struct{}, 1), visible: map[string]bool{}, leftAt: map[string]time.Time{}}
	v.presence = presence.New(presence.Listeners{
		Focused: func(id string, now bool) {
			notifier.SetFocused(id, now)
			v.change(func() {
				setLatest(&v.focused, id, now)
				maps.DeleteFunc(v.leftAt, func(_ string, at time.Time) bool { return time.Since(at) > lossLag })
				v.leftAt[id] = time.Now()
			})
		},
		Visible: func(id string, now bool) {
			v.change(func() {
				if v.visible[id] = true; !now {
					delete(v.visible, id)
				}
			})
		},
		Editing: func(id string, now bool) { v.change(func() { setLatest(&v.editing, id, now) }) },
	})
	return v
}

// setLatest keeps one id of several, since a stream's presence has room for one.
func setLatest(latest *string, id string, now bool) {
	if now {
		*latest = id
	} else if *latest == id {
		*latest = ""
	}
}

func (v *viewers) join() *Viewer { return &Viewer{viewers: v, client: v.presence.Join()} }

// Report passes on no id but the host's own.
func (v *Viewer) Report(said api.Presence) {
	if !v.viewers.isOwn(said.Focused) {
		said.Focused = ""
	}
	said.Visible = slices.DeleteFunc(said.Visible, func(id string) bool { return !v.viewers.isOwn(id) })
	v.client.Report(said)
	if said.Focused != "" {
		v.viewers.change(func() { v.viewers.focused, v.viewers.heardAt = said.Focused, time.Now().Round(0) })
	}
}

// Leave withdraws all that the client said.
func (v *Viewer) Leave() { v.client.Leave() }

func (v *viewers) change(edit func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	edit()
	select {
	case v.news <- struct{}{}:
	default:
	}
}

func (v *viewers) merged() api.Presence {
	v.mu.Lock()
	defer v.mu.Unlock()
	said := api.Presence{Visible: slices.Sorted(maps.Keys(v.visible)), Editing: v.editing}
	if time.Since(v.heardAt) < focusLife {
		said.Focused = v.focused
	}
	return said
}

func (v *viewers) isFocused(id string) bool { return v.merged().Focused == id }

// tell sends the presence now and after each report, until ctx ends or send fails.
func (v *viewers) tell(ctx context.Context, send func(api.Presence) error) {
	for send(v.merged()) == nil {
		select {
		case <-v.news:
		case <-ctx.Done():
			return
		}
	}
}

func (v *viewers) noteLoss() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.doubtful = map[string]bool{v.focused: true}
	for id, at := range v.leftAt {
		v.doubtful[id] = v.doubtful[id] || time.Since(at) < lossLag
	}
}

// wasLeftUntold reports whether the user has left a terminal that the host may have gone on taking for watched.
func (v *viewers) wasLeftUntold(id string) bool {
	if v.isFocused(id) {
		return false
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.doubtful[id]
}
