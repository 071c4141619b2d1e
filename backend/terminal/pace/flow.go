package pace

import "time"

// In every mode, a view gets only so much that it has not acknowledged, and a
// visible view that falls behind makes the program wait, unless it has stalled.

func (p *Pacer) allowance() allowance {
	if p.distant {
		return distant
	}
	if !p.live || p.showsRepaintFlood() {
		return large
	}
	return usual
}

// FrameBytes is where a frame stops taking further output.
func (p *Pacer) FrameBytes() int { return p.allowance().frame }

// IsFull reports whether the view has to acknowledge some output before it gets more.
func (p *Pacer) IsFull() bool { return p.unacknowledged >= p.allowance().window }

// HasRoomForHistory reports whether output that can wait may be sent now.
func (p *Pacer) HasRoomForHistory() bool { return p.unacknowledged < p.catchUp().historyWindow }

// HistoryFrameBytes is where a frame stops taking further history.
func (p *Pacer) HistoryFrameBytes() int { return p.catchUp().historyFrame }

// LongestCatchUp is how many bytes a view may have missed, before it is better served by the screen first.
func (p *Pacer) LongestCatchUp() int { return p.catchUp().longest }

func (p *Pacer) catchUp() catchUp {
	if p.distant {
		return distantCatchUp
	}
	return nearCatchUp
}

// WantsOutput reports whether new output is a reason for a step.
func (p *Pacer) WantsOutput() bool { return !p.held && !p.IsFull() }

// IsWaitedFor reports whether the program waits for this view, when it must either wait or leave it behind.
func (p *Pacer) IsWaitedFor() bool { return p.visible && !p.stalled }

// Trails reports whether the program has to wait now, with so many unskippable bytes still to send.
func (p *Pacer) Trails(backlog int) bool {
	return p.live && p.IsWaitedFor() && backlog > p.allowance().backlog
}

// Sending says that the latest step gave a frame, with so many bytes of output.
func (p *Pacer) Sending(outputBytes int) {
	p.writing = true
	if outputBytes > 0 {
		p.unacknowledged += outputBytes
		p.sentAt = p.now
	}
}

// Acknowledged says that the view has parsed so many more bytes.
func (p *Pacer) Acknowledged(bytes int, now time.Time) {
	p.unacknowledged = max(p.unacknowledged-bytes, 0)
	p.stalled = false
	p.quietSince = now
}

// SetVisible says whether the user can see the view.
func (p *Pacer) SetVisible(visible bool, now time.Time) {
	p.visible = visible
	p.quietSince = now
}

// SetDistant says that the view is at the end of a slow link.
func (p *Pacer) SetDistant() { p.distant = true }

// SleepWhenHidden says that the view needs no output while it is hidden.
func (p *Pacer) SleepWhenHidden() { p.sleeps = true }

// CheckStall stops the waiting for a view that has gone quiet. It returns when to check again.
func (p *Pacer) CheckStall(now time.Time) time.Time {
	owesAnswer := p.unacknowledged > 0 || p.writing
	if !p.IsWaitedFor() || !owesAnswer {
		return now.Add(StallAfter)
	}
	deadline := p.quietSince.Add(StallAfter)
	p.stalled = !deadline.After(now)
	return deadline
}
