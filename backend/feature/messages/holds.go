package messages

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
)

// Some things hold a letter back from an agent that would take it. The user is editing it, or left an
// edit unfinished. The agent is a new one, in another folder. Or a turn has failed, or the user has
// stopped it, since the letter was sent: it was written for work that went well.

const (
	beingEdited  = "it is being edited"
	afterFailure = "the last turn failed, so it waits for you"
	afterStop    = "the last turn was stopped, so it waits for you"
	afterRestart = "Heed was restarted, so it waits for you"
	onHold       = "it was being changed, so it waits for you"
	elsewhere    = "the agent now runs in another folder, so it waits for you"
)

// holdOn says why the user must act before a letter is typed, or is nil.
func (b *box) holdOn(l *letter, status monitor.Status) (found *obstacle) {
	b.locked(func() {
		failed := b.failureIn(status)
		switch {
		case failed != noFailure && failed != l.despite && failed != b.dealtWith:
			found = &obstacle{reason: afterFailure, failure: failed}
			if status.Outcome == api.OutcomeInterrupted {
				found.reason = afterStop
			} else if failed == beforeFirstTurn && status.Attention != api.AttentionFailed {
				found.reason = afterRestart
			}
		case l.editing:
			found = &obstacle{reason: beingEdited}
		case l.OnHold:
			found = &obstacle{reason: onHold, awaitsRelease: true}
		case l.folder != "" && l.folder != status.AgentCwd && l.agentPID != status.AgentPID:
			found = &obstacle{reason: elsewhere, awaitsRelease: true}
		}
	})
	return found
}

// noteStop counts a turn as failed if it has just been interrupted, and a key came after a letter was parked.
// What was sent after that key is the user's next word, and still goes. The caller holds the lock.
func (b *box) noteStop(status monitor.Status, lastKey time.Time) {
	if status.Outcome != api.OutcomeInterrupted || status.Turn == b.interruptedTurn {
		return
	}
	b.interruptedTurn = status.Turn
	// A command such as /compact ends in the same way, and its Enter stopped nothing.
	if len(b.parked) == 0 || b.parked[0].SentAt.After(lastKey) || !lastKey.After(b.enteredAt) {
		return
	}
	b.lastFailure = failure(status.Turn + 1)
	for _, l := range slices.Clone(b.parked) {
		if l.SentAt.After(lastKey) {
			b.excuse(l, status)
		}
	}
}

// failure tells one failed turn of a terminal from another.
type failure int

const (
	noFailure failure = iota
	beforeFirstTurn
)

// restore parks a letter from before a restart. The turn that it waited for was cut off, or had already
// failed or been stopped, so it is held as after a failure. The caller holds the lock.
func (b *box) restore(stored record) {
	b.lastFailure = beforeFirstTurn
	b.park(stored)
}

// failureIn returns the failure of the latest turn, if it has one. It stands until the next turn, even where
// the status forgets it: a restart leaves only its mark, which looking or Resume clears. The caller holds the lock.
func (b *box) failureIn(status monitor.Status) failure {
	latest := failure(status.Turn + 1)
	if status.Outcome == api.OutcomeFailed || status.Attention == api.AttentionFailed || latest == b.lastFailure {
		return latest
	}
	return noFailure
}

// excuse lets a letter go in spite of a failure that stands, ahead of the letters which
// that holds back. They follow once its turn has ended. The caller holds the lock.
func (b *box) excuse(l *letter, status monitor.Status) {
	if l.despite = b.failureIn(status); l.despite == noFailure || l.despite == b.dealtWith {
		return
	}
	from := slices.Index(b.parked, l)
	to := slices.IndexFunc(b.parked, func(other *letter) bool { return other == l || !other.pasted && other.despite != l.despite })
	b.parked = slices.Insert(slices.Delete(b.parked, from, from+1), to, l)
	for at, waiting := range b.parked {
		if waiting != l && !waiting.AwaitsUser {
			continue
		}
		waiting.Reason, waiting.AwaitsUser = behindAnother, false
		if at == 0 {
			waiting.Reason = "" // the courier gives the next one, if it has to wait
		}
		waiting.announce()
	}
	b.nudge()
}

// Release lets a message go that waits for the user.
func (o *Service) Release(id string) (message api.Message, err error) {
	l, err := o.setHold(id, false)
	if err != nil {
		return message, err
	}
	status := l.box.Status()
	o.mu.Lock()
	defer o.mu.Unlock()
	if l.Receipt == api.ReceiptParked { // it may have been typed or cancelled since its hold ended
		l.folder = ""
		l.box.excuse(l, status)
		l.box.overtake(l)
		l.box.nudge()
	}
	return l.summary(), nil
}

// Hold keeps a parked message back until it is edited or released, or ends that.
func (o *Service) Hold(id string, held bool) error {
	_, err := o.setHold(id, held)
	return err
}

func (o *Service) setHold(id string, held bool) (*letter, error) {
	l, err := o.find(id)
	if err != nil {
		return nil, err
	}
	l.box.filing.Lock()
	defer l.box.filing.Unlock()
	var isParked bool
	if l.box.locked(func() { isParked = l.Receipt == api.ReceiptParked }); !isParked {
		return nil, apierr.Conflict("the message %s is no longer parked, so it cannot be held or released", id)
	}
	stored, err := o.shelf.load(id)
	if err == nil && stored.OnHold != held {
		stored.OnHold = held
		err = o.shelf.save(stored)
	}
	if err != nil {
		return nil, err
	}
	l.box.locked(func() { l.setHold(held) })
	return l, nil
}

// setHold is called with the lock held.
func (l *letter) setHold(held bool) {
	if l.OnHold = held; !held && (l.Reason == onHold || l.Reason == elsewhere) {
		l.Reason, l.AwaitsUser = "", false // the courier gives the next reason, if it has to wait
	}
	l.announce()
	l.box.nudge()
}

// overtake puts a letter ahead of a first one that waits to be released. The caller holds the lock.
func (b *box) overtake(l *letter) {
	from := slices.Index(b.parked, l)
	if from <= 0 {
		return
	}
	first := b.parked[0]
	if isStuck := first.OnHold && !first.editing || first.Reason == elsewhere; !isStuck {
		return
	}
	b.parked = slices.Insert(slices.Delete(b.parked, from, from+1), 0, l)
	first.Reason, l.Reason, l.AwaitsUser = behindAnother, "", false
	first.announce()
	l.announce()
	b.nudge()
}

// SetEditing holds a parked message back while it is open in an editor.
func (o *Service) SetEditing(id string, editing bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if l := o.letters[id]; l != nil {
		l.editing = editing
		l.box.nudge()
	}
}
