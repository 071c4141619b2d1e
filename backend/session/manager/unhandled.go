package manager

import "heed/backend/terminal/vt"

// repeatUnhandled takes the reports in output that a daemon had read when it crashed. That daemon
// may have taken them too, so only those count that would change nothing a second time.
func (e *Entry) repeatUnhandled() {
	recalled := e.opening.adoption
	if recalled == nil || len(recalled.unhandled) == 0 {
		return
	}
	// This very output may be what the daemon crashed on.
	e.manager.guard.Run(func() {
		events := vt.NewScanner(e.Terminal.Size(), vt.Discard{}).Scan(recalled.unhandled, nil)
		e.followPWD(events)
		e.Monitor.Repeat(events)
		if e.wouldChangePhase(events) {
			e.followMarks(events)
		}
		e.followReports(events)
	})
}

func (e *Entry) wouldChangePhase(events []vt.Event) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	trial := e.facts.Shell.Memo().Recall()
	for _, event := range events {
		if isMark(event) {
			trial.Mark(event.Text)
		}
	}
	return trial.Phase != e.facts.Shell.Phase
}
