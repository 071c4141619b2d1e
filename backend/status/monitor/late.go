package monitor

import (
	"slices"

	"heed/backend/sys/process"
)

// A hook that waits for the next daemon outlasts its sender, whose ancestors the system then cannot name.
// So each sender lists them itself. In a sandbox, its list has other pids than the daemon sees.

// Sender is the process that ran a hook.
type Sender struct {
	PID int
	// Ancestors are as it listed them, nearest first.
	Ancestors []process.Info
}

// recognise gives this program its own pid and group in a sender's list. It goes by the time of birth.
func (p *program) recognise(listed []process.Info) []process.Info {
	lineage := slices.Clone(listed)
	// A launcher and its child can be born in one tick of the clock, and the launcher is the program.
	for at, info := range slices.Backward(listed) {
		if info.Birth != p.birth || !isAgent(info) {
			continue
		}
		for i := range lineage[:at+1] {
			lineage[i].PID, lineage[i].Group = 0, 0
			if listed[i].Group == info.Group {
				lineage[i].Group = p.group
			}
		}
		lineage[at].PID = p.pid
		return lineage[:at+1]
	}
	return nil
}

func isAgent(info process.Info) bool {
	launch, _ := nearestAgent([]process.Info{info})
	return launch.Provider != nil
}

// paneOf returns the tmux pane whose agent is in a sender's list, or nil. Its environment names no pane.
func (h *Hub) paneOf(listed []process.Info) *Monitor {
	return only(h.running(), func(m *Monitor) bool {
		_, isListed := upTo(listed, m.Status().AgentPID)
		return m.pane != nil && isListed
	})
}
