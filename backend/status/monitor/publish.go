package monitor

import (
	"reflect"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
)

// A terminal may publish changeBurst changes at once, and one each changeCost
// after that. Beyond it, changes are merged, and told flushDelay later.
const (
	changeBurst = 256
	changeCost  = 4 * time.Millisecond
	flushDelay  = 30 * time.Millisecond
)

// publisher queues changes under the monitor's lock, and delivers them outside it.
type publisher struct {
	onChange  func(Change)
	published atomic.Pointer[Status]
	// lastTracked is what the tracker said when published was last brought up to date.
	lastTracked tracker.Status
	unpublished
	// paidUntil runs ahead of the clock by the cost of recent changes.
	paidUntil time.Time
	flushAt   time.Time
	// owedCall is one that the last daemon did not get to make.
	owedCall api.Attention
	limit    usageLimit

	undelivered []Change
	// delivered is nil unless a goroutine is emptying that queue, and is closed when it has.
	delivered chan struct{}
}

// unpublished is what waits for the next change.
type unpublished struct {
	// dirty is set when a part of Status that is not the tracker's may have changed.
	dirty     bool
	announce  api.Attention
	paneCalls []Status
	prompt    string
	reply     string
	// urgent lets the change pass the rate limit.
	urgent bool
}

func (m *Monitor) publish(now time.Time) {
	hasNews := m.tracked != m.lastTracked || m.dirty || m.announce != "" || m.prompt != "" || m.reply != ""
	if hasNews && !m.urgent && m.isOverRateLimit(now) {
		if !m.flushAt.After(now) {
			m.flushAt = now.Add(flushDelay)
		}
		return
	}
	if hasNews {
		m.queueChange(now)
	}
	m.unpublished = unpublished{}
	m.flushAt = time.Time{}
}

func (m *Monitor) isOverRateLimit(now time.Time) bool {
	return m.paidUntil.Sub(now) > changeBurst*changeCost || len(m.undelivered) >= changeBurst
}

func (m *Monitor) queueChange(now time.Time) {
	status := m.currentStatus()
	if m.shownPane() == nil {
		m.limit = m.limit.after(status)
	}
	change := Change{Status: status, Previous: m.Status(), PaneCalls: m.paneCalls, Prompt: m.prompt, Reply: m.reply}
	change.FreshConversation = m.prompt != "" && m.front.conversation.fresh
	if m.announce == status.Attention {
		change.Announce = m.announce
	}
	m.lastTracked = m.tracked
	hasWords := change.Prompt != "" || change.Reply != ""
	if change.Announce == "" && change.PaneCalls == nil && !hasWords && reflect.DeepEqual(change.Status, change.Previous) {
		return
	}
	m.memo.isStale = true
	m.published.Store(&status)
	m.undelivered = append(m.undelivered, change)
	if m.paidUntil.Before(now) {
		m.paidUntil = now
	}
	m.paidUntil = m.paidUntil.Add(changeCost)
}

// deliverAndUnlock lets one goroutine at a time empty the queue, so that changes
// arrive in order and onChange may call back in.
func (m *Monitor) deliverAndUnlock() {
	defer m.mu.Unlock()
	if m.delivered != nil || len(m.undelivered) == 0 {
		return
	}
	m.delivered = make(chan struct{})
	for len(m.undelivered) > 0 {
		changes := m.undelivered
		m.undelivered = nil
		m.mu.Unlock()
		for _, change := range changes {
			m.tellListener(Step{Change: change})
			m.onChange(change)
		}
		m.mu.Lock()
	}
	close(m.delivered)
	m.delivered = nil
}

// awaitDelivery lets the sender of a hook or report find its state in what it asks next. OnChange must not call it.
func (m *Monitor) awaitDelivery() {
	m.mu.Lock()
	delivered := m.delivered
	m.mu.Unlock()
	if delivered != nil {
		<-delivered
	}
}
