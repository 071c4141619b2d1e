package mailbox

import (
	"slices"

	"heed/backend/api"
	"heed/backend/monitor"
	"heed/backend/refusal"
)

// Two things hold a letter back from an agent that would take it. The user may be editing it.
// Or a turn has failed since it was sent: it was written for work that went well, and its own
// turn would wipe the mark of the failure.

const (
	beingEdited  = "it is being edited"
	afterFailure = "the last turn failed, so it waits for you"
)

// holdOn says why the user must act before a letter is typed, or is nil.
func (b *box) holdOn(l *letter, status monitor.Status) (found *obstacle) {
	b.locked(func() {
		if failed := b.failureIn(status); failed != noFailure && failed != l.despite && failed != b.dealtWith {
			found = &obstacle{reason: afterFailure, failure: failed}
		} else if l.editing {
			found = &obstacle{reason: beingEdited}
		}
	})
	return found
}

// failure tells one failed turn of a terminal from another.
type failure int

const noFailure failure = 0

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

// Release lets a message go that a failed turn holds back.
func (o *Office) Release(id string) (message api.Message, err error) {
	l, err := o.find(id)
	if err != nil {
		return message, err
	}
	status := l.box.Status()
	o.mu.Lock()
	defer o.mu.Unlock()
	if l.Receipt != api.ReceiptParked {
		return message, refusal.Conflict("the message %s is no longer parked, so it cannot be released", id)
	}
	l.box.excuse(l, status)
	return l.summary(), nil
}

// SetEditing holds a parked message back while it is open in an editor.
func (o *Office) SetEditing(id string, editing bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if l := o.letters[id]; l != nil {
		l.editing = editing
		l.box.nudge()
	}
}
