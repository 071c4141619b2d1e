package messages

import (
	"context"
	"errors"
	"strings"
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
	// systemRetry is the time between attempts at what fails on a machine that is out of processes or disk.
	systemRetry = time.Second
)

// pasteStep is how far a paste has come. Memos hold these words.
type pasteStep string

const (
	// notBegun: the message is claimed, or about to be, and nothing has been typed.
	notBegun pasteStep = "not-begun"
	// underWay: the pty may have any part of the text, or none.
	underWay pasteStep = "under-way"
	// cutShort: it was under way in a crash, which lost the rest.
	cutShort pasteStep = "cut-short"
	// whole: the pty has all of the text, and Heed has sent no Enter.
	whole pasteStep = "whole"
)

// paste is what the next daemon needs to know of a delivery that has not reached its Enter. It is part of a memo.
type paste struct {
	Step pasteStep `json:"step"`
	// AgentPID got the paste, when the user had typed UserKeys times.
	AgentPID int `json:"agentPid,omitempty"`
	UserKeys int `json:"userKeys,omitempty"`
	// Interrupted is set once the agent has been at something else since the paste.
	Interrupted bool `json:"interrupted,omitempty"`
}

// delivery is one attempt at a message: claim it, paste, see it on the screen, check again, Enter.
type delivery struct {
	*inbox
	// paste is the worker's own copy of the message's. noteProgress brings that up to date.
	paste

	message   *message
	body      string
	isCommand bool

	continueShell func()
	// status is from the latest check.
	status monitor.Status
	// showBy is when the wait for the paste to show ends, and seenAt when it first showed.
	showBy, seenAt time.Time
	// lost is set when the agent went before the Enter.
	lost bool
}

// deliver makes one attempt. After it the message is delivered, has failed, or is parked for another.
func (in *inbox) deliver(m *message) {
	d := &delivery{inbox: in, message: m, paste: paste{Step: notBegun}}
	if !d.closeToEdits() || !d.loadText() {
		return
	}
	if err := d.claim(); err != nil {
		d.unclaim(m)
		d.pause(m, &waitReason{text: "the disk cannot note that it is being typed, so it waits: " + err.Error(), retry: systemRetry})
		return
	}
	if err := d.stopShell(); err != nil {
		d.unclaim(m)
		d.pause(m, &waitReason{text: "the terminal's shell cannot be paused: " + err.Error(), retry: systemRetry})
		return
	}
	defer d.continueShell()
	if d.pasteText() {
		d.enter()
	} else {
		d.unclaim(m)
	}
}

// resumeDelivery goes on with a message that the last daemon had claimed.
func (in *inbox) resumeDelivery(m *message) {
	d := &delivery{inbox: in, message: m}
	in.locked(func() {
		if m.paste != nil { // it may just have been cancelled
			d.paste = *m.paste
		}
	})
	switch d.Step {
	case notBegun:
		d.unclaim(m)
	case underWay, whole:
		if d.loadText() {
			d.resumeEnter()
		}
	default:
		d.abandonPaste()
	}
}

// resumeEnter stops the shell again, unless the agent is known to have read the paste.
func (d *delivery) resumeEnter() {
	d.continueShell = func() {}
	if d.Step == underWay || d.Terminal.HasUnreadInput() {
		_ = d.stopShell() // the text is on its way, whether or not that works
	}
	defer d.continueShell()
	d.enter()
}

// abandonPaste fails a message of which the prompt box may hold any part.
func (d *delivery) abandonPaste() {
	if status := d.Status(); status.AgentPID != 0 && status.AgentPID == d.AgentPID {
		// Until its paste ends, the agent takes every key for more of it.
		_ = d.Terminal.Write(input.FromMessage, []byte(input.PasteEnd))
	}
	d.fail(d.message, "Heed was cut off while it pasted this, and sent no Enter. Clear what is in the agent's prompt box, and send it again")
}

func (d *delivery) closeToEdits() (isFirst bool) {
	d.filing.Lock()
	defer d.filing.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.isFirst(d.message) {
		return false
	}
	d.message.paste = &paste{Step: notBegun}
	d.message.remember()
	return true
}

// loadText fails a message whose whole text cannot be read.
func (d *delivery) loadText() bool {
	stored, err := d.service.store.load(d.message.ID)
	if err != nil {
		d.fail(d.message, err.Error())
		return false
	}
	d.body = stored.body()
	d.isCommand = stored.isCommand()
	return true
}

// claim comes before the paste, not before the Enter, since the user can submit what is in the box.
func (d *delivery) claim() error {
	d.filing.Lock()
	defer d.filing.Unlock()
	return d.service.store.claim(d.message.ID)
}

// unclaim makes a message that was certainly not submitted an ordinary parked one again.
func (in *inbox) unclaim(m *message) {
	in.filing.Lock()
	defer in.filing.Unlock()
	in.service.store.unclaim(m.ID)
	in.mu.Lock()
	defer in.mu.Unlock()
	if m.isParked() {
		m.paste = nil
		in.service.receipts.drop(m.memoKey())
	}
}

