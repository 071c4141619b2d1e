package monitor

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// usageLimit is the reset of the limit that ended a turn. It is kept with the agent, since a suspension
// or a dialog takes the failure's words out of the status. It is part of a memo.
type usageLimit struct {
	Turn  int       `json:"turn"`
	Until time.Time `json:"until"`
}

// noteLimit keeps a status's limit with the agent in front.
func (m *Monitor) noteLimit(status Status) {
	if m.front.agent != nil && m.shownPane() == nil {
		m.front.limit = usageLimit{Turn: status.Turn, Until: status.LimitedUntil}
	}
}

// during returns the reset while no later turn has begun, or zero.
func (l usageLimit) during(status Status) time.Time {
	if status.Agent == nil || l.Turn != status.Turn || status.State == api.StateWorking {
		return time.Time{}
	}
	return l.Until
}

// limitedUntil reads a limit's reset from why the turn failed. A reply that quotes such words is no failure, and so no limit.
func limitedUntil(status Status) time.Time {
	if status.Agent == nil || status.Outcome != api.OutcomeFailed {
		return time.Time{}
	}
	until := status.Agent.Limits.ResetsAt(status.Detail, status.EndedAt, func() *time.Location {
		return zoneOf(cmp.Or(status.ServerPID, status.AgentPID))
	})
	if !status.EndedAt.Before(api.LimitEnd(until)) {
		return time.Time{} // a limit that should have reset by now is an ordinary failure, which no wait mends
	}
	return until
}

// zoneOf is the time zone in which a process tells the time. It is nil for one on another machine, or with a zone that cannot be read.
func zoneOf(pid int) *time.Location {
	if pid == 0 {
		return nil
	}
	environ := process.Environ(pid)
	name := "/etc/localtime" // read anew, since the daemon's own zone is that of its start
	if at := slices.IndexFunc(environ, func(pair string) bool { return strings.HasPrefix(pair, "TZ=") }); at >= 0 {
		name = strings.TrimPrefix(strings.TrimPrefix(environ[at], "TZ="), ":")
	}
	if !strings.HasPrefix(name, "/") {
		zone, _ := time.LoadLocation(name)
		return zone
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return time.UTC // as the C library has it
	}
	data, _ := os.ReadFile(name)
	zone, _ := time.LoadLocationFromTZData(name, data)
	return zone
}
