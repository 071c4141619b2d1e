package messages

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

const (
	// settleTime is how long an agent must rest when no finished turn brought it to rest: dialogs
	// follow the first prompt box at start-up, and an interrupted prompt comes back into the box.
	settleTime = time.Second
	// modePoll applies while an agent at rest has handed its terminal to something else, which nothing announces.
	modePoll = 250 * time.Millisecond
)

// obstacle is why a courier waits. It looks again at each change of status and each key.
type obstacle struct {
	// reason is empty for a wait too short to tell the sender of.
	reason string
	// absent is set when the agent is not there.
	absent bool
	// failure is the failed turn after which the letter waits for the user, if that is why.
	failure failure
	// awaitsRelease is set if the letter waits for the user for some other reason.
	awaitsRelease bool
	// onScreen makes it look again after output, and retry after that long.
	onScreen bool
	retry    time.Duration
}

// agentObstacle says why an agent of the given kind cannot take keys now, going by all but the screen.
func (b *box) agentObstacle(status monitor.Status, kind string) *obstacle {
	agent, err := process.Inspect(status.AgentPID)
	canonical, _ := b.Terminal.LineMode()
	switch {
	case err != nil || status.Agent == nil || status.Agent.ID != kind || status.Remote || status.Headless:
		return &obstacle{reason: "the agent has gone; held until " + kind + " runs in this terminal again", absent: true}
	case agent.Stopped || agent.Group != b.Terminal.ForegroundGroup():
		return &obstacle{reason: "the agent is not in front", absent: true, retry: modePoll}
	case status.State == api.StateWorking:
		return &obstacle{reason: "the agent is working"}
	case status.State == api.StateBlocked:
		return &obstacle{reason: "the agent is waiting for an answer"}
	case !status.ReportsIdle():
		return &obstacle{reason: "the agent has not reported that it is idle; some report only with hooks enabled"}
	case canonical || !b.Terminal.Modes().BracketedPaste:
		return &obstacle{reason: "the agent is not taking pastes", onScreen: true, retry: modePoll}
	}
	if status.Outcome != api.OutcomeFinished || status.StateSince.Before(agent.Started) {
		if left := settleTime - time.Since(status.ChangedAt); left > 0 {
			return &obstacle{retry: left}
		}
	}
	return nil
}

func (b *box) typingObstacle() *obstacle {
	if left := b.typist.typingFor(); left > 0 {
		return &obstacle{reason: "the user is typing", retry: left}
	}
	return nil
}

// pasteObstacle applies every rule.
func (b *box) pasteObstacle(status monitor.Status, l *letter) *obstacle {
	if found := b.agentObstacle(status, l.agent); found != nil {
		return found
	}
	if found := b.holdOn(l, status); found != nil {
		return found
	}
	if found := b.typingObstacle(); found != nil {
		return found
	}
	if reason := b.typist.objection(b.Terminal); reason != "" {
		return &obstacle{reason: reason, onScreen: true}
	}
	return nil
}