// takeBackPaste is for a terminal that is about to end, and the text in its prompt box with it.
func (in *inbox) takeBackPaste() {
	var pasted *message
	in.locked(func() {
		if len(in.parked) > 0 && in.parked[0].paste != nil && in.parked[0].paste.UserKeys == in.draft.typed().fromUser {
			pasted = in.parked[0]
		}
	})
	if pasted != nil {
		in.unclaim(pasted)
	}
}

// noteProgress tells the next daemon how far the paste has come.
func (d *delivery) noteProgress() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.message.paste; known != nil && *known != d.paste {
		*known = d.paste
		d.message.remember()
	}
}

// enter waits until Enter is safe, and sends it. If Heed stops first, the message stays pasted.
func (d *delivery) enter() {
	d.watchesScreen.Store(true)
	mayEnter := d.waitFor(d.message, d.enterWait) && !d.lost
	if mayEnter && d.markDelivered() {
		_ = d.Terminal.Write(input.FromMessage, []byte("\r")) // if the terminal has just ended, the turn says so
		d.locked(func() {
			d.turn.IsEntered = true
			d.message.remember()
		})
		return
	}
	isEnding := d.life.Err() != nil && !errors.Is(context.Cause(d.life), errHandover)
	if d.seenAt.IsZero() && (d.lost || isEnding) {
		_ = d.Terminal.DropInput() // it fails only when the pty has gone, and its input with it
	}
	if d.lost {
		d.unclaim(d.message)
	}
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

// pasteText checks every rule once more, and reports whether it typed the text.
func (d *delivery) pasteText() bool {
	// Made first, since a large one takes time, and nothing may come between the check and the write.
	text := []byte(input.PasteStart + d.body + input.PasteEnd)
	d.UserKeys = d.draft.typed().fromUser
	d.status = d.Status()
	if d.pasteWait(d.status, d.message) != nil || d.service.isStopping() || !d.isWanted(d.message) {
		return false
	}
	d.Step = underWay
	d.AgentPID = d.status.AgentPID
	d.noteProgress()
	if d.isStale(d.UserKeys) {
		return false
	}
	if err := d.Terminal.Write(input.FromMessage, text); err != nil {
		d.fail(d.message, "it could not be typed: "+err.Error())
		return false
	}
	return true
}

// enterWait is one step of the wait after the paste. It is nil once Enter is safe, or the attempt is over.
func (d *delivery) enterWait() *waitReason {
	if d.Step == underWay && !d.Terminal.HasQueuedInput() {
		d.Step = whole
		d.noteProgress()
	}
	userKeys := d.draft.typed().fromUser
	d.status = d.Status()
	wait := d.agentWait(d.status, d.message)
	isGone := d.status.AgentPID != d.AgentPID || wait != nil && wait.agentGone
	switch {
	case userKeys != d.UserKeys && (isGone || !d.Interrupted): // one of them may have submitted it
		d.fail(d.message, "keys were typed before its Enter, so its text was left to the user")
		return nil
	case isGone:
		d.lost = true
		return nil
	case wait == nil && d.Interrupted:
		wait = d.typingWait()
	}
	if wait != nil {
		return d.waitInBox(wait)
	}
	if d.draft.redraw.isAwaited() {
		return d.waitInBox(&waitReason{text: awaitsRedraw, retry: modePoll})
	}
	if d.Step != whole || !showsPaste(d.Terminal.Screen(), tailOf(d.body)) {
		return d.waitToShow()
	}
	if d.seenAt.IsZero() {
		d.seenAt = time.Now()
	}
	if wait := d.holdWait(d.status, d.message); wait != nil {
		return d.waitInBox(wait)
	}
	if left := enterPause - time.Since(d.seenAt); left > 0 && !d.status.Agent.TakesEnterAtOnce {
		return &waitReason{retry: left, enterIsNear: true}
	}
	if d.message.beforeEnter != nil {
		d.message.beforeEnter()
	}
	if d.isStale(userKeys) {
		return &waitReason{retry: lookPause, enterIsNear: true}
	}
	return nil
}

// isStale reports a key or a change of state during a check, which takes a while on a busy machine.
func (d *delivery) isStale(userKeys int) bool {
	if d.Terminal.IsObserverBehind() { // a report may have come with the paste's echo
		return true
	}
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
		d.Interrupted = true
		d.noteProgress()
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
		return &waitReason{onOutput: true, retry: frontPoll, enterIsNear: true}
	}
	if d.seenAt.IsZero() && !d.Interrupted {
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
	d.turn = &turn{
		message: d.message, After: d.status.Turn, AgentPID: d.AgentPID, EnteredAt: time.Now(),
		IsCommand: d.isCommand, Prompt: strings.Clone(d.body[:min(len(d.body), maxPreview)]),
	}
	d.loop.hops = d.message.hops
	d.loop.userKeys = d.draft.typed().fromUser
	d.setReceipt(d.message, api.ReceiptDelivered, "")
	return true
}
