package tracker

import (
	"slices"
	"time"

	"heed/backend/status/osc7501"
)

// sharedRecords follows an agent that reports the conversations of all its terminals in each
// of them: see Rules.OwnWork. It tells programSource of this terminal's alone, as one root record.
type sharedRecords struct {
	// all has a record for each conversation with a turn under way, oldest first.
	all osc7501.Records
	// own holds the ids of those that are this terminal's. The last was claimed at claimedAt.
	own       []string
	claimedAt time.Time
	// left is the last of those to be cleared, at leftAt. It returns at once if its subagent was too new to count.
	left   string
	leftAt time.Time
	// showsWork is set if the screen matched Rules.OwnWork at the last look.
	showsWork bool
}

// take returns why a report was dropped, or "".
func (s *sharedRecords) take(report osc7501.Report, f Facts) string {
	if report.ID == "" && report.State == osc7501.Clear {
		*s = sharedRecords{}
		return f.program.take(report, f)
	}
	if report.ID != "" {
		isNew := !s.has(report.ID)
		if err := s.all.Take(report); err != nil {
			return err.Error()
		}
		isBack := report.ID == s.left && f.within(reasonGrace, s.leftAt)
		if isNew && s.has(report.ID) && (isBack || s.awaitsTurn(f)) {
			s.claim(report.ID, f.now)
		}
	}
	isOwn := slices.Contains(s.own, report.ID)
	if isOwn && !s.has(report.ID) {
		s.left, s.leftAt = report.ID, f.now
	}
	s.own = slices.DeleteFunc(s.own, func(id string) bool { return !s.has(id) })
	s.showsWork = s.showsWork && len(s.all) > 0
	s.passOn(f)
	switch {
	case f.hasOwnHooks():
		return "the agent's hooks tell better which conversations are this terminal's"
	case !isOwn && report.State != osc7501.Idle:
		return "it may be about another terminal's conversation"
	}
	return ""
}

func (s *sharedRecords) has(id string) bool {
	return slices.ContainsFunc(s.all, func(record osc7501.Report) bool { return record.ID == id })
}

// awaitsTurn reports whether a line has just been submitted here that has yet to start a turn. One that is typed into a turn starts none.
func (s *sharedRecords) awaitsTurn(f Facts) bool {
	return f.within(claimWindow, f.promptAt) && f.promptAt.After(s.claimedAt) && !s.showsWork
}

func (s *sharedRecords) claim(id string, now time.Time) {
	s.own, s.claimedAt = append(s.own, id), now
}

// look claims a turn that no key began, such as one with its prompt on the command line, when the screen begins to show it.
func (s *sharedRecords) look(showsWork bool, f Facts) {
	if showsWork && !s.showsWork && len(s.own) == 0 && len(s.all) > 0 {
		s.claim(s.all[len(s.all)-1].ID, f.now)
		s.passOn(f)
	}
	s.showsWork = showsWork && len(s.all) > 0
}

// takeOver carries on with a turn of which the hooks will tell no more.
func (s *sharedRecords) takeOver(f Facts) {
	if len(s.own) == 0 && len(s.all) > 0 && f.turn.open {
		s.claim(s.all[len(s.all)-1].ID, f.now)
	}
	if len(s.own) > 0 {
		s.passOn(f)
	}
}

func (s *sharedRecords) passOn(f Facts) {
	own := slices.DeleteFunc(slices.Clone(s.all), func(record osc7501.Report) bool { return !slices.Contains(s.own, record.ID) })
	root, hasOwn := own.Lead()
	if root.ID = ""; !hasOwn {
		root.State = osc7501.Idle
	}
	if !f.hasOwnHooks() && !f.program.records.Holds(root) {
		f.program.take(root, f)
	}
}

// hasOwnHooks reports whether the agent's hooks have spoken, and not just a script that it runs.
func (p *process) hasOwnHooks() bool { return p.hooks.heard && !p.hooks.plain }
