package monitor

import (
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// Note adds to what heed explain shows: something that a program said, and that is not for the tracker.
func (m *Monitor) Note(signal string, used bool, reason string) {
	m.update(func(now time.Time) {
		m.signals.add(api.SignalRecord{At: now, Source: api.SourceProgram, Signal: signal, Used: used, Reason: reason})
	})
}

// IsRelay reports whether a process passes on the output of programs elsewhere, as ssh and tmux do.
func IsRelay(info process.Info) bool { return isRelay(info) }

// ProgramName is what a Status calls a process that is no agent.
func ProgramName(info process.Info) string { return programName(info) }
