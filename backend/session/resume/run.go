package resume

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
	"heed/backend/sys/secret"
)

const (
	interruptedExit = process.SignalledExit + int(syscall.SIGINT)
	killedExit      = process.SignalledExit + int(syscall.SIGKILL)
)

const inNewConversation = "in another conversation"

// agentRun is one agent process, from when it first comes to the front of a terminal.
type agentRun struct {
	observed invocation.Observation
	plan     invocation.Plan
	// report is its latest, or nil. If that holds a command, reported is how to run it, and reportedFolder where.
	report         *report
	reported       *invocation.Start
	reportedFolder string
	// status is the last one with the agent in front, and lines how many the shell had started by then.
	status monitor.Status
	lines  int
	// resumed is the conversation that Heed started it for, or nil. That supplies the id and
	// titles until the agent has its own: Codex names its conversation only at the next prompt.
	resumed          *Conversation
	title, autoTitle string
	titleHider       secret.Hider
	// ownName is set once the agent has shown just its name as its title.
	ownName string
	// difference says how it runs otherwise than before it was resumed, until the user dismisses that.
	difference string
	// displaced is the offer that stood when the agent started.
	displaced conversationOffer
	// hasWorked is set once the agent has been seen at a turn.
	hasWorked bool
	// leftAt is when the agent left the front, or zero.
	leftAt time.Time
	// quitKeyAt is when it last got Ctrl-C or Ctrl-D, after which some agents exit with an error.
	quitKeyAt time.Time
}

// follow takes a status with the agent in front.
func (r *agentRun) follow(status monitor.Status, lines int) {
	if status.State == api.StateWorking {
		r.hasWorked = true
	}
	if before := r.status.ConversationID; before != "" && status.ConversationID != before {
		r.title, r.autoTitle = "", ""
	}
	r.status, r.lines = status, lines
	r.leftAt = time.Time{}
	// Agents empty their title as they end, and show their own name until they have a topic.
	if title := status.ProgramTitle; title == status.Agent.Name || strings.EqualFold(title, status.Agent.Command) {
		r.ownName = title
	} else if title != "" {
		r.title = title
	}
}

// planReported follows a change of the report, or of what was observed.
func (r *agentRun) planReported() {
	r.reported, r.reportedFolder = nil, ""
	if r.report != nil && r.report.Command != nil {
		r.reported, r.reportedFolder = r.observed.StartFor(*r.report.Command)
	}
}

func (r *agentRun) isInFront() bool { return r.leftAt.IsZero() }

// isGone is false for an agent that is only suspended, or in a tmux that the terminal no longer shows.
func (r *agentRun) isGone() bool {
	if inPane := r.observed.InPane; inPane != nil { // once tmux has died, nothing may reap it
		return !inPane.IsAlive()
	}
	return errors.Is(syscall.Kill(r.status.AgentPID, 0), syscall.ESRCH)
}

func (r *agentRun) isInGroup(group int) bool {
	own, err := syscall.Getpgid(r.status.AgentPID)
	return err == nil && own == group
}

// isBlank reports whether nothing shows that the agent is in a conversation. It may only have opened its list of them.
func (r *agentRun) isBlank() bool {
	return !r.hasWorked && r.status.ConversationID == "" && r.report == nil && r.continues().ID == ""
}

// yieldsToDisplaced reports whether the offer that the agent displaced is worth more than the agent's own conversation.
func (r *agentRun) yieldsToDisplaced() bool { return r.isBlank() && r.displaced.conversation != nil }

// diedAtWork reports whether a status from after the agent left shows that its last turn failed with it.
func (r *agentRun) diedAtWork(after monitor.Status) bool {
	wasAtWork := r.status.State == api.StateWorking || r.status.State == api.StateBlocked
	return wasAtWork && after.Turn == r.status.Turn && after.Outcome == api.OutcomeFailed
}

