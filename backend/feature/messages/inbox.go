package messages

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
)

// maxRecent is how many receipts are kept, for each terminal, of messages that are no longer parked.
const maxRecent = 100

// inbox is one terminal's messages. It has a goroutine, the worker, only while there is one to type or follow.
type inbox struct {
	Recipient

	service  *Service
	draft    *draftWatcher
	openedAt time.Time
	// life ends when the terminal is closed or the service stops.
	life context.Context
	end  context.CancelFunc
	// nudges makes the worker look again. While watchesScreen is set, all output does that.
	nudges        chan struct{}
	watchesScreen atomic.Bool
	// filing puts the changes to this inbox's files in order.
	filing sync.Mutex

	// mu is the service's lock, and protects the rest.
	mu *sync.Mutex
	// parked is in the order of delivery. recent holds the messages that have left it, oldest first.
	parked, recent []*message
	hasWorker      bool
	hadAgent       bool
	// turn is the one that the latest delivered message began, while it lasts.
	turn     *turn
	failures failures
	loop     loopLimit
}

func newInbox(service *Service, recipient Recipient) *inbox {
	life, end := context.WithCancel(context.Background())
	return &inbox{
		Recipient: recipient,
		service:   service,
		draft:     &draftWatcher{terminal: recipient.Terminal},
		openedAt:  time.Now(),
		life:      life,
		end:       end,
		nudges:    make(chan struct{}, 1),
		mu:        &service.mu,
	}
}

func (in *inbox) nudge() {
	select {
	case in.nudges <- struct{}{}:
	default:
	}
}

func (in *inbox) changed(status monitor.Status) {
	in.followStatus(status, in.draft.typed())
	in.draft.follow(status)
	in.nudge()
}

func (in *inbox) followStatus(status monitor.Status, typed keyHistory) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.hadAgent = in.hadAgent || status.Agent != nil
	in.followFailures(status, typed)
	if in.turn != nil {
		in.turn.observe(status)
	}
}

// isFirst reports whether a message is the next to be typed. The caller holds the lock.
func (in *inbox) isFirst(m *message) bool { return len(in.parked) > 0 && in.parked[0] == m }

// park puts a stored message last in line. The caller holds the lock.
func (in *inbox) park(stored record) *message {
	m := &message{
		Message: stored.Message,
		inbox:   in,
		agent:   stored.Agent,
		folder:  stored.Folder,
		hops:    stored.Hops,
		changed: make(chan struct{}),
	}
	m.Receipt = api.ReceiptParked
	if len(in.parked) > 0 || in.turn != nil {
		m.Reason = behindAnother
	}
	if len(in.parked) > 0 {
		m.agentGone = in.parked[0].agentGone
	}
	in.service.messages[m.ID] = m
	in.parked = append(in.parked, m)
	in.CountParked(len(in.parked))
	m.announce()
	if !in.hasWorker && in.life.Err() == nil {
		in.hasWorker = true
		in.service.workers.Go(in.work)
	}
	return m
}

// setReceipt gives a message its next receipt, and takes it out of the line. The caller holds the lock.
func (in *inbox) setReceipt(m *message, receipt api.Receipt, reason string) {
	if at := slices.Index(in.parked, m); at >= 0 {
		in.parked = slices.Delete(in.parked, at, at+1)
		in.CountParked(len(in.parked))
		in.recent = append(in.recent, m)
		if len(in.recent) > maxRecent {
			in.forgetOldest()
		}
	}
	m.Receipt = receipt
	m.Reason = reason
	m.AwaitsUser = false
	m.agentGone = false
	m.announce()
}

// forgetOldest drops a receipt. It never drops one whose turn is under way, and
// a failure that the user has not dismissed goes last.
func (in *inbox) forgetOldest() {
	at := slices.IndexFunc(in.recent, func(m *message) bool {
		return m.isOver() && (m.Dismissed || !m.hasFailed())
	})
	if at < 0 {
		at = slices.IndexFunc(in.recent, (*message).isOver)
	}
	if at >= 0 {
		delete(in.service.messages, in.recent[at].ID)
		in.recent = slices.Delete(in.recent, at, at+1)
	}
}

// fail ends a message that is still parked, and reports whether it was.
func (in *inbox) fail(m *message, reason string) (wasParked bool) {
	in.filing.Lock()
	defer in.filing.Unlock()
	in.mu.Lock()
	if !m.isParked() {
		in.mu.Unlock()
		return false
	}
	in.setReceipt(m, api.ReceiptFailed, reason)
	in.mu.Unlock()
	in.removeFile(m)
	in.nudge()
	return true
}

// failAll ends and forgets the messages of a closed terminal.
func (in *inbox) failAll() {
	in.filing.Lock()
	defer in.filing.Unlock()
	in.mu.Lock()
	parked := slices.Clone(in.parked)
	for _, m := range slices.Concat(in.recent, parked) {
		if !m.isOver() {
			in.setReceipt(m, api.ReceiptFailed, "the terminal was closed")
		}
		delete(in.service.messages, m.ID)
	}
	in.mu.Unlock()
	for _, m := range parked {
		in.removeFile(m)
	}
}

// removeFile is called without the lock.
func (in *inbox) removeFile(m *message) {
	in.service.Report("remove-message", in.service.store.remove(m.ID))
}
