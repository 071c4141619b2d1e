package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// minAbbreviation is the shortest start of a slash command that a menu completes to it alone.
const minAbbreviation = 4

// housekeeping lists the slash commands that agents have in common, and that look like a turn but leave nothing to read.
var housekeeping = []string{"/clear", "/new", "/compact", "/resume", "/model", "/exit", "/quit"}

// process is one process with all that it has said. Whatever the order of signals, all of it ends with the process.
type process struct {
	pid  int
	name string
	kind Kind
	// rules is never nil; isAgent says whether they are a known agent's.
	rules   *Rules
	isAgent bool
	paused  bool
	// goneAt is when the process ended. It is kept a moment longer, since its last output may still be unread.
	goneAt time.Time

	program programSource
	hooks   hookSource
	title   titleSource
	guess   guessSource
	screen  screenFacts

	// promptAt is the user's last prompt, and housekeepingAt their last call for work that needs no announcement.
	promptAt, housekeepingAt time.Time
	// quitKeyAt is the user's last key that could have made the program quit.
	quitKeyAt time.Time

	// shown is the last verdict on the process that the dot showed.
	shown       Verdict
	turn        turn
	hasFinished bool
	// lastRequest is the detail of the request that closed last, at answeredAt.
	lastRequest string
	answeredAt  time.Time
}

func newProcess(pid int, kind Kind) *process { return &process{pid: pid, kind: kind, rules: &Rules{}} }

func (p *process) gone() bool { return !p.goneAt.IsZero() }

func (p *process) removalAt() time.Time { return when(p.gone(), p.goneAt, linger) }

// hasReported tells whether guesses are dropped.
func (p *process) hasReported() bool {
	return p.program.verdict.known() || p.hooks.heard || p.title.says() != ""
}

func (p *process) forgetTitle() { p.title = titleSource{} }

func (p *process) forgetGuess() { p.guess, p.screen = guessSource{}, screenFacts{} }

func (p *process) forgetReports() {
	p.program, p.hooks = programSource{}, hookSource{}
	p.forgetTitle()
	p.forgetGuess()
}

func (p *process) press(class input.Class, submitted string, f Facts) {
	// Neither the Enter that starts a turn nor an answer explains an exit.
	if class == input.Cancel || p.shown.State == api.StateWorking || class == input.Text && p.turn.open {
		p.quitKeyAt = f.now
	}
	if class == input.Submit {
		p.housekeepingAt, p.turn.announced = time.Time{}, false
		if !p.turn.open && p.isHousekeeping(submitted) {
			p.housekeepingAt = f.now
		} else if submitted != "" {
			p.promptAt = f.now
			p.turn.queued = p.isAgent && p.shown.State == api.StateWorking
		}
	}
	p.hooks.press(class, f.now)
	p.guess.press(class, f)
}

func (p *process) isHousekeeping(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return len(word) >= minAbbreviation &&
		slices.ContainsFunc(slices.Concat(housekeeping, p.rules.Housekeeping), func(command string) bool { return strings.HasPrefix(command, word) })
}

func (p *process) keepsHouse() bool {
	return p.turn.openedAt.Sub(p.housekeepingAt) < housekeepingWindow && !p.housekeepingAt.IsZero()
}

// closeTurn tells every source that the turn has ended with a verdict, so that none ends it again.
func (p *process) closeTurn(v Verdict) {
	p.housekeepingAt, p.promptAt = time.Time{}, time.Time{}
	p.program.ending = Verdict{}
	p.hooks = hookSource{heard: p.hooks.heard, plain: p.hooks.plain}
	p.title.closeTurn()
	p.guess.closeTurn(v)
}

// dropEndings lets a request on the screen take a finish's place: dismissing it leaves nothing to announce.
func (p *process) dropEndings() {
	p.program.ending, p.hooks.ending = Verdict{}, Verdict{}
	p.title.ending, p.guess.alert = Verdict{}, Verdict{}
}

// exitVerdict is the verdict on a process that has ended.
func (p *process) exitVerdict(cleanExit bool) Verdict {
	held := p.program.ending
	if p.shown.Source != api.SourceProgram {
		held = cmp.Or(held, p.hooks.ending, p.hooks.trouble, p.title.ending)
	}
	byUser := p.quitKeyAt.After(p.turn.openedAt) && p.goneAt.Sub(p.quitKeyAt) < quitWindow
	switch {
	case p.paused:
	case held.known() && len(p.hooks.children) == 0:
		return ending(api.SourceProcess, held.Outcome, "the program exited", held.Detail, p.goneAt)
	case p.isAgent && p.turn.open && !cleanExit && !byUser && !p.keepsHouse():
		return ending(api.SourceProcess, api.OutcomeFailed, "the agent died mid-turn", p.name+" ended in the middle of a turn", p.goneAt)
	}
	return idleByProcess("the program exited")
}

func idleByProcess(rule string) Verdict {
	return Verdict{State: api.StateIdle, Source: api.SourceProcess, Rule: rule}
}
