package tracker

import "heed/backend/api"

// CutOff is a failure that no program can report: a turn that ended with the
// daemon, or a line that could not be run.
type CutOff struct {
	Reason string
	// Silent marks the terminal without calling the user.
	Silent bool
}

// Retry takes back a CutOff, since what failed is being tried again.
type Retry struct{}

const cutOffRule = "the work was cut off"

func (c CutOff) apply(t *Tracker, m *moment) string {
	t.remark(ending{api.OutcomeFailed, summary(c.Reason), cutOffRule, m.now}, m)
	if c.Silent {
		m.announce = ""
	}
	return ""
}

func (Retry) apply(t *Tracker, _ *moment) string {
	if t.speaker != nil || t.status.Outcome != api.OutcomeFailed {
		return "nothing is marked as cut off"
	}
	t.status.Outcome, t.status.Attention = api.OutcomeNone, api.AttentionNone
	t.moveOn()
	return ""
}
