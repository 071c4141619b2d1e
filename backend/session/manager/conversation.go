package manager

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/status/tracker"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

// killGrace keeps the conversation of an agent that ended with no key from the user:
// at shutdown, the system may end it a moment before the daemon.
const killGrace = 10 * time.Second

// A shell gives signalledExit plus the signal's number for a program that a signal has ended.
const (
	signalledExit   = 128
	interruptedExit = signalledExit + int(syscall.SIGINT)
)

// quitKeys are Ctrl-C and Ctrl-D, after which some agents exit with an error.
const quitKeys = "\x03\x04"

// Conversation is how to take up an agent's work again. It is part of a stored format.
type Conversation struct {
	Agent string `json:"agent"`
	// ID is empty when it is not known, and the agent's picker then opens.
	ID string `json:"id,omitempty"`
	// Start is nil in a record from a Heed that saved only Argv, the agent's own arguments.
	Start *invocation.Start `json:"start,omitempty"`
	Argv  []string          `json:"argv,omitempty"`
	Cwd   string            `json:"cwd"`
	// AutoTitle is Heed's title for the conversation, and Title the agent's own.
	AutoTitle string `json:"autoTitle,omitempty"`
	Title     string `json:"title,omitempty"`
	// CutOff is as in api.ResumeOffer.
	CutOff string `json:"cutOff,omitempty"`
}

// agentRun is the agent process that was last in front of a terminal. The manager's lock guards it.
type agentRun struct {
	sighting invocation.Sighting
	plan     invocation.Plan
	// status is the last one with the agent in front, and lines how many the shell had started by then.
	status monitor.Status
	lines  int
	// resumed supplies the id and titles until the agent has its own. Codex names its conversation only at the next prompt.
	resumed          *Conversation
	title, autoTitle string
	// difference says how it runs otherwise than before it was resumed, until the user dismisses that.
	difference string
	// displaced is the offer that stood when the agent started. It stands again if the agent ends blank.
	displaced resumeOffer
	// hasWorked is set once the agent has been seen at a turn.
	hasWorked bool
	// ownName is set once the agent has shown just its name as its title.
	ownName string
	// leftAt is when the agent left the front, or zero.
	leftAt time.Time
	// quitKeyAt is when the user last sent it one of quitKeys.
	quitKeyAt time.Time
}

func (r *agentRun) isGone() bool { return errors.Is(syscall.Kill(r.status.AgentPID, 0), syscall.ESRCH) }

// isBlank reports whether nothing shows that the agent is in a conversation. It may only have opened its list of them.
func (r *agentRun) isBlank() bool {
	return !r.hasWorked && r.status.ConversationID == "" && r.continues().ID == ""
}

// conversation is nil if the agent has saved nothing that it could take up.
func (r *agentRun) conversation() *Conversation {
	status := r.status
	if status.Headless || status.ConversationEmpty {
		return nil
	}
	current := Conversation{Agent: status.Agent.ID, ID: status.ConversationID, Cwd: cmp.Or(r.plan.Folder, status.AgentCwd, status.Cwd)}
	earlier := r.continues()
	current.ID = cmp.Or(current.ID, earlier.ID)
	current.AutoTitle = cmp.Or(r.autoTitle, earlier.AutoTitle)
	current.Title = secret.Hide(cmp.Or(r.title, earlier.Title, r.ownName), nil)
	if !agent.ValidConversationID(current.ID) {
		current.ID = ""
	}
	choose, _ := status.Agent.Choose(current.ID) // it refuses only an id that is not valid
	current.Start = r.plan.Start(choose)
	if r.difference != "" { // the plan would repeat the difference
		current.Start.Doubt = cmp.Or(current.Start.Doubt, "when it was last resumed, it came back "+r.difference)
	}
	return &current
}

// warning describes the difference, or is "".
func (r *agentRun) warning() string {
	if r.difference == "" {
		return ""
	}
	return agent.ByID(r.resumed.Agent).Name + " came back " + r.difference + ". Its conversation was " + r.resumed.ID
}

