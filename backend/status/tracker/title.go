package tracker

import (
	"time"

	"heed/backend/api"
)

// titleSource follows the state that a title, or OSC 9;4, shows.
type titleSource struct {
	// state is empty while the title says nothing. It has held since since, and was last repeated at frameAt.
	state          api.State
	since, frameAt time.Time
	// stale is set when a better source ended the turn that the title still shows.
	stale bool
	// progress is set when the state came by OSC 9;4.
	progress bool
}

func (s *titleSource) says() api.State {
	if s.stale {
		return ""
	}
	return s.state
}

// movedOnSince reports whether the title has turned to work or to rest after a time.
func (s *titleSource) movedOnSince(at time.Time) bool {
	return s.since.After(at) && (s.says() == api.StateWorking || s.says() == api.StateIdle)
}

func (s *titleSource) take(state api.State, f Facts) {
	s.frameAt = f.now
	if state == s.state {
		return
	}
	var over Verdict
	hasWorked := s.says() == api.StateWorking && f.Shown() == api.StateWorking && !f.within(minTurn, s.since)
	if state == api.StateIdle && hasWorked && !f.cancelledAround(f.now) {
		over = ending(api.SourceTitle, api.OutcomeFinished, "the title went from working to rest", "", f.now)
	}
	f.setEnding(api.SourceTitle, over)
	s.state, s.since = state, f.now
	s.stale = s.stale && state != api.StateIdle
}

// takeProgress returns why a report was dropped, or "".
func (s *titleSource) takeProgress(code int, f Facts) string {
	const removed, failed = 0, 2
	switch {
	case s.state != "" && !s.progress:
		return "the title already shows the state"
	case code == removed && s.state == "":
		return "no progress was shown"
	case code == failed && s.says() == api.StateWorking:
		s.take(api.StateIdle, f)
		f.setEnding(api.SourceTitle, ending(api.SourceTitle, api.OutcomeFailed, "the progress report shows an error", "", f.now))
	case code == removed || code == failed:
		s.take(api.StateIdle, f)
	default:
		s.take(api.StateWorking, f)
	}
	s.progress = true
	return ""
}

// titleExpiresAt is when a title that shows work, and is no longer repeated, is given up. It is zero if never.
func titleExpiresAt(f Facts) time.Time {
	isWorking := f.title.state == api.StateWorking
	if f.title.progress {
		return when(isWorking && f.kind == Shell, f.title.frameAt, progressLife)
	}
	return when(isWorking && f.rules.TitleSpins, f.title.frameAt, spinnerLife)
}
