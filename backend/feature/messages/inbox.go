package messages

import (
	"cmp"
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
	lines    enteredLines
	openedAt time.Time
	// caughtUpAt is when the status of a terminal that lived on has surely caught up with the time in which no daemon ran.
	caughtUpAt time.Time
	// life ends when the terminal is closed or the service has stopped.
	life context.Context
	end  context.CancelCauseFunc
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
	// isClosed is set once the memos have been dropped for good.
	isClosed bool
	// turn is the one that the latest delivered message began, while it lasts.
	turn     *turn
	failures failures
	loop     loopLimit
}

func newInbox(service *Service, recipient Recipient) *inbox {
	life, end := context.WithCancelCause(context.Background())
	return &inbox{
		Recipient: recipient,
		service:   service,
		draft:     &draftWatcher{terminal: recipient.Terminal, guard: service.guard},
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
	in.dropStaleContinuation()
	in.nudge()
}

func (in *inbox) followStatus(status monitor.Status, typed keyHistory) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.followFirst(status, typed)
	in.hadAgent = in.hadAgent || status.Agent != nil
	in.followFailures(status, typed)
	if t := in.turn; t != nil {
		before := *t
		t.observe(status)
		if *t != before {
			t.message.remember()
		}
	}
	in.remember()
}

// isFirst reports whether a message is the next to be typed. The caller holds the lock.
func (in *inbox) isFirst(m *message) bool { return len(in.parked) > 0 && in.parked[0] == m }

// park puts a stored message last in line. The caller holds the lock.
func (in *inbox) park(stored record) *message {
	m := &message{
		Message:  stored.Message,
		stored:   stored,
		inbox:    in,
		serial:   stored.Serial,
		agentPID: stored.AgentPID,
		agent:    stored.Agent,
		folder:   stored.Folder,
		hops:     stored.Hops,
		changed:  make(chan struct{}),
	}
	m.isFirstPrompt = stored.First
	m.Receipt = api.ReceiptParked
	if len(in.parked) > 0 {
		m.Reason = behindAnother
		m.agentGone = in.parked[0].agentGone
	} else if in.turn != nil {
		m.Reason = "the agent is still answering an earlier message"
	}
	in.service.messages[m.ID] = m
	in.parked = append(in.parked, m)
	in.showParked()
	m.announce()
	return m
}

// showParked needs the lock.
func (in *inbox) showParked() {
	m := in.continuation()
	in.ShowParked(len(in.parked), m != nil, m != nil && m.isObstructed)
}

// startWorker starts one if there is work and no worker. The caller holds the lock.
func (in *inbox) startWorker() {
	if !in.hasWorker && in.next() != nil {
		in.hasWorker = true
		in.service.workers.Go(in.work)
	}
}

// next returns the message whose turn is to be followed, or else the one to type. The caller holds the lock.
func (in *inbox) next() *message {
	switch {
	case in.life.Err() != nil, in.service.isStopping():
		return nil
	case in.turn != nil:
		return in.turn.message
	case len(in.parked) > 0:
		return in.parked[0]
	}
	return nil
}

// setReceipt gives a message its next receipt, and takes it out of the line. The caller holds the lock.
func (in *inbox) setReceipt(m *message, receipt api.Receipt, reason string) {
	m.Receipt = receipt
	m.Reason = reason
	m.AwaitsUser = false
	m.agentGone = false
	m.paste = nil
	m.stored = record{}
	if at := slices.Index(in.parked, m); at >= 0 {
		in.parked = slices.Delete(in.parked, at, at+1)
		in.service.serial++
		m.serial = in.service.serial
		in.recent = append(in.recent, m)
		in.showParked()
	}
	m.announce()
	if len(in.recent) > maxRecent {
		in.forgetOldest()
	}
	in.remember()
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
		in.forget(in.recent[at])
		in.recent = slices.Delete(in.recent, at, at+1)
	}
}

// forget makes a message unknown to requests and to the next daemon. The caller holds the lock.
func (in *inbox) forget(m *message) {
	delete(in.service.messages, m.ID)
	in.service.receipts.drop(m.memoKey())
}

// fail ends a message that is still parked.
func (in *inbox) fail(m *message, reason string) {
	if wasParked, err := in.withdraw(m, reason); wasParked {
		in.service.Report("remove-message", err)
	}
}

// withdraw is fail for a caller that must know how it went. The error says that the message is still on disk.
func (in *inbox) withdraw(m *message, reason string) (wasParked bool, err error) {
	in.filing.Lock()
	defer in.filing.Unlock()
	keepsFile := false
	in.locked(func() {
		if wasParked = m.isParked(); wasParked {
			in.setReceipt(m, api.ReceiptFailed, reason)
			keepsFile = m.keepsFile()
		}
	})
	in.nudge()
	if !wasParked || keepsFile {
		return wasParked, nil
	}
	return true, in.service.store.remove(m.ID)
}

// failAll ends and forgets the messages of a closed terminal.
func (in *inbox) failAll() {
	in.filing.Lock()
	defer in.filing.Unlock()
	in.draft.memo.Drop()
	var ids []string
	in.locked(func() {
		for _, m := range slices.Concat(in.recent, in.parked) {
			if !m.isOver() {
				in.setReceipt(m, api.ReceiptFailed, "the terminal was closed")
			}
			in.forget(m)
			ids = append(ids, m.ID)
		}
		in.isClosed = true
		in.service.Memos.Drop(inboxPrefix + in.ID)
	})
	in.service.removeFiles(ids...)
}

func (in *inbox) rewriteFiles() (err error) {
	in.filing.Lock()
	defer in.filing.Unlock()
	var records []record
	in.locked(func() {
		for _, m := range in.parked {
			stored := m.stored
			stored.isClaimed = m.paste != nil
			records = append(records, stored)
		}
	})
	for _, stored := range records {
		if !stored.Truncated && !in.service.store.has(stored.ID) {
			err = cmp.Or(err, in.service.store.save(stored))
		}
	}
	return err
}

// locked calls f under the lock, which not even a panic leaves held.
func (in *inbox) locked(f func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	f()
}
