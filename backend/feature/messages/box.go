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

const behindAnother, cancelled = "an earlier message goes first", "cancelled"

// letter is a message in a box. The office's lock guards it.
type letter struct {
	// Message holds only the start of a long text; the shelf has the rest.
	api.Message

	box *box
	// agent is the kind of agent that it was sent to, and hops its place in a chain of answers.
	agent string
	hops  int
	// pasted is set from the paste on, when it is too late to edit.
	pasted bool
	// held is set while that agent is not there.
	held bool
	// editing is set while a client has it open in an editor.
	editing bool
	// agentPID is the agent that it was sent to, or 0 after a restart, and folder where that worked.
	agentPID int
	folder   string
	// despite is the failed turn that the sender or the user knew of, and let it go after.
	despite failure
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// box is one terminal's mail. It has a goroutine, the courier, only while it is busy.
type box struct {
	Recipient

	office   *Service
	typist   typist
	openedAt time.Time
	life     context.Context
	hangUp   context.CancelFunc
	nudges   chan struct{}
	watching atomic.Bool
	// filing puts the changes to this box's files in order. It comes before the office's lock.
	filing sync.Mutex

	// The office's lock guards the rest.
	parked, recent []*letter
	busy           bool
	turn           *turn
	// status is the last one that came through Changed.
	status monitor.Status
	// lastAgentPID is the latest agent process, which is still that one after a suspension.
	lastAgentPID int
	// enteredAt is when the latest letter's Enter had been typed, and interruptedTurn the latest turn that noteStop has judged.
	enteredAt       time.Time
	interruptedTurn int
	// lastFailure is the failure in status.
	lastFailure failure
	// dealtWith is a failure after which the user has started the agent again by hand. It holds nothing back.
	dealtWith failure
	hadAgent  bool
	chatter   chatter
}

func newBox(office *Service, recipient Recipient) *box {
	b := &box{Recipient: recipient, office: office, openedAt: time.Now(), nudges: make(chan struct{}, 1)}
	b.life, b.hangUp = context.WithCancel(context.Background())
	return b
}

func (b *box) nudge() {
	select {
	case b.nudges <- struct{}{}:
	default:
	}
}

func (b *box) locked(work func()) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	work()
}

func (b *box) changed(status monitor.Status) {
	var previous monitor.Status
	typedAtShell, lastKey := b.typist.hasTypedAtShell(), b.typist.lastKey()
	b.locked(func() {
		previous, b.status = b.status, status
		b.hadAgent = b.hadAgent || status.Agent != nil
		b.lastFailure = b.failureIn(status)
		b.noteStop(status, lastKey)
		if status.AgentPID != 0 && status.AgentPID != b.lastAgentPID {
			b.lastAgentPID = status.AgentPID
			if typedAtShell {
				b.dealtWith = b.lastFailure
			}
		}
		if b.turn != nil {
			b.turn.observe(status)
		}
	})
	if status.AgentPID != previous.AgentPID {
		b.typist.meet(status.AgentPID != 0)
	} else if status.Turn != previous.Turn {
		b.typist.turnBegan()
	}
	b.nudge()
}

// park adds a stored message to the line. The caller holds the lock.
func (b *box) park(stored record) *letter {
	l := &letter{box: b, agent: stored.Agent, hops: stored.Hops, folder: stored.Folder, changed: make(chan struct{})}
	b.office.letters[stored.ID] = l
	l.Message = stored.Message
	l.Receipt = api.ReceiptParked
	if len(b.parked) > 0 || b.turn != nil {
		l.Reason = behindAnother
	}
	if len(b.parked) > 0 {
		l.held = b.parked[0].held
	}
	b.parked = append(b.parked, l)
	b.CountParked(len(b.parked))
	l.announce()
	if !b.busy && b.life.Err() == nil {
		b.busy = true
		b.office.couriers.Go(b.deliverAll)
	}
	return l
}

// unpark moves a letter on to its next receipt. The caller holds the lock.
func (b *box) unpark(l *letter, receipt api.Receipt, reason string) {
	if at := slices.Index(b.parked, l); at >= 0 {
		b.parked = slices.Delete(b.parked, at, at+1)
		b.CountParked(len(b.parked))
		if b.recent = append(b.recent, l); len(b.recent) > maxRecent {
			b.forgetOldest()
		}
	}
	l.Receipt, l.Reason, l.held = receipt, reason, false
	l.AwaitsUser = false
	l.announce()
}

// forgetOldest spares a letter whose turn is under way, and as long as it can a failure that the user has not dismissed.
func (b *box) forgetOldest() {
	at := slices.IndexFunc(b.recent, func(l *letter) bool { return l.isOver() && (!l.hasFailed() || l.Dismissed) })
	if at < 0 {
		at = slices.IndexFunc(b.recent, (*letter).isOver)
	}
	if at >= 0 {
		delete(b.office.letters, b.recent[at].ID)
		b.recent = slices.Delete(b.recent, at, at+1)
	}
}

// withdraw fails a letter that is still parked, and reports whether it was.
func (b *box) withdraw(l *letter, reason string) (wasParked bool) {
	b.filing.Lock()
	defer b.filing.Unlock()
	b.locked(func() {
		if wasParked = l.Receipt == api.ReceiptParked; wasParked {
			b.unpark(l, api.ReceiptFailed, reason)
		}
	})
	if wasParked {
		b.discard(l)
		b.nudge()
	}
	return wasParked
}

func (b *box) discard(l *letter) { b.office.Report("remove-message", b.office.shelf.remove(l.ID)) }

// empty ends all that a closed terminal's box holds.
func (b *box) empty() {
	const reason = "the terminal was closed"
	b.filing.Lock()
	defer b.filing.Unlock()
	var parked []*letter
	b.locked(func() {
		parked = slices.Clone(b.parked)
		for _, l := range slices.Concat(b.recent, parked) {
			if !l.isOver() {
				b.unpark(l, api.ReceiptFailed, reason)
			}
			delete(b.office.letters, l.ID)
		}
	})
	for _, l := range parked {
		b.discard(l)
	}
}

func (l *letter) isOver() bool { return l.Receipt == api.ReceiptFailed || l.Outcome != "" }

// hasFailed reports whether the letter or its turn went wrong. To cancel one is no failure.
func (l *letter) hasFailed() bool {
	return l.Receipt == api.ReceiptFailed && l.Reason != cancelled || l.Outcome == api.OutcomeFailed
}

// announce tells clients and waiters of a change. The caller holds the lock.
func (l *letter) announce() {
	l.box.office.Publish(l.summary())
	close(l.changed)
	l.changed = make(chan struct{})
}

func (l *letter) summary() api.Message {
	message := l.Message
	message.Reply = ""
	return message
}
