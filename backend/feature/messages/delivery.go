package messages

import (
	"errors"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
	"heed/backend/terminal/input"
)

const (
	// enterPause outlasts the half second for which the slowest agent takes Enter for part of a paste.
	enterPause = 600 * time.Millisecond
	// showPatience is how long an agent may take to show a paste.
	showPatience = 20 * time.Second
	// slowestReading, in bytes a second, adds to showPatience for a large paste.
	slowestReading = 10_000
	// frontPoll is how soon a suspension is noticed while the shell, which would notice it, is stopped.
	frontPoll = 100 * time.Millisecond
	// stopRetry is the time between attempts to stop a shell, which fail on a machine that is out of processes.
	stopRetry = time.Second
)

// delivery is one attempt at a message: paste, see it on the screen, check again, Enter.
type delivery struct {
	*inbox

	message   *message
	body      string
	isCommand bool

	continueShell func()
	// agentPID got the paste, when the user had typed userKeys times.
	agentPID, userKeys int
	// status is from the latest check.
	status monitor.Status
	// showBy is when the wait for the paste to show ends, and seenAt when it first showed.
	showBy, seenAt time.Time
	// interrupted is set once the agent has been at something else since the paste.
	interrupted bool
	// lost is set when the agent went before the Enter.
	lost bool
}

// beginDelivery closes a message to edits and reads its whole text. It returns nil
// if the message cannot be read, or has lost its place at the front.
func (in *inbox) beginDelivery(m *message) *delivery {
	if !in.closeToEdits(m) {
		return nil
	}
	stored, err := in.service.store.load(m.ID)
	if err != nil {
		in.fail(m, err.Error())
		return nil
	}
	return &delivery{inbox: in, message: m, body: stored.body(), isCommand: stored.isCommand()}
}

func (in *inbox) closeToEdits(m *message) (isFirst bool) {
	in.filing.Lock()
	defer in.filing.Unlock()
	in.mu.Lock()
	defer in.mu.Unlock()
	m.pasted = in.isFirst(m)
	return m.pasted
}

func (d *delivery) reopenToEdits() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.message.pasted = false
}

// run reports whether Enter was sent. Otherwise the message has failed, or is parked for another attempt.
func (d *delivery) run() bool {
	if err := d.stopShell(); err != nil {
		d.reopenToEdits()
		wait := &waitReason{text: "the terminal's shell cannot be paused: " + err.Error(), retry: stopRetry}
		d.showReason(d.message, wait)
		d.sleep(wait)
		return false
	}
	defer d.continueShell()
	defer d.reopenToEdits()
	if !d.paste() {
		return false
	}
	d.watchesScreen.Store(true)
	mayEnter := d.waitFor(d.message, d.enterWait) && !d.lost
	if mayEnter && d.markDelivered() {
		_ = d.Terminal.Write(input.FromMessage, []byte("\r")) // if the terminal has just ended, the turn says so
		return true
	}
	if d.seenAt.IsZero() && (d.lost || d.life.Err() != nil) {
		_ = d.Terminal.DropInput() // it fails only when the pty has gone, and its input with it
	}
	return false
}

// stopShell stops the shell under the agent, if there is one. Should the agent die before
// it has read the paste, the shell would otherwise run the remaining lines.
func (d *delivery) stopShell() error {
	d.continueShell = func() {}
	shell := d.Terminal.PID()
	if front := d.Terminal.ForegroundGroup(); front == 0 || front == shell {
		return nil
	}
	release, err := process.Hold(d.life, shell)
	if errors.Is(err, syscall.EPERM) { // it is another user's, such as sudo, and can never be stopped
		return nil
	}
	if err == nil {
		d.continueShell = release
	}
	return err
}

