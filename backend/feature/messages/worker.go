package messages

import (
	"slices"
	"time"

	"heed/backend/api"
)

// lookPause spaces the looks at a screen that never stops changing.
const lookPause = 4 * time.Millisecond

// work is the inbox's goroutine. It types the parked messages in order, one for each turn.
func (in *inbox) work() {
	for m := in.takeNext(); m != nil; m = in.takeNext() {
		in.Wake()
		mayPaste := in.waitFor(m, func() *waitReason { return in.pasteWait(in.Status(), m) })
		if !mayPaste {
			continue
		}
		d := in.beginDelivery(m)
		if d != nil && d.run() {
			in.removeFile(m)
			in.followTurn(m, d.body)
		}
	}
}

// takeNext returns the first parked message. If there is none, it notes that the worker has ended.
func (in *inbox) takeNext() *message {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.parked) == 0 || in.life.Err() != nil {
		in.hasWorker = false
		return nil
	}
	return in.parked[0]
}

// waitFor calls check until that finds no reason to wait, and shows each reason on the message's
// receipt. It returns false if first the message fails, another goes ahead of it, or the inbox ends.
func (in *inbox) waitFor(m *message, check func() *waitReason) bool {
	defer in.watchesScreen.Store(false)
	for in.life.Err() == nil && in.isWanted(m) {
		wait := check()
		if wait == nil {
			return true
		}
		in.showReason(m, wait)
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
}

// sleep returns when it is time to check again.
func (in *inbox) sleep(wait *waitReason) {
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
	case <-in.life.Done():
	}
}
