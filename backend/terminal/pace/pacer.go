package pace

import "time"

// Pacer paces one view. Its zero value is a hidden view at the start of a replay.
type Pacer struct {
	mode Mode
	now  time.Time

	// live is set from the end of one replay to the start of the next.
	live    bool
	closing bool
	// skipped is set once the view, while watched, has fallen a whole scrollback behind.
	skipped bool
	// output measures all output, and repaints that which cannot be skipped.
	output, repaints meter
	skim             skim
	// held is Hold from the latest decision.
	held   bool
	sentAt time.Time

	visible bool
	// distant is set for a view at the end of a slow link.
	distant bool
	// sleeps is set for a view that is sent no output while it is hidden.
	sleeps bool
	// unacknowledged counts the bytes that were sent and that the view has not parsed yet.
	unacknowledged int
	// writing is set while a frame is on its way.
	writing bool
	// quietSince is the view's last sign of life, or when it last owed none.
	quietSince time.Time
	// stalled is set once the view has been quiet for StallAfter, until it acknowledges something.
	stalled bool
}

// skim is what the mode Skimming keeps.
type skim struct {
	// activeAt is when the flood last ran, or the view was last seen parsing it.
	activeAt         time.Time
	shownAt, typedAt time.Time
	// flooding and parsing are from the latest step.
	flooding, parsing bool
}

// Facts are what a step is told of the terminal.
type Facts struct {
	Now time.Time
	// Output counts all bytes so far, and Unskippable those that no view may skip.
	Output, Unskippable uint64
	// Backlog is how many unskippable bytes this view has yet to get.
	Backlog int
	// Closing asks for all that is left, at once.
	Closing bool
}

// Decision is what to do for a view now.
type Decision struct {
	// Replay says to start the view again from the oldest output.
	Replay bool
	// Hold says to send nothing for now.
	Hold bool
	// Again is the longest wait before the next step, or zero if news may be waited for.
	Again time.Duration
}

// Step comes before each frame, and whenever there is news.
func (p *Pacer) Step(facts Facts) Decision {
	p.measure(facts)
	wasLive := p.live
	p.settle()
	decision := p.decide(facts.Backlog)
	decision.Replay = wasLive && !p.live

	p.held = decision.Hold
	p.writing = false
	if p.mode == Skimming && p.skim.flooding && !decision.Hold {
		p.skim.shownAt = p.now
	}
	if p.unacknowledged == 0 {
		p.quietSince = p.now
	}
	return decision
}

func (p *Pacer) measure(facts Facts) {
	p.now = facts.Now
	p.closing = facts.Closing
	p.repaints.update(facts.Unskippable, p.now, floodPeriod)
	if p.mayPause() {
		p.output.update(facts.Output, p.now, floodPeriod)
	} else if p.mode == Skimming {
		p.measureSkim(facts)
	}
}

func (p *Pacer) measureSkim(facts Facts) {
	lull := floodLull
	if p.now.Sub(p.skim.typedAt) < keyEffect {
		lull = quickLook
	}
	p.output.update(facts.Output, p.now, lull)
	wasParsing := p.skim.parsing
	p.skim.flooding = p.output.flooding && facts.Backlog == 0
	p.skim.parsing = p.unacknowledged > smallOutput
	if p.skim.flooding || p.skim.parsing || wasParsing {
		p.skim.activeAt = p.now
	}
}

func (p *Pacer) decide(backlog int) Decision {
	switch p.mode {
	case Batching:
		if p.now.Sub(p.sentAt) < batchInterval && backlog < large.backlog {
			return Decision{Hold: true, Again: quickLook}
		}
	case Skimming:
		return p.decideSkim()
	case Paused:
		return Decision{Hold: true, Again: floodPeriod}
	case Asleep:
		return Decision{Hold: true}
	case Steady:
	}
	return Decision{}
}

func (p *Pacer) decideSkim() Decision {
	switch {
	case p.skim.flooding:
		isEarly := p.now.Sub(p.skim.shownAt) < skimInterval
		return Decision{Hold: p.skim.parsing || isEarly, Again: quickLook}
	case p.skim.parsing:
		return Decision{} // its acknowledgement is the next news
	}
	return Decision{Again: quickLook}
}

// Mode is the mode in force.
func (p *Pacer) Mode() Mode { return p.mode }

// IsLive is false during a replay.
func (p *Pacer) IsLive() bool { return p.live }

// ReplayBegan says that the view starts again, though no Decision asked for it.
func (p *Pacer) ReplayBegan() {
	p.live = false
	p.settle()
}

// ReplayEnded says that the view has been sent its replay.
func (p *Pacer) ReplayEnded() { p.live = true }

// Skipped says that the view has jumped over lines that its scrollback could not have held.
func (p *Pacer) Skipped(now time.Time) {
	if p.isWatched() && !p.skipped {
		p.now = now
		p.skipped = true
		p.settle()
	}
}

// Typed says that the view has sent a key, which may end a flood.
func (p *Pacer) Typed(now time.Time) { p.skim.typedAt = now }

// meter tells a flood from ordinary output.
type meter struct {
	// since and total are from the start of the period under way.
	since time.Time
	total uint64
	// lastWasFast is about the last whole period.
	lastWasFast bool
	// flooding judges by that, and by what has come since.
	flooding bool
}

func (m *meter) update(total uint64, now time.Time, period time.Duration) {
	elapsed := now.Sub(m.since)
	isFast := float64(total-m.total) > floodRate*max(elapsed, period).Seconds()
	if elapsed >= period {
		*m = meter{since: now, total: total, lastWasFast: isFast}
	}
	m.flooding = isFast || m.lastWasFast
}
