package resume

import (
	"errors"
	"maps"
	"slices"
	"time"

	"heed/backend/session/invocation"
	"heed/backend/session/resume/osc7577"
	"heed/backend/status/monitor"
)

const (
	// maxSenders is more than a terminal has suspended programs.
	maxSenders = 8
	// maxHeard bounds the macs that are kept. Past it, a program that reports without end is no longer heard for a while.
	maxHeard = 256
)

// report is the latest that one live process has said in OSC 7577. It is part of a Memo.
type report struct {
	Sender Sender    `json:"sender"`
	Time   time.Time `json:"time"`
	// Command is nil once the sender has cleared it.
	Command *invocation.Reported `json:"command,omitempty"`
}

// reports holds those of one terminal. It is part of a Memo.
type reports struct {
	// Token is what they must be signed with. It is empty in a terminal that an earlier Heed started.
	Token string `json:"token,omitempty"`
	// Latest has one for each sender, the newest last.
	Latest []*report `json:"latest,omitempty"`
	// Heard has the time of each mac that is still fresh, so that a recording of a report does not count again.
	Heard map[string]time.Time `json:"heard,omitempty"`
}

// take keeps a report in the place of its sender's last, or says why not.
func (r *reports) take(said osc7577.Report, sender Sender, now time.Time) error {
	maps.DeleteFunc(r.Heard, func(_ string, at time.Time) bool { return now.Sub(at) > osc7577.Freshness })
	at := slices.IndexFunc(r.Latest, func(earlier *report) bool { return earlier.Sender.is(sender) })
	_, wasHeard := r.Heard[said.MAC]
	// Two clears within a second are the same bytes, and a clear causes no command.
	isRepeated := wasHeard && said.Argv != nil
	if isRepeated || at >= 0 && said.Time.Before(r.Latest[at].Time) {
		return errors.New("it repeats an earlier report")
	}
	taken := &report{Sender: sender, Time: said.Time}
	var refusal error
	switch {
	case said.Argv == nil:
	case len(r.Heard) >= maxHeard: // the sender's last command is out of date all the same
		refusal = errors.New("too many reports came within a minute")
	default:
		taken.Command = &invocation.Reported{Argv: said.Argv, Folder: said.Folder, IsOnPath: sender.IsOnPath}
		r.hear(said)
	}
	if at >= 0 {
		r.Latest = slices.Delete(r.Latest, at, at+1)
	}
	r.Latest = append(r.Latest[max(0, len(r.Latest)+1-maxSenders):], taken)
	return refusal
}

func (r *reports) hear(said osc7577.Report) {
	if r.Heard == nil {
		r.Heard = map[string]time.Time{}
	}
	r.Heard[said.MAC] = said.Time
}

// inFront returns the report that stands for the program in front, or nil.
func (r *reports) inFront(status monitor.Status) *report {
	for _, candidate := range slices.Backward(r.Latest) {
		if candidate.Sender.isBelow(status.AgentPID) || status.AgentPID == 0 && candidate.Sender.isInFront() {
			return candidate
		}
	}
	return nil
}

func (r *reports) forget(pid int) {
	r.Latest = slices.DeleteFunc(r.Latest, func(kept *report) bool { return kept.Sender.Process().PID == pid })
}

// clone shares only the reports themselves, which never change.
func (r *reports) clone() reports {
	return reports{Token: r.Token, Latest: slices.Clone(r.Latest), Heard: maps.Clone(r.Heard)}
}

// asAgent returns a status in which the sender is the agent in front, so that it is followed as agents are.
func (r *report) asAgent(status monitor.Status) monitor.Status {
	info := r.Sender.Process()
	status.Agent, status.AgentPID, status.AgentArgv, status.AgentCwd = r.Sender.provider(), info.PID, info.Argv, status.Cwd
	return status
}
