package standby

import (
	"context"
	"errors"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/session/loss"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

const (
	// reportLag is how long before Heed hears of a turn the agent may have started a child for it.
	reportLag = time.Second
	// catchUp is how long a new daemon may go on hearing of what happened while none ran, with no word of when.
	catchUp = 3 * time.Second
)

// longAgo stands for a first prompt whose time is not known. It is before the start of any child.
var longAgo = time.Unix(0, 0)

// agentState is one terminal that has, or has had, an agent.
type agentState struct {
	Subject

	service *Service
	// adoptedAt is when this daemon took the terminal over from the last, or zero.
	adoptedAt time.Time
	// A pause holds mu while it waits for processes to stop. Whoever needs the agent
	// awake ends that wait first, by adding to wakers and then calling abortPause.
	wakers     atomic.Int32
	abortPause atomic.Pointer[context.CancelFunc]

	mu          sync.Mutex
	agent       agentProcess
	disturbedAt time.Time
	// resume continues the paused processes. It is nil while the agent runs.
	resume func()
	// stopWaiting ends the wait for the idle time, for a child's exit, or for a paused agent's death.
	stopWaiting func()
}

// agentProcess is the latest agent in a terminal. It is also the terminal's memo.
type agentProcess struct {
	PID int `json:"pid"`
	// TurnsBefore is how many turns the terminal had had when it came.
	TurnsBefore int `json:"turnsBefore"`
	// Its children from before FirstPrompt are its own parts, such as MCP servers. Later ones are work.
	FirstPrompt time.Time `json:"firstPrompt,omitzero"`
	// HasWorked is set once FirstPrompt cannot be a mere flicker at start-up.
	HasWorked bool `json:"hasWorked,omitempty"`
}

// follow takes each change of status. The caller holds the lock.
func (a *agentState) follow(status monitor.Status, prompted bool) {
	if status.AgentPID == 0 { // it may only be suspended
		return
	}
	if status.AgentPID != a.agent.PID {
		a.agent = agentProcess{PID: status.AgentPID, TurnsBefore: status.Turn}
	}
	if a.agent.HasWorked {
		return
	}
	begun := status.Turn != a.agent.TurnsBefore || status.State == api.StateWorking
	if prompted || begun && a.agent.FirstPrompt.IsZero() {
		a.agent.FirstPrompt = status.ChangedAt
		if status.ChangedAt.Before(a.adoptedAt.Add(catchUp)) {
			a.agent.FirstPrompt = longAgo
		}
	}
	a.agent.HasWorked = prompted || begun && status.Outcome == api.OutcomeFinished
	a.service.memos.Keep(a.ID, a.agent)
}

// disturb wakes the agent, and starts its idle time anew.
func (a *agentState) disturb() {
	a.wakers.Add(1)
	if abort := a.abortPause.Load(); abort != nil {
		(*abort)()
	}
	a.guarded(func() {
		a.wakers.Add(-1)
		a.disturbedAt = time.Now()
		a.wake()
		a.applyRules()
	})
}

func (a *agentState) update() { a.guarded(a.applyRules) }

// guarded takes a step under the lock. After a panic the agent runs, and any child that it has counts as work.
func (a *agentState) guarded(step func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.service.guard.RunOrReset(step, func() {
		a.agent.FirstPrompt = longAgo
		a.agent.HasWorked = true
		a.disturbedAt = time.Now()
		a.wake()
	})
}

// applyRules pauses or wakes the agent as the rules now say, and arranges an update for when they may change.
// The caller holds the lock.
func (a *agentState) applyRules() {
	idleTime := a.service.idleTimeFor(a.ID)
	status := a.Monitor.Status()
	if idleTime == 0 || !a.isAtRest(status) {
		a.wake()
		return
	}
	if a.resume != nil {
		return
	}
	a.waitWith(nil)
	rested := min(time.Since(status.StateSince), time.Since(a.disturbedAt))
	if rested < idleTime {
		a.updateIn(idleTime - rested)
	} else if a.HasMessage() {
		a.updateIn(idleTime)
	} else if child := a.childAtWork(status); child != 0 {
		a.waitWith(process.OnExit(child, a.disturb))
	} else {
		a.pause()
	}
}

func (a *agentState) isAtRest(status monitor.Status) bool {
	if status.AgentPID == 0 || status.AgentPID != a.agent.PID || status.Headless || status.Remote {
		return false
	}
	// Until its hooks speak, an agent that runs tools in a shared server may have work there that cannot be seen.
	mayHideWork := status.Agent.ConversationVariable != "" && status.ConversationID == ""
	// One that has hit a usage limit may be waiting to go on by itself.
	return status.ReportsIdle() && status.Subagents == 0 && !mayHideWork && status.LimitedUntil.IsZero()
}

// childAtWork returns a process that the agent has started since its first prompt, or 0.
func (a *agentState) childAtWork(status monitor.Status) int {
	if a.agent.FirstPrompt.IsZero() {
		return 0
	}
	children := process.Descendants(status.AgentPID)
	servers := serversOf(status)
	for _, server := range servers {
		children = append(children, process.Descendants(server)...)
	}
	for _, child := range children {
		if child.Started.After(a.agent.FirstPrompt.Add(-reportLag)) && !slices.Contains(servers, child.PID) && !loss.IsSharedServer(child) {
			return child.PID
		}
	}
	return 0
}

// serversOf lists the shared servers that may run an agent's commands. One that runs no hooks has to be looked for.
func serversOf(status monitor.Status) []int {
	switch {
	case status.ServerPID != 0:
		return []int{status.ServerPID}
	case status.Agent.MayUseServer:
		return status.Agent.RunningServers()
	}
	return nil
}

func (a *agentState) pause() {
	a.Monitor.SetStandby(true)
	resume, err := a.stopProcesses()
	if err != nil {
		a.Monitor.SetStandby(false)
		if !errors.Is(err, context.Canceled) {
			log.Printf("no standby for terminal %s: %v", a.ID, err)
		}
		return
	}
	a.resume = resume
	a.Show(true)
	a.waitWith(process.OnExit(a.agent.PID, a.disturb)) // or its shell would stay stopped
}

// stopProcesses gives up as soon as someone needs the agent awake.
func (a *agentState) stopProcesses() (resume func(), err error) {
	ctx, abort := context.WithCancel(context.Background())
	defer abort()
	a.abortPause.Store(&abort)
	if a.wakers.Load() > 0 {
		return nil, context.Canceled
	}
	pids, err := family(a.Terminal.PID(), a.Terminal.ForegroundGroup(), a.agent.PID)
	if err != nil {
		return nil, err
	}
	return process.Hold(ctx, pids...)
}

func (a *agentState) wake() {
	a.waitWith(nil)
	if a.resume != nil {
		a.resume()
		a.resume = nil
		a.Monitor.SetStandby(false)
		a.Show(false)
	}
}

func (a *agentState) updateIn(delay time.Duration) {
	timer := time.AfterFunc(delay, a.update)
	a.waitWith(func() { timer.Stop() })
}

// waitWith ends the current wait, and keeps the way to end the next one.
func (a *agentState) waitWith(stop func()) {
	if a.stopWaiting != nil {
		a.stopWaiting()
	}
	a.stopWaiting = stop
}
