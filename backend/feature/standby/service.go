// Package standby pauses agents that rest out of sight, and wakes them before
// anything reaches them. It must not know what a message or a window is, only
// whether one is there. While it is off it keeps no timer and reads no process.
//
// Each terminal has a lock of its own, agentState.mu, and terminals share none.
package standby

import (
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
	"heed/backend/terminal"
)

// Subject is a terminal as standby needs it.
type Subject struct {
	ID       string
	Terminal *terminal.Terminal
	Monitor  *monitor.Monitor
	// HasMessage reports whether a message waits for the agent.
	HasMessage func() bool
	// Show puts the flag on the tab, or takes it off.
	Show func(standby bool)
}

// Service follows all terminals. It is safe for concurrent use.
type Service struct {
	memos memo.Table[agentProcess]
	guard *guard.Guard
	// idleTime is the time.Duration for which an agent must rest before it is paused, or 0.
	idleTime atomic.Int64
	// agents maps a terminal's id to its *agentState.
	agents sync.Map
	// visible has the id of each terminal that a window shows.
	visible sync.Map
}

// New returns a service that is turned off. Report raises a problem.
func New(memos *memo.Store, report func(problem string, cause error)) *Service {
	return &Service{memos: memo.NewTable[agentProcess](memos, "standby.1"), guard: guard.New("standby", report)}
}

// KeepOnly drops what the last daemon knew of terminals that did not come back.
func (s *Service) KeepOnly(isOpen func(id string) bool) { s.memos.KeepOnly(isOpen) }

// Opened comes before a terminal's first Changed. It takes up an agent that has lived on from the last daemon.
func (s *Service) Opened(subject Subject, status monitor.Status) {
	recalled, found := s.memos.Recall(subject.ID)
	if status.AgentPID != 0 && status.AgentPID != recalled.PID && status.Turn > 0 {
		// Nothing says when it was first prompted, so any child may be work.
		recalled = agentProcess{PID: status.AgentPID, FirstPrompt: longAgo, HasWorked: true}
	} else if !found {
		return
	}
	// The idle time starts anew, which leaves a window time to say that it shows the terminal.
	now := time.Now()
	s.agents.Store(subject.ID, &agentState{Subject: subject, service: s, agent: recalled, disturbedAt: now, adoptedAt: now})
}

// SetIdleTime sets how long an agent must rest before it is paused. 0 turns standby off and wakes everything.
func (s *Service) SetIdleTime(idleTime time.Duration) {
	if time.Duration(s.idleTime.Swap(int64(idleTime))) == idleTime {
		return
	}
	for _, found := range s.agents.Range {
		if agent := found.(*agentState); idleTime == 0 {
			agent.disturb()
		} else {
			agent.update()
		}
	}
}

// Changed takes each change of a terminal, in order. Prompted says that the user has just submitted a prompt.
func (s *Service) Changed(subject Subject, status monitor.Status, prompted bool) {
	agent := s.agent(subject.ID)
	if agent == nil {
		if status.AgentPID == 0 {
			return
		}
		agent = &agentState{Subject: subject, service: s}
		s.agents.Store(subject.ID, agent)
	}
	agent.guarded(func() { agent.follow(status, prompted) })
	agent.update()
}

// SetVisible says whether any window shows a terminal.
func (s *Service) SetVisible(id string, visible bool) {
	if visible {
		s.visible.Store(id, true)
	} else {
		s.visible.Delete(id)
	}
	s.Wake(id)
}

// Wake returns once a terminal's agent runs, and starts its idle time anew. It waits for no process to stop.
func (s *Service) Wake(id string) {
	if s.idleTime.Load() == 0 {
		return
	}
	if agent := s.agent(id); agent != nil {
		agent.disturb()
	}
}

// Closed wakes a terminal's processes, so that they can take their hang-up, and forgets it.
func (s *Service) Closed(id string) {
	if agent := s.agent(id); agent != nil {
		s.agents.Delete(id)
		agent.disturb()
	}
	s.memos.Drop(id)
}

// agent is nil for a terminal that is closed, or has never had one.
func (s *Service) agent(id string) *agentState {
	found, _ := s.agents.Load(id)
	agent, _ := found.(*agentState)
	return agent
}

// idleTimeFor is 0 for a terminal whose agent must not be paused at all.
func (s *Service) idleTimeFor(id string) time.Duration {
	if _, isVisible := s.visible.Load(id); isVisible || s.agent(id) == nil {
		return 0
	}
	return time.Duration(s.idleTime.Load())
}
