package pace

// Mode is how a view is sent output.
type Mode int

// The modes.
const (
	// Steady sends all output as it comes.
	Steady Mode = iota
	// Batching sends a flood of repaints whole, in few large frames.
	Batching
	// Skimming sends only the latest screen of a flood of plain lines, now and then. A replay follows it.
	Skimming
	// Paused sends a hidden view nothing, since that would spend the program's processor on lines that nobody sees.
	Paused
	// Asleep sends a hidden view nothing, flood or not. It catches up, or starts again, once it is shown.
	Asleep
)

// transitions is every way from one mode to another. The first that applies is taken, until none does.
var transitions = [...]struct {
	from, to Mode
	when     func(*Pacer) bool
}{
	{Steady, Asleep, (*Pacer).IsAsleep},
	{Steady, Skimming, (*Pacer).lacksScrollback},
	{Steady, Batching, (*Pacer).showsRepaintFlood},
	{Steady, Paused, (*Pacer).hidesFlood},
	{Batching, Skimming, (*Pacer).lacksScrollback},
	{Batching, Steady, not((*Pacer).showsRepaintFlood)},
	{Skimming, Steady, (*Pacer).hasSkimmedEnough},
	{Paused, Steady, not((*Pacer).hidesFlood)},
	{Asleep, Steady, not((*Pacer).IsAsleep)},
}

func not(condition func(*Pacer) bool) func(*Pacer) bool {
	return func(p *Pacer) bool { return !condition(p) }
}

// isWatched reports whether the user sees this view's output as it comes.
func (p *Pacer) isWatched() bool { return p.visible && p.live && !p.closing }

func (p *Pacer) lacksScrollback() bool { return p.skipped }

// showsRepaintFlood is never true of a distant view, whose link would be filled by large frames.
func (p *Pacer) showsRepaintFlood() bool { return p.isWatched() && p.repaints.flooding && !p.distant }

func (p *Pacer) hidesFlood() bool { return p.mayPause() && p.output.flooding && !p.sleeps }

// IsAsleep is never true during a replay, so that a view which is hidden has been spoken to.
func (p *Pacer) IsAsleep() bool { return p.sleeps && p.live && !p.visible }

func (p *Pacer) mayPause() bool { return !p.visible && !p.closing }

func (p *Pacer) hasSkimmedEnough() bool {
	return !p.isWatched() || p.now.Sub(p.skim.activeAt) >= replayAfter
}

// settle takes transitions until none applies.
func (p *Pacer) settle() {
	for next := p.nextMode(); next != p.mode; next = p.nextMode() {
		p.enter(next)
	}
}

func (p *Pacer) nextMode() Mode {
	for _, transition := range transitions {
		if transition.from == p.mode && transition.when(p) {
			return transition.to
		}
	}
	return p.mode
}

func (p *Pacer) enter(next Mode) {
	if p.mode == Skimming { // only a replay gives the view its scrollback again
		p.skipped = false
		p.live = false
	}
	if next == Skimming {
		p.skim = skim{activeAt: p.now}
	}
	p.mode = next
}
