// Package banner keeps the desktop's banners in step with what the daemon asks
// for. It does not decide when one is due, and it knows no toolkit.
package banner

import (
	"log"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
)

// Service is the desktop's side: at most one banner for each terminal. Calls come one at a time, and may hang.
type Service interface {
	Show(api.Notification) error
	Withdraw(terminalID string) error
}

// Board never makes its caller wait for the Service. While that hangs, only
// the latest wish for each terminal is kept, so it shows nothing stale afterwards.
type Board struct {
	service Service

	mu      sync.Mutex
	shown   map[string]api.Notification // the banners that were handed to the service, by terminal
	gone    map[string]bool             // those of them that the desktop has taken down
	pending []wish
	idle    chan struct{} // non-nil while wishes are being carried out, and closed after the last
}

// wish asks for a terminal's banner, or for none.
type wish struct {
	terminalID string
	banner     *api.Notification
}

// NewBoard returns an empty board.
func NewBoard(service Service) *Board {
	return &Board{service: service, shown: map[string]api.Notification{}, gone: map[string]bool{}}
}

// Show puts up a banner, in place of that terminal's earlier one.
func (b *Board) Show(notification api.Notification) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.enqueue(wish{notification.TerminalID, &notification})
}

// Withdraw takes down a terminal's banner, if it has one.
func (b *Board) Withdraw(terminalID string) {
	b.Retain(func(banner api.Notification) bool { return banner.TerminalID != terminalID })
}

// Retain takes down every banner that keep rejects.
func (b *Board) Retain(keep func(api.Notification) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = slices.DeleteFunc(b.pending, func(w wish) bool { return w.banner != nil && !keep(*w.banner) })
	for id, banner := range b.shown {
		if !keep(banner) {
			b.enqueue(wish{terminalID: id})
		}
	}
}

// NoteGone says that a terminal's banner has expired or been dismissed.
func (b *Board) NoteGone(terminalID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.gone[terminalID] = true
}

// Showing lists the banners that the desktop still shows, and that are still wanted.
func (b *Board) Showing() (banners []api.Notification) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, banner := range b.shown {
		if !b.gone[id] && !slices.ContainsFunc(b.pending, func(w wish) bool { return w.terminalID == id }) {
			banners = append(banners, banner)
		}
	}
	return banners
}

// Close takes every banner down, and waits for that no longer than patience.
func (b *Board) Close(patience time.Duration) {
	b.Retain(func(api.Notification) bool { return false })
	b.mu.Lock()
	idle := b.idle
	b.mu.Unlock()
	if idle == nil {
		return
	}
	select {
	case <-idle:
	case <-time.After(patience):
	}
}

func (b *Board) enqueue(latest wish) {
	b.pending = slices.DeleteFunc(b.pending, func(w wish) bool { return w.terminalID == latest.terminalID })
	b.pending = append(b.pending, latest)
	if b.idle == nil {
		b.idle = make(chan struct{})
		go b.work()
	}
}

func (b *Board) work() {
	for w, ok := b.next(); ok; w, ok = b.next() {
		var err error
		if w.banner != nil {
			err = b.service.Show(*w.banner)
		} else {
			err = b.service.Withdraw(w.terminalID)
		}
		if err != nil {
			log.Printf("banner: %v", err)
		}
	}
}

func (b *Board) next() (wish, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.pending) == 0 {
		close(b.idle)
		b.idle = nil
		return wish{}, false
	}
	w := b.pending[0]
	b.pending = b.pending[1:]
	delete(b.gone, w.terminalID)
	if w.banner != nil {
		b.shown[w.terminalID] = *w.banner
	} else {
		delete(b.shown, w.terminalID)
	}
	return w, true
}
