package messages

import (
	"slices"
	"time"

	"heed/backend/api"
)

const (
	// lookPause spaces the looks at a screen that never stops changing.
	lookPause = 4 * time.Millisecond
	// panicRetry spaces the attempts at a message that made the worker panic.
	panicRetry = 5 * time.Second
)

// work is the inbox's goroutine. It types the parked messages in order, one for each turn.
func (in *inbox) work() {
	select {
	case <-time.After(time.Until(in.caughtUpAt)):
	case <-in.service.running.Done():
	}
	guard := in.service.guard
	for m := in.takeNext(); m != nil; m = in.takeNext() {
		if guard.Run(func() { in.advance(m) }) {
			continue
		}
		if !guard.Run(func() { in.reset(m) }) {
			in.sleep(&waitReason{retry: panicRetry})
		}
	}
}

// takeNext is next for the worker. If there is no message, it notes that the worker has ended.
func (in *inbox) takeNext() *message {
	in.mu.Lock()
	defer in.mu.Unlock()
	m := in.next()
	in.hasWorker = m != nil
	return m
}

// advance takes a message on from wherever it is, which is where the last daemon may have left it.
func (in *inbox) advance(m *message) {
	var isDelivered, isPasted bool
	in.locked(func() {
		isDelivered = in.turn != nil
		isPasted = m.paste != nil
	})
	if isDelivered {
		in.followTurn(m)
		return
	}
	in.Wake()
	if isPasted {
		in.resumeDelivery(m)
	} else if in.waitFor(m, func() *waitReason { return in.prepareToPaste(m) }) {
		in.deliver(m)
	}
}

// reset follows a panic. A message that may have been typed fails, and any other is tried again later.
func (in *inbox) reset(m *message) {
	isUntouched := false
	in.locked(func() {
		in.turn = nil
		isUntouched = m.isParked() && (m.paste == nil || m.paste.Step == notBegun)
		switch {
		case isUntouched, m.isOver():
		case m.Receipt == api.ReceiptAccepted:
			m.NeedsInput = false
			in.setReceipt(m, api.ReceiptFailed, "the agent got it, but a bug in Heed lost track of its turn. Look at the terminal for the answer")
		default:
			in.setReceipt(m, api.ReceiptFailed, inDoubt)
		}
	})
	if isUntouched {
		in.unclaim(m)
		in.pause(m, &waitReason{text: "a bug in Heed kept it from being typed, so it is tried again", retry: panicRetry})
	}
}

// pause shows a reason and waits, before another attempt at a message.
func (in *inbox) pause(m *message, wait *waitReason) {
	in.showReason(m, wait)
	in.sleep(wait)
}

// waitFor calls check until that finds no reason to wait, and shows each reason on the message's
// receipt. It returns false if first the message fails, another goes ahead of it, or the inbox ends or stops.
func (in *inbox) waitFor(m *message, check func() *waitReason) bool {
	defer in.watchesScreen.Store(false)
	for in.life.Err() == nil && in.isWanted(m) {
		wait := check()
		if wait == nil {
			return true
		}
		in.showReason(m, wait)
		if in.service.isStopping() && !wait.enterIsNear {
			return false
		}
		wasWatching := in.watchesScreen.Swap(wait.onOutput)
		if wait.onOutput && !wasWatching {
			continue // output since the check has caused no nudge
		}
		in.sleep(wait)
	}
	return false
}

// isWanted is true of the first parked message, and of a delivered one.
func (in *inbox) isWanted(m *message) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return m.Receipt != api.ReceiptFailed && slices.Index(in.parked, m) <= 0
}

// showReason puts a reason on the receipt of the first parked message.
// If that waits for its agent or for the user, so do those behind it.
func (in *inbox) showReason(m *message, wait *waitReason) {
	if wait.text == "" {
		return
	}
	status := in.Status()
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.isFirst(m) || wait.text == m.Reason {
		return
	}
	if wait.awaitsUser && in.holdOn(m, status) != wait.text {
		return // the user has acted since the check
	}
	m.Reason = wait.text
	for _, parked := range in.parked {
		if parked == m || parked.agentGone != wait.agentGone || parked.AwaitsUser != wait.awaitsUser {
			parked.agentGone = wait.agentGone
			parked.AwaitsUser = wait.awaitsUser
			parked.announce()
		}
	}
	in.remember()
}

// sleep returns when it is time to check again.
func (in *inbox) sleep(wait *waitReason) {
	var stopping <-chan struct{}
	if !wait.enterIsNear {
		stopping = in.service.running.Done()
	}
	var retry <-chan time.Time
	if wait.retry > 0 {
		retry = time.After(wait.retry)
	}
	if wait.onOutput {
		time.Sleep(lookPause)
	}
	select {
	case <-in.nudges:
	case <-retry:
	case <-stopping:
	case <-in.life.Done():
	}
}