// continues returns the resumed conversation while the agent is still in it, and else an empty one.
func (r *agentRun) continues() Conversation {
	was, id := r.resumed, r.status.ConversationID
	if was == nil || was.Agent != r.status.Agent.ID || r.status.ConversationEmpty || id != "" && was.ID != "" && id != was.ID {
		return Conversation{}
	}
	return *was
}

// inspectAgent looks at the processes of an agent that has just come to the front. It takes no lock.
func (e *Entry) inspectAgent(change monitor.Change) invocation.Processes {
	pid := change.Status.AgentPID
	if pid == 0 || pid == change.Previous.AgentPID {
		return invocation.Processes{}
	}
	var shell []string
	if e.launch.isShell {
		shell = e.Terminal.Argv()
	}
	return invocation.Inspect(pid, e.Terminal.PID(), shell)
}

// followAgent keeps up with e.status. The caller holds the lock.
func (e *Entry) followAgent(processes invocation.Processes) {
	status := e.status
	if status.AgentPID == 0 || len(status.AgentArgv) == 0 {
		if e.run != nil && e.run.leftAt.IsZero() {
			e.run.leftAt = time.Now()
		}
		e.offerAfterCrash()
		return
	}
	if status.Headless && e.run != nil && !e.run.isGone() && e.run.status.AgentPID != status.AgentPID {
		e.run.leftAt = time.Now() // the suspended agent is the one to keep
		return
	}
	if e.run == nil || e.run.status.AgentPID != status.AgentPID {
		e.beginRun(processes)
	}
	run := e.run
	isFirstID := run.status.ConversationID == "" && status.ConversationID != ""
	if isFirstID && status.ConversationEmpty && len(status.AgentArgv) == 1 {
		e.checkResumed(inNewConversation) // an agent that hides its arguments shows it only now
	}
	run.hasWorked = run.hasWorked || status.State == api.StateWorking
	if status.ConversationID != run.status.ConversationID && run.status.ConversationID != "" {
		run.title, run.autoTitle = "", ""
	}
	run.status, run.lines, run.leftAt = status, e.shell.Lines, time.Time{}
	// Agents empty their title as they end, and show their own name until they have a topic.
	if title := status.ProgramTitle; title == status.Agent.Name || strings.EqualFold(title, status.Agent.Command) {
		run.ownName = title
	} else if title != "" {
		run.title = title
	}
}

const inNewConversation = "in another conversation"

// beginRun follows the agent that has just come to the front. The caller holds the lock.
func (e *Entry) beginRun(processes invocation.Processes) {
	status, resumed := e.status, e.resuming
	run := &agentRun{sighting: invocation.Sighting{Processes: processes, Provider: status.Agent, Argv: status.AgentArgv}, resumed: resumed}
	e.run, e.resuming = run, nil
	e.planRun()
	if status.Headless {
		return
	}
	if run.displaced = e.offer; resumed != nil {
		run.displaced = resumeOffer{conversation: resumed, lines: e.shell.Lines}
		hasID := slices.ContainsFunc(status.AgentArgv, func(argument string) bool { return strings.HasSuffix(argument, resumed.ID) })
		if !hasID && len(status.AgentArgv) > 1 {
			e.checkResumed(inNewConversation)
		} else {
			e.checkResumed(resumed.Start.DifferenceFrom(processes))
		}
	}
	e.propose(nil)
}

// checkResumed warns, and marks the terminal as failed, if the agent was resumed with a difference. The caller holds the lock.
func (e *Entry) checkResumed(difference string) {
	if resumed := e.run.resumed; resumed == nil || resumed.ID == "" || difference == "" {
		return
	}
	e.run.difference = difference
	// The monitor is delivering a change, and would deliver this one to a caller that holds the lock.
	go e.Monitor.Tell(tracker.CutOff{Reason: e.run.warning()}, "the resumed agent differs")
}

