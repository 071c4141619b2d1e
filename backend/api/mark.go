package api

import "slices"

// Mark is what a dot shows: a terminal's state and attention in one word. A workspace's roll-up is a mark too.
type Mark = RollUp

// MarkIdle is the mark of a terminal with nothing to show. On the wire it is "done", which does not mean finished.
const MarkIdle = RollUpDone

// MarkRule gives its mark to a terminal that has its attention, or its state. A rule with neither fits every terminal.
type MarkRule struct {
	Mark      Mark      `json:"mark"`
	Attention Attention `json:"attention,omitempty"`
	State     State     `json:"state,omitempty"`
}

// MarkRules lists the marks, most urgent first. A terminal has the first one that fits it.
var MarkRules = []MarkRule{
	{Mark: RollUpNeedsInput, Attention: AttentionNeedsInput},
	{Mark: RollUpFailed, Attention: AttentionFailed},
	{Mark: RollUpBlocked, State: StateBlocked},
	{Mark: RollUpFinished, Attention: AttentionFinished},
	{Mark: RollUpWorking, State: StateWorking},
	{Mark: MarkIdle},
}

// MarkOf returns the mark of a terminal with this status.
func MarkOf(activity Activity) Mark {
	for _, rule := range MarkRules {
		attentionFits := rule.Attention == "" || rule.Attention == activity.Attention
		stateFits := rule.State == "" || rule.State == activity.State
		if attentionFits && stateFits {
			return rule.Mark
		}
	}
	return MarkIdle
}

// MostUrgent returns the most urgent of marks, or MarkIdle if there are none.
func MostUrgent(marks ...Mark) Mark {
	for _, rule := range MarkRules {
		if slices.Contains(marks, rule.Mark) {
			return rule.Mark
		}
	}
	return MarkIdle
}
