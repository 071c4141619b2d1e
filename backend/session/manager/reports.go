package manager

import (
	"time"

	"heed/backend/session/resume"
	"heed/backend/session/resume/osc7577"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
	"heed/backend/terminal/vt"
)

// followReports takes the commands that programs report in OSC 7577, and tells heed explain what became of each.
func (e *Entry) followReports(events []vt.Event) {
	for _, event := range events {
		if event.Kind != vt.Resume {
			continue
		}
		if effect, err := e.takeReport(event.Text); err != nil {
			e.Monitor.Note("OSC 7577", false, err.Error())
		} else {
			e.Monitor.Note("OSC 7577", true, effect)
		}
	}
}

func (e *Entry) takeReport(body string) (effect string, err error) {
	now := time.Now()
	report, err := osc7577.Parse(body, e.resumable.Token(), now)
	if err != nil {
		return "", err
	}
	if e.Monitor.Status().Relay != "" {
		return "", resume.ErrRelayed
	}
	sender, err := resume.FindSender(report, e.Terminal.PID(), e.ownShell())
	if err != nil {
		return "", err
	}
	e.update(func() {
		e.watchExit(sender.Process().PID) // under the lock, so that no exit gets ahead of the report
		var warning string
		warning, err = e.resumable.FollowReport(report, sender, now)
		e.warnOfDifference(warning)
	})
	e.memos.entry.Now() // the program will not say it again
	if report.Argv == nil {
		return "the program has withdrawn its command for Resume", err
	}
	return "Resume will run the program's own command", err
}

// watchExit is for a process whose end may change nothing in the status: a sender that is no agent, or an agent in tmux.
func (e *Entry) watchExit(pid int) {
	if _, isWatched := e.watched.LoadOrStore(pid, true); isWatched {
		return
	}
	process.OnExit(pid, func() {
		e.watched.Delete(pid)
		e.manager.guard.Run(func() {
			e.update(func() { e.warnOfDifference(e.resumable.FollowSenderExit(pid, time.Now())) })
		})
	})
}

// warnOfDifference tells the monitor on a goroutine, since that would call back for the entry's lock.
func (e *Entry) warnOfDifference(warning string) {
	if warning != "" {
		go e.Monitor.Tell(tracker.CutOff{Reason: warning}, "the resumed agent differs")
	}
}
