package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
)

// decision is whose verdict the dot shows. Nothing in this file changes the tracker.
type decision struct {
	// speaker is nil if no process has anything to say.
	speaker *process
	verdict Verdict
	// wakeAt is the next time at which a rule begins or ends, or zero.
	wakeAt time.Time
}

// decide picks the process that speaks for the terminal: the one with the best claim, and of equals the newest.
func (t *Tracker) decide() decision {
	var d decision
	best := noClaim
	for _, p := range slices.Backward(t.processes) {
		verdict, wakeAt := judge(Facts{process: p, terminal: &t.terminal})
		claim := t.claimOf(p, verdict)
		if claim == justExited && !p.hasReported() {
			verdict = p.shown // the screen is no longer its own
		}
		if claim > best {
			best, d.speaker, d.verdict = claim, p, verdict
		}
		if t.mayShow(p) {
			d.wakeAt = earliest(d.wakeAt, wakeAt)
		}
	}
	return d
}

// The claims to speak for a terminal, weakest first.
const (
	noClaim = iota
	restingBehind
	guessedInFront
	activeBehind
	reportedInFront
	// justExited keeps the dot until the speaker's last output has been read.
	justExited
)

func (t *Tracker) claimOf(p *process, v Verdict) int {
	switch {
	case p == t.speaker && p.gone():
		return justExited
	case !t.mayShow(p) || !v.known():
		return noClaim
	case p == t.front && p.hasReported():
		return reportedInFront
	case p == t.front:
		return guessedInFront
	case v.active() || p.turn.open:
		return activeBehind
	}
	return restingBehind
}

// mayShow holds that a shell or a script keeps its word while others have the terminal. An agent does not.
func (t *Tracker) mayShow(p *process) bool { return !p.paused && (p == t.front || !p.isAgent) }

// judge takes one process through the table.
func judge(f Facts) (verdict Verdict, wakeAt time.Time) {
	for _, part := range table(f.rules.Own) {
		for _, rule := range part {
			if !rule.Applies(f) {
				continue
			}
			inForce, changesAt := rule.isInForce(f)
			wakeAt = earliest(wakeAt, changesAt)
			if inForce {
				f.Verdict = rule.verdict(f)
				break
			}
		}
	}
	return f.Verdict, wakeAt
}

// isInForce also returns when the answer will change, or zero.
func (r Rule) isInForce(f Facts) (inForce bool, changesAt time.Time) {
	if r.From != nil && !f.hasPassed(r.From(f)) {
		return false, r.From(f)
	}
	if r.Until == nil {
		return true, time.Time{}
	}
	if until := r.Until(f); !f.hasPassed(until) {
		return true, until
	}
	return false, time.Time{}
}

func (r Rule) verdict(f Facts) Verdict {
	if r.Gives == nil {
		kept := cmp.Or(f.shown, Verdict{State: api.StateIdle, Source: f.Source})
		if kept.State == api.StateBlocked && !kept.isScreenRequest() && f.FinishedBy(api.SourceHook) {
			kept = Verdict{State: api.StateWorking, Source: f.Source} // whatever else follows, the request is over
		}
		kept.Rule, kept.held = r.Name, true
		return kept
	}
	given := r.Gives(f)
	given.Rule = cmp.Or(r.Name, given.Rule)
	return given
}
