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
	// An agent gets showPatience to show a paste, and more for a large one, at slowestReading bytes a second.
	showPatience, slowestReading = 20 * time.Second, 10_000
	// holdRetry is the time between attempts to stop a shell, which fail on a machine that is out of processes.
	holdRetry = time.Second
	// frontPoll is how soon a suspension is noticed while the shell, which would notice it, is held.
	frontPoll = 100 * time.Millisecond
)

// delivery is one attempt at a letter: paste, see it on the screen, check again, Enter.
type delivery struct {
	*box

	letter     *letter
	body, tail string
	isCommand  bool
	// keys is the count of keys with the paste as the last.
	keys int
	// status is from the latest look.
	status           monitor.Status
	agentPID         int
	deadline, seenAt time.Time
	// interrupted is set once the agent has been at something else since the paste.
	interrupted  bool
	releaseShell func()
	// lost is set when the agent went before the Enter.
	lost bool
}

// run reports whether Enter was sent. Otherwise the letter has failed, or is parked for another attempt.
func (d *delivery) run() bool {
	var err error
	if d.releaseShell, err = d.holdShell(); err != nil {
		found := &obstacle{reason: "its shell cannot be paused: " + err.Error(), retry: holdRetry}
		d.locked(func() { d.letter.pasted = false })
		d.explain(d.letter, found)
		d.pause(found)
		return false
	}
	defer d.releaseShell()
	defer d.locked(func() { d.letter.pasted = false })

	paste := []byte(pasteStart + d.body + pasteEnd)
	d.keys, d.status = d.typist.count()+1, d.Status()
	if d.pasteObstacle(d.status, d.letter) != nil || d.isStale(d.keys-1) {
		return false
	}
	d.agentPID, d.tail = d.status.AgentPID, tailOf(d.body)
	if err := d.Terminal.Write(input.FromMessage, paste); err != nil {
		d.withdraw(d.letter, "it could not be typed: "+err.Error())
		return false
	}
	d.watch(true)
	if d.until(d.letter, d.look) && !d.lost && d.commit() {
		_ = d.Terminal.Write(input.FromMessage, []byte(enter)) // if the terminal has just ended, the turn says so
		d.locked(func() { d.enteredAt = time.Now() })
		return true
	}
	if d.seenAt.IsZero() && (d.lost || d.life.Err() != nil) {
		_ = d.Terminal.DropInput() // it fails only when the pty has gone, and its input with it
	}
	return false
}

// holdShell stops the shell under the agent. Should the agent die before it has read the paste,
// the shell would run the remaining lines.
func (d *delivery) holdShell() (release func(), err error) {
	shell := d.Terminal.PID()
	if front := d.Terminal.ForegroundGroup(); front == 0 || front == shell {
		return func() {}, nil
	}
	release, err = process.Hold(d.life, shell)
	if errors.Is(err, syscall.EPERM) { // it is another user's, such as sudo, and can never be stopped
		return func() {}, nil
	}
	return release, err
}

// look finds no obstacle once Enter is safe, or the attempt is over.
func (d *delivery) look() *obstacle {
	keys := d.typist.count()
	d.status = d.Status()
	found := d.agentObstacle(d.status, d.letter.agent)
	switch {
	case d.status.AgentPID != d.agentPID || found != nil && found.absent:
		d.lost = true
		return nil
	case !d.interrupted && keys != d.keys:
		return d.fail("keys were typed before its Enter, so its text was left to the user")
	case found == nil && d.interrupted:
		found = d.typingObstacle()
	}
	if found != nil {
		return d.sitOut(found)
	}
	if !showsPaste(d.Terminal.Screen(), d.tail) {
		return d.awaitShowing()
	}
	if d.seenAt.IsZero() {
		d.seenAt = time.Now()
	}
	if found := d.holdOn(d.letter, d.status); found != nil {
		return d.sitOut(found)
	}
	if left := enterPause - time.Since(d.seenAt); left > 0 && !d.status.Agent.TakesEnterAtOnce {
		return &obstacle{retry: left}
	}
	if d.isStale(keys) {
		return &obstacle{retry: lookPause}
	}
	return nil
}

// isStale reports a key or a change of state during a look, which takes a while on a busy machine.
func (d *delivery) isStale(keys int) bool {
	now := d.Status()
	return d.typist.count() != keys || now.State != d.status.State || now.Turn != d.status.Turn || now.AgentPID != d.status.AgentPID
}

// sitOut waits with the text in the box. Pasting it again later could double it.
func (d *delivery) sitOut(found *obstacle) *obstacle {
	if d.status.State != api.StateIdle {
		d.interrupted, d.deadline = true, time.Time{}
	}
	if !d.seenAt.IsZero() {
		d.releaseShell()
	} else if found.retry == 0 {
		found.retry = frontPoll
	}
	return found
}

func (d *delivery) awaitShowing() *obstacle {
	if d.deadline.IsZero() {
		d.deadline = time.Now().Add(showPatience + time.Duration(len(d.body)/slowestReading)*time.Second)
	}
	if time.Now().Before(d.deadline) {
		return &obstacle{onScreen: true, retry: frontPoll}
	}
	if d.seenAt.IsZero() && !d.interrupted {
		// What the agent has not read in all this time must not be left for the shell.
		_ = d.Terminal.DropInput()
		_ = d.Terminal.Write(input.FromMessage, []byte(pasteEnd))
	}
	return d.fail("the prompt box did not show it after the paste, so Enter was not sent")
}

func (d *delivery) fail(reason string) *obstacle {
	d.withdraw(d.letter, reason)
	return nil
}

// commit marks the letter delivered, unless it has failed or been cancelled.
func (d *delivery) commit() (ok bool) {
	d.locked(func() {
		if ok = d.letter.Receipt == api.ReceiptParked; ok {
			d.turn = &turn{after: d.status.Turn, agentPID: d.agentPID, enteredAt: time.Now()}
			d.chatter.hops, d.chatter.keys = d.letter.hops, d.typist.count()+1
			d.unpark(d.letter, api.ReceiptDelivered, "")
		}
	})
	return ok
}
