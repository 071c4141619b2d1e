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

// usageLimit is the limit that ended one of a terminal's turns. It stands until a later turn shows that it is over, since
// /clear, a suspension or a new start takes the failure's words out of the status, and not the limit off the account. It is part of a memo.
type usageLimit struct {
	Until        time.Time `json:"until"`
	HitAt        time.Time `json:"hitAt"`
	Turn         int       `json:"turn"`
	Agent        string    `json:"agent"`
	PID          int       `json:"pid,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	ConfigFolder string    `json:"configFolder,omitempty"`
}

// after returns the limit as it stands with a status.
func (l usageLimit) after(status Status) usageLimit {
	if until := limitedUntil(status); !until.IsZero() {
		return usageLimit{until, status.EndedAt, status.Turn, status.Agent.ID, status.AgentPID, status.ConversationID, configFolderOf(status)}
	}
	wasAnswered := status.Outcome == api.OutcomeFinished && !status.MayBeHousekeeping || status.Outcome == api.OutcomeFailed
	if l.concerns(status) && wasAnswered && status.EndedAt.After(l.HitAt) || status.EndedAt.After(api.LimitEnd(l.Until)) {
		return usageLimit{}
	}
	return l
}

// concerns leaves out a new process in another conversation or config folder, which may be on another account.
func (l usageLimit) concerns(status Status) bool {
	if status.Agent == nil || status.Agent.ID != l.Agent {
		return false
	}
	mayContinue := status.ConversationID == "" || status.ConversationID == l.Conversation
	return status.AgentPID == l.PID || mayContinue && configFolderOf(status) == l.ConfigFolder
}

func configFolderOf(status Status) string {
	return status.Agent.Install.FolderUsedBy(process.Environ(status.AgentPID), status.AgentCwd)
}

// shownWith returns the reset, or zero for a status that the limit does not concern, or that is in a later turn.
func (l usageLimit) shownWith(status Status) time.Time {
	if !l.concerns(status) || isInTurn(status.State) && status.Turn != l.Turn {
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
