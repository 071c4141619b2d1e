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

// waitReason is why a worker cannot go on yet. It checks again at each change of status and each key.
type waitReason struct {
	// text goes on the receipt. It is empty for a wait too short to tell the sender of.
	text string
	// agentGone is set when the agent is not there.
	agentGone bool
	// awaitsUser is set when the message stays until the user releases it.
	awaitsUser bool
	// closesMenu is set when a menu is in the way that Heed has been asked to close.
	closesMenu bool
	// enterIsNear is set for a wait between paste and Enter that is so short that a restart sits it out.
	enterIsNear bool
	// onOutput makes the worker also check again after output, and retry after that long.
	onOutput bool
	retry    time.Duration
}

// pasteWait applies every rule, and is nil if a message may be pasted now.
func (in *inbox) pasteWait(status monitor.Status, m *message) *waitReason {
	if wait := in.agentWait(status, m); wait != nil {
		m.promptSince = time.Time{}
		return wait
	}
	if m.isFirstPrompt {
		if wait := in.promptWait(status, m); wait != nil {
			return wait
		}
	}
	if wait := in.holdWait(status, m); wait != nil {
		return wait
	}
	if wait := in.limitWait(status, m); wait != nil {
		return wait
	}
	if wait := in.typingWait(); wait != nil {
		return wait
	}
	switch objection := in.draft.objection(); objection {
	case "":
		return nil
	case awaitsRedraw:
		return &waitReason{text: objection, onOutput: true, retry: modePoll}
	default:
		return &waitReason{text: objection, onOutput: true}
	}
}

// agentWait says why a message's agent cannot take keys now, going by all but the screen.
func (in *inbox) agentWait(status monitor.Status, m *message) *waitReason {
	kind := m.agent
	if m.isFirstPrompt {
		if wait := in.arrivalWait(status); wait != nil {
			return wait
		}
		kind = status.Agent.ID
	}
	agent, err := process.Inspect(status.AgentPID)
	canonical, _ := in.Terminal.LineMode()
	switch {
	case err != nil || !runsLocally(status, kind):
		return &waitReason{text: "the agent has gone; held until " + kind + " runs in this terminal again", agentGone: true}
	case agent.Stopped || agent.Group != in.Terminal.ForegroundGroup():
		return &waitReason{text: "the agent is not in front", agentGone: true, retry: modePoll}
	case status.State == api.StateWorking:
		return &waitReason{text: "the agent is working"}
	case status.State == api.StateBlocked:
		return &waitReason{text: "the agent is waiting for an answer"}
	case !status.ReportsIdle() && !m.isFirstPrompt:
		return &waitReason{text: "the agent has not reported that it is idle; some report only with hooks enabled"}
	case canonical || !in.Terminal.Modes().BracketedPaste:
		return &waitReason{text: "the agent is not taking pastes", onOutput: true, retry: modePoll}
	}
	hasFinishedTurn := status.Outcome == api.OutcomeFinished && !status.StateSince.Before(agent.Started)
	if left := settleTime - time.Since(status.ChangedAt); left > 0 && !hasFinishedTurn {
		return &waitReason{retry: left}
	}
	return nil
}

// runsLocally reports whether an agent of a kind is in front, on this machine and with a prompt box.
func runsLocally(status monitor.Status, kind string) bool {
	return status.Agent != nil && status.Agent.ID == kind && !status.Remote && !status.Headless
}

func (in *inbox) holdWait(status monitor.Status, m *message) *waitReason {
	in.mu.Lock()
	defer in.mu.Unlock()
	hold := in.holdOn(m, status)
	if hold == "" {
		return nil
	}
	return &waitReason{text: hold, awaitsUser: hold != beingEdited}
}

func (in *inbox) typingWait() *waitReason {
	if left := in.draft.typingFor(); left > 0 {
		return &waitReason{text: "the user is typing", retry: left}
	}
	return nil
}
