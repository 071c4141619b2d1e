package tracker

import (
	"time"

	"heed/backend/api"
)

// UnreportedError is a rule for an agent that has no hook for an error, where neither its status reports nor
// its title reach the terminal, as in an editor. It looks for Rules.FailureLine once the output has stopped.
func UnreportedError() Rule {
	return Rule{
		Applies: func(f Facts) bool { return f.hooksSayWorking() && f.Title() == "" && f.Prompted() },
		From:    func(f Facts) time.Time { return f.quietAt(f.hooks.activeAt, stillness) },
		Gives: func(f Facts) Verdict {
			if f.screen.failure == "" || f.screen.hinted || f.cancelledAround(f.outputAt) {
				return f.Verdict
			}
			return ending(api.SourceGuess, api.OutcomeFailed, "the output stopped at an error", f.screen.failure, f.now)
		},
	}
}
