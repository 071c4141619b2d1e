package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/terminal/input"
)

// minAbbreviation is the shortest start of a slash command that a menu is likely to complete to it.
const minAbbreviation = 4

// housekeeping lists the slash commands that agents have in common, and that look like a turn but leave nothing to read.
var housekeeping = []string{"/clear", "/new", "/compact", "/resume", "/model", "/exit", "/quit"}

// process is one process with all that it has said. Whatever the order of signals, all of it ends with the process.
type process struct {
	pid  int
	name string
	kind Kind
	// rules is never nil; isAgent says whether they are a known agent's, which may be headless or behind a Relay.
	rules   *Rules
	isAgent bool
	paused  bool
	// goneAt is when the process ended. It is kept a moment longer, since its last output may still be unread.
	goneAt time.Time

	program programSource
	shared  sharedRecords
	hooks   hookSource
	title   titleSource
	guess   guessSource
	screen  screenFacts
	// ending is the strongest source's word that the turn is over, until the turn has been closed or goes on.
	ending Verdict
	// signedOffAs is the state that an agent cleared, until its next report.
	signedOffAs osc7501.State

	// promptAt is the user's last prompt, and housekeepingAt their last call for work that needs no announcement.
	promptAt, housekeepingAt time.Time
	// isHousekeepingUnsure is set if that call may have been a prompt, or a command of the user's own.
	isHousekeepingUnsure bool
	// expectsReport is set if the last line was a prompt to an agent at rest that reports its turns.
	expectsReport bool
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

// hasReported is true once any source but a guess has spoken. Guesses are then dropped.
func (p *process) hasReported() bool {
	return p.program.verdict.known() || p.hooks.heard || p.title.says() != ""
}

// setEnding takes a hook's or the title's word that the turn is over, or with the zero
// verdict that it goes on. Neither has a say while a stronger source speaks.
func (p *process) setEnding(source api.Source, v Verdict) {
	if p.program.verdict.known() || source == api.SourceTitle && p.hooksInTurn() {
		return
	}
	p.ending = v
}

func (p *process) hooksInTurn() bool {
	return p.hooks.work.known() || p.hooks.openRequest().known() || p.endedBy(api.SourceHook)
}

func (p *process) endedBy(source api.Source) bool {
	return p.ending.Source == source
}

func (p *process) forgetTitle() { p.title = titleSource{} }

func (p *process) forgetGuess() {
	p.guess, p.screen = guessSource{}, screenFacts{}
	if p.endedBy(api.SourceGuess) {
		p.ending = Verdict{}
	}
}

func (p *process) forgetReports() {
	p.program, p.shared, p.hooks = programSource{}, sharedRecords{}, hookSource{}
	p.ending, p.hasFinished = Verdict{}, false
	p.forgetTitle()
	p.forgetGuess()
}

func (p *process) press(keys Keys, submitted typedLine, f Facts) {
	class := keys.Class
	// Neither a draft, nor the Enter that starts a turn, nor an answer explains an exit.
	isDrafting := keys.Edit == input.Inserts || keys.Edit == input.Erases || class == input.Move || string(keys.Bytes) == "\n"
	if class == input.Cancel || !isDrafting && (p.shown.State == api.StateWorking || class == input.Text && p.turn.open) {
		p.quitKeyAt = f.now
	}
	if class == input.Submit {
		p.housekeepingAt, p.turn.announced = time.Time{}, false
		p.expectReport(submitted)
		if may, is := p.matchHousekeeping(submitted); may && !p.turn.open {
			p.housekeepingAt, p.isHousekeepingUnsure = f.now, !is
		} else if submitted.start != "" {
			p.promptAt = f.now
			p.turn.queued = p.isAgent && p.shown.State == api.StateWorking
		}
	}
	p.hooks.press(class, f.now)
	p.guess.press(class, f)
}

// matchHousekeeping is sure only of a whole name, since a menu may complete a part of it to a command of the user's own.
func (p *process) matchHousekeeping(line typedLine) (may, is bool) {
	word, rest, _ := strings.Cut(line.start, " ")
	commands := slices.Concat(housekeeping, p.rules.Housekeeping)
	if rest == "" {
		commands = append(commands, p.rules.BareHousekeeping...)
	}
	may = len(word) >= minAbbreviation && slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(command, word) })
	return may, !line.isUnsure && slices.Contains(commands, word)
}

// leavesNothingToRead picks the finish of what is known to be housekeeping. In doubt, a needless call costs less than a lost one.
func (p *process) leavesNothingToRead(v Verdict) bool {
	return v.Outcome == api.OutcomeFinished && p.keepsHouse() && !p.isHousekeepingUnsure
}

func (p *process) keepsHouse() bool {
	return p.turn.openedAt.Sub(p.housekeepingAt) < housekeepingWindow && !p.housekeepingAt.IsZero()
}

// closeTurn tells every source that the turn has ended with a verdict, so that none ends it again.
func (p *process) closeTurn(v Verdict) {
	p.housekeepingAt, p.promptAt = time.Time{}, time.Time{}
	p.ending = Verdict{}
	p.hooks = hookSource{heard: p.hooks.heard, plain: p.hooks.plain, endsTurns: p.hooks.endsTurns}
	p.hooks.noteMissingEnding(v)
	p.title.stale = p.title.state == api.StateWorking || p.title.state == api.StateBlocked
	p.guess.closeTurn(v)
}

// exitVerdict is the verdict on a process that has ended.
func (p *process) exitVerdict(cleanExit bool) Verdict {
	pending := p.ending
	if !p.program.verdict.known() {
		pending = cmp.Or(pending, p.hooks.trouble)
	}
	byUser := p.quitKeyAt.After(p.turn.openedAt) && p.goneAt.Sub(p.quitKeyAt) < quitWindow
	switch {
	case pending.known() && pending.Source != api.SourceGuess && len(p.hooks.children) == 0:
		return ending(api.SourceProcess, pending.Outcome, "the program exited", pending.Detail, p.goneAt)
	case p.isAgent && p.turn.open && !cleanExit && !byUser && !p.keepsHouse():
		return ending(api.SourceProcess, api.OutcomeFailed, "the agent died mid-turn", p.name+" ended in the middle of a turn", p.goneAt)
	}
	return idleByProcess("the program exited")
}

func idleByProcess(rule string) Verdict {
	return Verdict{State: api.StateIdle, Source: api.SourceProcess, Rule: rule}
}
