package standby

import (
	"context"
	"log"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

// reportLag is how long before Heed hears of a turn the agent may have started a child for it.
const reportLag = time.Second

// sleeper is one terminal that has, or has had, an agent.
type sleeper struct {
	Subject

	warden *Service

	mu sync.Mutex
	// agentPID had turn turns behind it when it came. Its children from before firstPrompt
	// are its own parts, such as MCP servers; later ones are work.
	agentPID, turn int
	firstPrompt    time.Time
	// hasWorked is set once firstPrompt cannot be a mere flicker at start-up.
	hasWorked   bool
	disturbedAt time.Time
	closed      bool
	release     func()
	// stopWaiting ends the wait for the idle time, for a child's exit, or for a paused agent's death.
	stopWaiting func()
}

func (s *sleeper) follow(status monitor.Status, prompted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if status.AgentPID == 0 { // it may only be suspended
		return
	}
	if status.AgentPID != s.agentPID {
		s.agentPID, s.turn, s.firstPrompt, s.hasWorked = status.AgentPID, status.Turn, time.Time{}, false
	}
	begun := status.Turn != s.turn || status.State == api.StateWorking
	if begun && s.firstPrompt.IsZero() || prompted && !s.hasWorked {
		s.firstPrompt = status.ChangedAt
	}
	s.hasWorked = s.hasWorked || prompted || begun && status.Outcome == api.OutcomeFinished
}

func (s *sleeper) disturb() {
	s.mu.Lock()
	s.disturbedAt = time.Now()
	s.wake()
	s.mu.Unlock()
	s.review()
}

func (s *sleeper) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.review()
}

// review pauses or wakes the agent as the rules now say, and sees to it that it is called again when they may change.
func (s *sleeper) review() {
	s.mu.Lock()
	defer s.mu.Unlock()
	after, status := s.warden.idleTime(), s.Monitor.Status()
	if after == 0 || s.closed || !s.isAtRest(status) {
		s.wake()
		return
	}
	if s.release != nil {
		return
	}
	s.waitWith(nil)
	if left := after - min(time.Since(status.StateSince), time.Since(s.disturbedAt)); left > 0 {
		s.reviewIn(left)
	} else if s.HasMail() {
		s.reviewIn(after)
	} else if child := s.childAtWork(status); child != 0 {
		s.waitWith(process.OnExit(child, s.disturb))
	} else {
		s.pause(status.AgentPID)
	}
}

func (s *sleeper) isAtRest(status monitor.Status) bool {
	if status.AgentPID == 0 || status.AgentPID != s.agentPID || status.Headless {
		return false
	}
	// Until its hooks speak, an agent that runs tools in a shared server may have work there that cannot be seen.
	unseenWork := status.Agent.ConversationVariable != "" && status.ConversationID == ""
	return status.ReportsIdle() && status.Subagents == 0 && !unseenWork && !s.warden.isVisible(s.ID)
}

// childAtWork returns a process that the agent has started since its first prompt, or 0.
func (s *sleeper) childAtWork(status monitor.Status) int {
	if s.firstPrompt.IsZero() {
		return 0
	}
	children := process.Descendants(status.AgentPID)
	if status.ServerPID != 0 {
		children = append(children, process.Descendants(status.ServerPID)...)
	}
	for _, child := range children {
		if child.Started.After(s.firstPrompt.Add(-reportLag)) && child.PID != status.ServerPID {
			return child.PID
		}
	}
	return 0
}

func (s *sleeper) pause(agentPID int) {
	s.Monitor.SetStandby(true)
	pids, err := family(s.Terminal.PID(), s.Terminal.ForegroundGroup(), agentPID)
	if err == nil {
		s.release, err = process.Hold(context.Background(), pids...)
	}
	if err != nil {
		log.Printf("no standby for terminal %s: %v", s.ID, err)
		s.Monitor.SetStandby(false)
		return
	}
	s.Show(true)
	s.waitWith(process.OnExit(agentPID, s.disturb)) // or its shell would stay stopped
}

func (s *sleeper) wake() {
	s.waitWith(nil)
	if s.release != nil {
		s.release()
		s.release = nil
		s.Monitor.SetStandby(false)
		s.Show(false)
	}
}

func (s *sleeper) reviewIn(delay time.Duration) {
	timer := time.AfterFunc(delay, s.review)
	s.waitWith(func() { timer.Stop() })
}

func (s *sleeper) waitWith(stop func()) {
	if s.stopWaiting != nil {
		s.stopWaiting()
	}
	s.stopWaiting = stop
}