// paste checks every rule once more, and reports whether it typed the text.
func (d *delivery) paste() bool {
	// Made first, since a large one takes time, and nothing may come between the check and the write.
	paste := []byte(input.PasteStart + d.body + input.PasteEnd)
	d.userKeys = d.draft.typed().fromUser
	d.status = d.Status()
	if d.pasteWait(d.status, d.message) != nil || d.isStale(d.userKeys) {
		return false
	}
	d.agentPID = d.status.AgentPID
	if err := d.Terminal.Write(input.FromMessage, paste); err != nil {
		d.fail(d.message, "it could not be typed: "+err.Error())
		return false
	}
	return true
}

// enterWait is one step of the wait after the paste. It is nil once Enter is safe, or the attempt is over.
func (d *delivery) enterWait() *waitReason {
	userKeys := d.draft.typed().fromUser
	d.status = d.Status()
	wait := d.agentWait(d.status, d.message.agent)
	switch {
	case d.status.AgentPID != d.agentPID, wait != nil && wait.agentGone:
		d.lost = true
		return nil
	case userKeys != d.userKeys && !d.interrupted:
		d.fail(d.message, "keys were typed before its Enter, so its text was left to the user")
		return nil
	case wait == nil && d.interrupted:
		wait = d.typingWait()
	}
	if wait != nil {
		return d.waitInBox(wait)
	}
	if !showsPaste(d.Terminal.Screen(), tailOf(d.body)) {
		return d.waitToShow()
	}
	if d.seenAt.IsZero() {
		d.seenAt = time.Now()
	}
	if wait := d.holdWait(d.status, d.message); wait != nil {
		return d.waitInBox(wait)
	}
	if left := enterPause - time.Since(d.seenAt); left > 0 && !d.status.Agent.TakesEnterAtOnce {
		return &waitReason{retry: left}
	}
	if d.isStale(userKeys) {
		return &waitReason{retry: lookPause}
	}
	return nil
}

// isStale reports a key or a change of state during a check, which takes a while on a busy machine.
func (d *delivery) isStale(userKeys int) bool {
	now := d.Status()
	if now.State != d.status.State || now.Turn != d.status.Turn || now.AgentPID != d.status.AgentPID {
		return true
	}
	return d.draft.typed().fromUser != userKeys
}

// waitInBox prepares to wait with the text in the prompt box, since pasting it again later could double it.
// The shell may run again as soon as the agent is known to have read the paste.
func (d *delivery) waitInBox(wait *waitReason) *waitReason {
	if d.status.State != api.StateIdle {
		d.interrupted = true
		d.showBy = time.Time{}
	}
	if !d.seenAt.IsZero() {
		d.continueShell()
	} else if wait.retry == 0 {
		wait.retry = frontPoll
	}
	return wait
}

// waitToShow gives the agent time to show the paste, and then fails the message.
func (d *delivery) waitToShow() *waitReason {
	if d.showBy.IsZero() {
		readingTime := time.Duration(len(d.body)/slowestReading) * time.Second
		d.showBy = time.Now().Add(showPatience + readingTime)
	}
	if time.Now().Before(d.showBy) {
		return &waitReason{onOutput: true, retry: frontPoll}
	}
	if d.seenAt.IsZero() && !d.interrupted {
		// What the agent has not read in all this time must not be left for the shell.
		_ = d.Terminal.DropInput()
		_ = d.Terminal.Write(input.FromMessage, []byte(input.PasteEnd))
	}
	d.fail(d.message, "the prompt box did not show it after the paste, so Enter was not sent")
	return nil
}

// markDelivered returns false if the message has failed or been cancelled, and so must get no Enter.
func (d *delivery) markDelivered() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.message.isParked() {
		return false
	}
	d.turn = &turn{after: d.status.Turn, agentPID: d.agentPID, enteredAt: time.Now(), isCommand: d.isCommand}
	d.loop.hops = d.message.hops
	d.loop.userKeys = d.draft.typed().fromUser
	d.setReceipt(d.message, api.ReceiptDelivered, "")
	return true
}
