package tracker

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
)

// programSource follows what a program reports of itself by OSC 7501. It keeps a record for each
// id that it reports under, as for a subagent. The root record has no id, and is the program itself.
type programSource struct {
	records osc7501.Records
	// verdict is what the records say. It outlasts them from clearedAt until the program has had time to exit.
	verdict   Verdict
	clearedAt time.Time
	// restedAs is the root record's last state other than blocked. A done that only
	// comes back after a request is not a second finish.
	restedAs osc7501.State
	// failure is the root record's last error, until the root says done or idle.
	failure Verdict
}

// take returns why a report was dropped, or "".
func (s *programSource) take(report osc7501.Report, f Facts) string {
	isRepeat := s.records.Holds(report)
	if err := s.records.Take(report); err != nil {
		return err.Error()
	}
	if report.ID == "" && report.State != osc7501.Blocked && report.State != s.restedAs {
		s.followRoot(report, f)
	}
	lead, hasRecords := s.records.Lead()
	if !hasRecords {
		s.clearedAt = earliest(s.clearedAt, when(s.verdict.known(), f.now, 0))
		return ""
	}
	next := verdictOf(lead)
	next.At = s.verdict.At
	// The same words after an answer are the next request, as for a second edit of one file.
	isNewRequest := report.State == osc7501.Blocked && (!isRepeat || f.answeredSince(s.verdict.At))
	if isNewRequest || next.State != s.verdict.State {
		next.At = f.now
	}
	s.verdict, s.clearedAt = next, time.Time{}
	return ""
}

// followRoot holds that only the root record ends a turn.
func (s *programSource) followRoot(root osc7501.Report, f Facts) {
	s.restedAs = root.State
	switch root.State {
	case osc7501.Working:
		f.ending = Verdict{}
	case osc7501.Idle:
		s.failure = Verdict{}
	case osc7501.Done:
		s.failure = Verdict{}
		f.ending = ending(api.SourceProgram, api.OutcomeFinished, "the program says done", root.Message, f.now)
	case osc7501.Error:
		failure := ending(api.SourceProgram, api.OutcomeFailed, "the program says error", root.Message, f.now)
		// An error that only comes back as a dialog closes is not a second failure.
		isBack := s.verdict.State == api.StateBlocked && !f.turn.open && s.failure.known() && failure.Detail == s.failure.Detail
		if !isBack {
			f.ending, s.failure = failure, failure
		}
	}
}

// followSignOff picks the report by which an agent only takes up its last state again, as pi does after its editor or Ctrl-Z.
func (p *process) followSignOff(report osc7501.Report) (isBack bool) {
	switch {
	case report.ID != "" || p.kind != Agent:
	case report.State != osc7501.Clear:
		isBack = report.State == p.signedOffAs && !p.turn.open
		p.signedOffAs = ""
	case len(p.program.records) > 0:
		p.signedOffAs = p.program.restedAs
	}
	return isBack
}

func verdictOf(record osc7501.Report) Verdict {
	detail := asDetail(cmp.Or(record.Message, record.Title))
	switch record.State {
	case osc7501.Blocked:
		return Verdict{State: api.StateBlocked, Source: api.SourceProgram, Rule: "the program says blocked", Detail: cmp.Or(detail, record.Kind.Describe())}
	case osc7501.Working:
		return Verdict{State: api.StateWorking, Source: api.SourceProgram, Rule: "the program says working", Detail: detail}
	}
	return Verdict{State: api.StateIdle, Source: api.SourceProgram, Rule: "the program is at rest"}
}

// programVerdict adds what the hooks know to the program's own word.
func programVerdict(f Facts) Verdict {
	v := f.program.verdict
	switch {
	case v.State == api.StateWorking:
		v.Detail = cmp.Or(v.Detail, f.hooks.work.Detail)
	case v.State == api.StateBlocked:
		v.At = latest(v.At, f.hooks.askedAt)
		if !f.program.records.ExplainsRequest() {
			v.Detail = cmp.Or(f.Request().Detail, v.Detail)
		}
	case f.endedBy(api.SourceProgram):
		v = f.ending
		if f.hooks.lastFailed == (v.Outcome == api.OutcomeFailed) {
			v.Detail = cmp.Or(asDetail(f.hooks.lastMessage), v.Detail)
		}
	}
	return v
}