// isCrash reports whether the agent's exit code is a failure that the user did not ask for.
func (r *agentRun) isCrash(code int) bool {
	followsQuitKey := r.leftAt.Sub(r.quitKeyAt) < facts.KeyWindow
	switch {
	case code <= 0, code == interruptedExit:
		return false
	case code > process.SignalledExit:
		return true
	case r.status.Agent.ID == "": // of a program with no provider, an exit code may mean anything
		return false
	case code < process.SignalledExit && followsQuitKey:
		return false
	}
	return !r.isBlank() // agents exit with an error when the user leaves their list of conversations
}

// conversation is nil if the agent has saved nothing that it could take up.
func (r *agentRun) conversation() *Conversation {
	status := r.status
	if status.Headless || status.ConversationEmpty && r.reported == nil {
		return nil
	}
	earlier := r.continues()
	current := Conversation{
		Agent:     status.Agent.ID,
		Program:   programOf(status.Agent),
		ID:        cmp.Or(status.ConversationID, earlier.ID),
		Cwd:       cmp.Or(r.plan.Folder, status.AgentCwd, status.Cwd),
		AutoTitle: cmp.Or(r.autoTitle, earlier.AutoTitle),
		Title:     r.titleHider.Hide(cmp.Or(r.title, earlier.Title, r.ownName)),
	}
	if !agent.ValidConversationID(current.ID) {
		current.ID = ""
	}
	switch {
	case r.reported != nil:
		current.Reported, current.Start = true, new(*r.reported)
		current.Cwd = cmp.Or(r.reportedFolder, current.Cwd)
	case earlier.Reported && current.ID == earlier.ID: // it has not reported since it was resumed
		current.Reported, current.Start, current.Cwd = true, new(*earlier.Start), earlier.Cwd
	case r.report != nil && (current.ID == "" || r.wasGiven(current.ID)): // it has cleared its command, and no hook names a later one
		return nil
	default:
		choose, _ := status.Agent.Choose(current.ID) // it refuses only an id that is not valid
		current.Start = r.plan.Start(append(choose, status.Agent.InFolder(status.OwnFolder)...))
	}
	if r.difference != "" { // the plan would repeat the difference
		current.Start.Doubt = cmp.Or(current.Start.Doubt, "when it was last resumed, it came back "+r.difference)
	}
	return &current
}

// continues returns the resumed conversation while the agent is still in it, and else an empty one.
func (r *agentRun) continues() Conversation {
	was, id := r.resumed, r.status.ConversationID
	if was == nil || was.Agent != r.status.Agent.ID || r.status.ConversationEmpty {
		return Conversation{}
	}
	hasCleared := r.report != nil && r.report.Command == nil
	if hasCleared || id != "" && was.ID != "" && id != was.ID {
		return Conversation{}
	}
	return *was
}

// wasGiven reports whether the agent's arguments name a conversation.
func (r *agentRun) wasGiven(id string) bool {
	return slices.ContainsFunc(r.observed.Argv, func(argument string) bool { return strings.HasSuffix(argument, id) })
}

// differenceAtStart says how the processes of a resumed agent differ from those of its first start, or is "".
func (r *agentRun) differenceAtStart() string {
	if !r.wasGiven(r.resumed.ID) && !r.resumed.Reported && len(r.observed.Argv) > 1 {
		return inNewConversation
	}
	return r.resumed.Start.DifferenceFrom(r.observed.Processes)
}

// revealsNewConversation reports whether the next status is the first to show that
// an agent which hides its arguments has opened an empty conversation.
func (r *agentRun) revealsNewConversation(next monitor.Status) bool {
	isFirstID := r.status.ConversationID == "" && next.ConversationID != ""
	return isFirstID && next.ConversationEmpty && len(next.AgentArgv) == 1
}

// noteDifference keeps a difference and returns its warning, but only for an agent that was to resume a known conversation.
func (r *agentRun) noteDifference(difference string) (warning string) {
	if r.resumed == nil || !r.resumed.isExact() || difference == "" {
		return ""
	}
	r.difference = difference
	return r.warning()
}

// warning describes the difference, or is "".
func (r *agentRun) warning() string {
	if r.difference == "" {
		return ""
	}
	warning := r.resumed.provider().Name + " came back " + r.difference
	if r.resumed.ID == "" {
		return warning
	}
	return warning + ". Its conversation was " + r.resumed.ID
}
