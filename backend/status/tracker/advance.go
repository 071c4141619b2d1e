package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
)

// timeout is something that the tracker forgets, or comes to believe, when enough time has passed.
type timeout struct {
	// due is zero while the timeout does not apply.
	due  func(Facts) time.Time
	then func(Facts)
}

var timeouts = []timeout{{
	// An agent clears its status as it exits, and the exit decides the outcome.
	due:  func(f Facts) time.Time { return when(!f.program.clearedAt.IsZero(), f.program.clearedAt, signOffGrace) },
	then: fallBackToGuesses,
}, {
	due: func(f Facts) time.Time {
		worksRemotely := f.kind == Relay && f.isAgent && f.hasReported() && f.shown.State == api.StateWorking
		return when(worksRemotely, latest(f.outputAt, f.turn.openedAt), remoteStall)
	},
	then: fallBackToGuesses,
}, {
	due:  reportsLapseAt,
	then: Facts.lapse,
}, {
	due:  restFinishesAt,
	then: Facts.finishRest,
}, {
	due:  titleExpiresAt,
	then: Facts.forgetTitle,
}, {
	due: func(f Facts) time.Time {
		if f.Subagents() == 0 {
			return time.Time{}
		}
		return f.hooks.children[0].heardAt.Add(childSilence)
	},
	then: func(f Facts) { f.hooks.children = f.hooks.children[1:] },
}, {
	// A request that the dot never showed is over once the title has moved on.
	due: func(f Facts) time.Time {
		return when(f.Shown() != api.StateBlocked && f.Request().known() && f.title.movedOnSince(f.Request().At), f.title.since, 0)
	},
	then: func(f Facts) { f.hooks.answerAll(f.title.since) },
}, {
	// A key has answered every open request once the screen no longer asks anything.
	// Only the title or the screen can show that another still waits.
	due: func(f Facts) time.Time {
		return when(f.awaitsRedraw() && f.screen.question == "", latest(f.hooks.keys.answerAt.Add(redrawDelay), f.screen.repaintUntil), 0)
	},
	then: func(f Facts) { f.hooks.answerAll(f.hooks.keys.answerAt) },
}, {
	due:  unseenAnswerAt,
	then: func(f Facts) { f.hooks.answerAll(f.screen.questionLeftAt) },
}}

// fallBackToGuesses has the screen read again, since what was seen there is forgotten too.
func fallBackToGuesses(f Facts) {
	f.forgetReports()
	f.unread = true
}

func when(applies bool, since time.Time, delay time.Duration) time.Time {
	if !applies {
		return time.Time{}
	}
	return since.Add(delay)
}

// advance carries out what is due.
func (t *Tracker) advance() {
	for _, p := range slices.Clone(t.processes) {
		if t.isDue(p.removalAt()) {
			t.remove(p, false)
		}
		for _, timeout := range timeouts {
			for t.mayShow(p) && t.isDue(timeout.due(t.facts(p))) {
				timeout.then(t.facts(p))
			}
		}
	}
	if t.isDue(t.command.overAt()) {
		t.endCommand(api.OutcomeEnded, 0)
	}
}

func (t *Tracker) isDue(at time.Time) bool { return !at.IsZero() && t.hasPassed(at) }

// nextTimeout is when advance will have something to do, or zero.
func (t *Tracker) nextTimeout() time.Time {
	next := t.command.overAt()
	for _, p := range t.processes {
		next = earliest(next, p.removalAt())
		for _, timeout := range timeouts {
			if t.mayShow(p) {
				next = earliest(next, timeout.due(t.facts(p)))
			}
		}
	}
	return next
}
