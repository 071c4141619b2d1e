package review

import (
	"time"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/sys/git"
	"heed/backend/terminal/input"
)

const (
	// typingPause is long enough for the user to have saved a file elsewhere.
	typingPause = 2 * time.Second
	// promptDelay is the longest that an agent takes from Enter to showing that it works.
	promptDelay = 5 * time.Second

	// How long before Heed knows of a turn the agent can have begun it, where no Enter tells. An agent waits for its
	// hook, so that is one tick of the clock that stamps files. It does not wait for its output to be read.
	hookDelay   = 5 * time.Millisecond
	reportDelay = 25 * time.Millisecond
	guessDelay  = 2 * time.Second
	// catchUpTime is how long a new daemon takes to read what has waited for it.
	catchUpTime = time.Second
)

// turnNews is what a status says of an agent's turn.
type turnNews struct {
	workplace

	startedAt time.Time
	outcome   api.Outcome

	editsFrom, seenAt time.Time
	// mayBeNoTurn is set for an ending that may be a slash command's, or a wrong guess.
	mayBeNoTurn bool
}

// sight is what has been seen of a terminal. The record follows it, as fast as snapshots can be taken.
type sight struct {
	// count, startedAt and outcome are those of the latest turn, whatever the program.
	count     int
	startedAt time.Time
	outcome   api.Outcome
	// turn is the agent's latest, and isOpen is set until it has ended.
	turn   turnNews
	isOpen bool
	// restingIn is the folder of an agent that waits for a prompt, or is empty.
	restingIn string

	lastKey time.Time
	// firstEnter and lastEnter are by the clock that stamps files. They are zero if there was none since the agent came to rest.
	firstEnter, lastEnter time.Time
	restingSince          time.Time
}

func (s *Service) follow(change manager.Change) {
	t := s.known(change.Entry.ID)
	isFirst := t == nil || t.entry != change.Entry
	if isFirst {
		t = s.openTerminal(change.Entry)
	}
	where := workplaceOf(change.Status, change.Terminal)
	t.mu.Lock()
	defer t.mu.Unlock()
	if change.Closed {
		t.queue(t.close)
		return
	}
	t.followTurn(change.Status, turnNews{workplace: where, seenAt: time.Now()}, isFirst)
	t.followRest(change.Status, where.folder, isFirst)
}

// isAgent also counts a program that Heed does not know, and that reports its own state.
func isAgent(status monitor.Status) bool {
	return status.Agent != nil || status.Source == api.SourceHook || status.Source == api.SourceProgram
}

// followTurn queues the work for a turn that has begun, moved or ended. It needs t.mu.
func (t *terminal) followTurn(status monitor.Status, news turnNews, isFirst bool) {
	seen := &t.sight
	news.startedAt, news.outcome = status.StartedAt, status.Outcome
	news.mayBeNoTurn = status.Outcome == api.OutcomeInterrupted || status.MayBeHousekeeping || status.Source == api.SourceGuess
	isRunning := status.Outcome == api.OutcomeNone
	// A turn can be over by the time that Heed learns of it. But an ending that is no news may be a shell command's.
	isNews := !status.StartedAt.Equal(seen.startedAt) && status.StartedAt.After(t.service.startedAt)
	seen.count, seen.startedAt, seen.outcome = status.Turn, status.StartedAt, status.Outcome
	isAnother := !status.StartedAt.Equal(seen.turn.startedAt)
	isAgentsTurn := isAgent(status) && (isRunning || isNews)
	switch {
	case status.StartedAt.IsZero(), isAnother && !isAgentsTurn:
		if seen.isOpen {
			seen.isOpen = false
			t.queue(func() { t.endTurn(turnNews{}, isFirst) })
		}
		return
	case isAnother:
		news.editsFrom = seen.editsFrom(status, t.service.startedAt)
		seen.firstEnter, seen.lastEnter = time.Time{}, time.Time{}
	case news.outcome != seen.turn.outcome, isRunning && (!seen.isOpen || news.folder != seen.turn.folder):
		news.editsFrom = seen.turn.editsFrom
		if !isAgent(status) || seen.turn.isAgents && !news.isAgents { // it has exited
			news.workplace = seen.turn.workplace
		}
	default:
		return
	}
	seen.turn, seen.isOpen = news, isRunning
	t.queue(func() { t.recordTurn(news) })
}

// editsFrom errs on the early side, since it is worse to miss an agent's edit than to show one of the user's.
func (s *sight) editsFrom(status monitor.Status, daemonStart time.Time) time.Time {
	// A report that came while no daemon ran was read late.
	isTimely := status.StartedAt.Before(daemonStart) || status.StartedAt.Sub(daemonStart) > catchUpTime || !s.restingSince.Before(daemonStart)
	switch {
	case status.Outcome != api.OutcomeNone && !s.firstEnter.IsZero(): // only its end was reported
		return earliest(s.firstEnter, status.StartedAt)
	case status.Outcome != api.OutcomeNone && !s.restingSince.IsZero():
		return earliest(s.restingSince, status.StartedAt)
	case !s.lastEnter.IsZero() && s.lastEnter.Before(status.StartedAt) && status.StartedAt.Sub(s.lastEnter) < promptDelay:
		return s.lastEnter
	case status.Source == api.SourceHook && isTimely:
		return status.StartedAt.Add(-hookDelay)
	case status.Source == api.SourceProgram && isTimely:
		return status.StartedAt.Add(-reportDelay)
	default:
		return status.StartedAt.Add(-guessDelay)
	}
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// followRest has a snapshot taken when an agent appears, for its first turn to be rewound to. It needs t.mu.
func (t *terminal) followRest(status monitor.Status, folder string, isFirst bool) {
	seen := &t.sight
	if seen.isOpen || !isAgent(status) {
		seen.restingIn = ""
		return
	}
	if status.State == api.StateIdle && !status.StateSince.Equal(seen.restingSince) {
		seen.restingSince, seen.lastKey = status.StateSince, time.Time{}
		if seen.lastEnter.Before(status.StateSince.Add(-hookDelay)) {
			seen.firstEnter, seen.lastEnter = time.Time{}, time.Time{}
		}
	}
	if folder != seen.restingIn {
		if seen.restingIn = folder; !isFirst {
			t.prepare()
		}
	}
}

// followKeys has a snapshot taken when the user begins a prompt, so that it holds what they have edited so far.
func (t *terminal) followKeys(keys input.Keys) {
	now := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := &t.sight
	if keys.Class == input.Submit && !seen.isOpen {
		seen.lastEnter = git.FileTime()
		if seen.firstEnter.IsZero() || seen.restingIn == "" { // in a shell, any line may start an agent
			seen.firstEnter = seen.lastEnter
		}
	}
	if now.Sub(seen.lastKey) > typingPause {
		t.prepare()
	}
	seen.lastKey = now
}

// prepare takes a snapshot for an agent at rest, unless one is about to be taken anyway. It needs t.mu.
func (t *terminal) prepare() {
	folder := t.sight.restingIn
	if folder == "" || len(t.jobs) > 1 {
		return
	}
	t.queue(func() {
		if c, release, err := t.locate(workplace{folder: folder}); err == nil {
			defer release()
			_, _ = c.take(t.service.life) // the turn's own snapshot meets the same failure, and tells of it
		}
	})
}