// planRun puts the agent down to the line that the terminal is running. The caller holds the lock.
func (e *Entry) planRun() {
	seen := &e.run.sighting
	seen.After, seen.FirstShell = e.changes.unknown, e.changes.first
	switch {
	case !e.launch.isShell:
		// No alias applied to it, so none may in the shell that resumes it.
		seen.Line, seen.Shell = "command "+shellword.Join(e.launch.argv...), e.launch.environment
		seen.ShellFolder = e.launch.folder
	case e.shell.Phase == prompt.Running:
		line := e.shell.Line
		seen.Line, seen.LineFolder, seen.Shell = line.Remaining(), e.lineFolder, line.Environment
		if isOutdated(line) {
			seen.Line = line.Text // so that the plan allows for the set-up command
		}
	}
	e.run.plan, e.run.lines = invocation.NewPlan(*seen), e.shell.Lines
}

// lineBegan mends a race: an agent can be seen before the mark of its line is read. The caller holds the lock.
func (e *Entry) lineBegan() {
	run := e.run
	if run == nil || !run.leftAt.IsZero() || invocation.IsJobControl(e.shell.Line.Text) {
		return
	}
	if group, err := syscall.Getpgid(run.status.AgentPID); err == nil && group == e.Terminal.ForegroundGroup() {
		e.planRun()
	}
}

// offerAfterCrash offers the conversation of an agent that has ended badly. The caller holds the lock.
func (e *Entry) offerAfterCrash() {
	run := e.run
	if run == nil || run.leftAt.IsZero() {
		return
	}
	code := prompt.UnknownCode
	if e.exitCode != nil {
		code = *e.exitCode
	} else if e.shell.Lines == run.lines {
		code = e.shell.Code
	}
	wasAtWork := run.status.State == api.StateWorking || run.status.State == api.StateBlocked
	diedAtWork := wasAtWork && e.status.Turn == run.status.Turn && e.status.Outcome == api.OutcomeFailed
	wasAsked := code == interruptedExit || code < signalledExit && run.leftAt.Sub(run.quitKeyAt) < keyWindow
	// Agents exit with an error when the user leaves their list of conversations.
	hasFailed := code > 0 && !wasAsked && (code > signalledExit || !run.isBlank())
	switch conversation := run.conversation(); {
	case e.exitCode == nil && !run.isGone():
	case run.isBlank() && run.displaced.conversation != nil:
		e.run, e.offer = nil, run.displaced
	case conversation != nil && (diedAtWork || hasFailed):
		if diedAtWork {
			conversation.CutOff = run.status.Agent.Name + " ended in the middle of a turn"
		}
		e.run = nil
		e.propose(conversation)
		e.offer.sameShell, e.offer.afterExit = e.exitCode == nil, e.exitCode != nil
	}
}

// conversation is the one to save: the agent's, in front or suspended, or the one on offer. The caller holds the lock.
func (e *Entry) conversation() *Conversation {
	waiting := cmp.Or(e.offer.conversation, e.resuming)
	run := e.run
	if run == nil {
		return waiting
	}
	if run.isBlank() && run.displaced.conversation != nil {
		return run.displaced.conversation
	}
	lastKey := time.Unix(0, e.lastKey.Load())
	wasKilled := time.Since(run.leftAt) < killGrace && run.leftAt.Sub(lastKey) > killGrace
	if run.leftAt.IsZero() || !run.isGone() || waiting == nil && wasKilled {
		return cmp.Or(run.conversation(), waiting)
	}
	return waiting
}

// title is the terminal's, which an agent's conversation keeps while it waits and once it is resumed. The caller holds the lock.
func (e *Entry) title(program string) string {
	shown := e.status.ProgramTitle
	if waiting := cmp.Or(e.offer.conversation, e.resuming); waiting != nil && (!e.status.Running || e.resuming != nil) {
		return cmp.Or(e.notes.Name, waiting.AutoTitle, waiting.Title, agent.ByID(waiting.Agent).Command)
	}
	run := e.run
	if run == nil || !run.leftAt.IsZero() {
		return cmp.Or(e.notes.Name, e.notes.AutoTitle, e.rerunTitle(), shown, program)
	}
	earlier := run.continues()
	// A title that only names the agent says less than the one from before.
	if run.title == "" {
		shown = cmp.Or(earlier.Title, shown)
	}
	return cmp.Or(e.notes.Name, e.notes.AutoTitle, earlier.AutoTitle, shown, program)
}
