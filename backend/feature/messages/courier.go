package messages

import (
	"slices"
	"time"

	"heed/backend/api"
)

// lookPause spaces the looks at a screen that never stops changing.
const lookPause = 4 * time.Millisecond

// deliverAll is the courier: it takes the parked letters in order, one for each turn.
func (b *box) deliverAll() {
	for l := b.next(); l != nil; l = b.next() {
		b.Wake()
		if !b.until(l, func() *obstacle { return b.pasteObstacle(b.Status(), l) }) {
			continue
		}
		if d := b.claim(l); d != nil && d.run() {
			b.discard(l)
			b.follow(l, d.body, d.isCommand)
		}
	}
}

func (b *box) next() (l *letter) {
	b.locked(func() {
		if b.busy = len(b.parked) > 0 && b.life.Err() == nil; b.busy {
			l = b.parked[0]
		}
	})
	return l
}

// claim reads a letter's whole text and closes it to edits, unless it has lost its place at the front.
func (b *box) claim(l *letter) *delivery {
	var isFirst bool
	b.filing.Lock()
	b.locked(func() {
		isFirst = slices.Index(b.parked, l) == 0
		l.pasted = isFirst
	})
	b.filing.Unlock()
	if !isFirst {
		return nil
	}
	stored, err := b.office.shelf.load(l.ID)
	if err != nil {
		b.withdraw(l, err.Error())
		return nil
	}
	return &delivery{box: b, letter: l, body: stored.body(), isCommand: stored.isCommand()}
}

// until waits for look to find no obstacle. It gives up when the letter fails, another goes ahead of it, or the box closes.
func (b *box) until(l *letter, look func() *obstacle) bool {
	defer b.watch(false)
	for b.life.Err() == nil && b.isWanted(l) {
		found := look()
		if found == nil {
			return true
		}
		b.explain(l, found)
		if began := b.watch(found.onScreen); !began { // or output since the look would be missed
			b.pause(found)
		}
	}
	return false
}

func (b *box) isWanted(l *letter) (wanted bool) {
	b.locked(func() { wanted = l.Receipt != api.ReceiptFailed && slices.Index(b.parked, l) <= 0 })
	return wanted
}

// explain puts an obstacle on the receipt of a parked letter.
func (b *box) explain(l *letter, found *obstacle) {
	b.locked(func() {
		if slices.Index(b.parked, l) != 0 || found.reason == "" || found.reason == l.Reason {
			return
		}
		isAfterFailure := found.failure != noFailure
		if isAfterFailure && l.despite == found.failure {
			return // it was released after the look
		}
		l.Reason = found.reason
		awaitsUser := isAfterFailure || found.awaitsRelease
		for _, waiting := range b.parked {
			if waiting == l || waiting.held != found.absent || waiting.AwaitsUser != awaitsUser {
				waiting.held, waiting.AwaitsUser = found.absent, awaitsUser
				waiting.announce()
			}
		}
	})
}

// watch turns nudges for output on or off, and reports whether they have just begun.
func (b *box) watch(on bool) (began bool) {
	if b.watching.Swap(on) == on {
		return false
	}
	if on {
		b.office.watchers.Add(1)
	} else {
		b.office.watchers.Add(-1)
	}
	return on
}

func (b *box) pause(found *obstacle) {
	var retry <-chan time.Time
	if found.retry > 0 {
		retry = time.After(found.retry)
	}
	if found.onScreen {
		time.Sleep(lookPause)
	}
	select {
	case <-b.nudges:
	case <-retry:
	case <-b.life.Done():
	}
}
