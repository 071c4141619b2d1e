package messages

import (
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

// A first message is a task's text. It is parked before its agent has started, for whichever agent does.
// Many agents report nothing until they have had a prompt, so the screen may vouch for one in place of a report.

const (
	// taskHeading goes before a text that an agent would otherwise take for a command.
	taskHeading = "Task:"
	// promptPatience is how long an agent may report idle before it is ready. After that, its prompt box must have a new look.
	promptPatience = 20 * time.Second
)

// CheckFirst returns the reason for which SendFirst would refuse a text.
func CheckFirst(request api.NewMessage) error {
	_, err := prepareFirst(request)
	return err
}

// prepareFirst refuses no text for its first character: without Raw, one that looks like a command gets a heading.
func prepareFirst(request api.NewMessage) (string, error) {
	prompt, err := prepare(api.NewMessage{Text: request.Text, Raw: true})
	if err == nil && looksLikeCommand(prompt) && !startsWithPath(prompt) && !request.Raw {
		prompt = taskHeading + "\n" + prompt
	}
	return prompt, err
}

// SendFirst parks a message for the agent that a terminal has yet to start in folder, and returns at once.
func (s *Service) SendFirst(terminalID string, sender Sender, folder string, request api.NewMessage) (api.Message, error) {
	prompt, err := prepareFirst(request)
	if err != nil {
		return api.Message{}, err
	}
	in := s.inbox(terminalID)
	if in == nil {
		return api.Message{}, apierr.NotFound("the terminal %s has been closed", terminalID)
	}
	stored := in.newRecord(sender).withText(prompt, request.Raw)
	stored.First = true
	stored.Folder, _ = lookup.RealPath(folder) // without one, any folder will do
	m, err := in.accept(stored, sender, in.Status())
	if err != nil {
		return api.Message{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return m.Message, nil
}

// followFirst gives a first message to an agent that Heed's own line has started, wherever that line has taken it.
// One that the user starts must run in the task's folder. The caller holds the lock.
func (in *inbox) followFirst(status monitor.Status, typed keyHistory) {
	isNewAgent := status.AgentPID != 0 && status.AgentPID != in.failures.agentPID
	if isNewAgent && !typed.atShell && len(in.parked) > 0 && in.parked[0].First {
		in.parked[0].agentPID = status.AgentPID
	}
}

// arrivalWait says why a first message has no agent yet.
func (in *inbox) arrivalWait(status monitor.Status) *waitReason {
	switch {
	case in.IsSettingUp():
		// The agent may be seen in front before the mark of the command's end has been read.
		return &waitReason{text: "the set-up command is still running", onOutput: status.Agent != nil}
	case status.Remote:
		return &waitReason{text: "Heed cannot see what would get the keys behind " + status.Program, agentGone: true}
	case status.Agent == nil || status.Headless:
		return &waitReason{text: "no agent that Heed knows is running here"}
	}
	return nil
}

// promptWait keeps a first message from the dialogs of an agent's start, of which a login may look like any prompt box.
// Only the worker calls it.
func (in *inbox) promptWait(status monitor.Status, m *message) *waitReason {
	var releasedAt time.Time
	in.locked(func() { releasedAt = m.stored.ReleasedAt })
	pattern := status.Agent.EmptyPrompt
	if hasStartedBy(status.AgentPID, releasedAt) || pattern == nil && status.ReportsIdle() {
		return nil
	}
	isReported := status.ReportsIdle() && status.Source == api.SourceProgram
	if pattern == nil || !pattern().MatchString(strings.Join(in.Terminal.Screen().Lines, "\n")) {
		m.promptSince = time.Time{}
		wait := &waitReason{text: api.ReasonNoPromptBox, onOutput: true}
		if isReported {
			if wait.retry = promptPatience - time.Since(status.ChangedAt); wait.retry <= 0 {
				return nil
			}
		}
		return wait
	}
	if isReported {
		return nil
	}
	if m.promptSince.IsZero() {
		m.promptSince = time.Now()
	}
	if left := settleTime - time.Since(m.promptSince); left > 0 {
		return &waitReason{retry: left, onOutput: true}
	}
	return nil
}

func hasStartedBy(pid int, when time.Time) bool {
	agent, err := process.Inspect(pid)
	return err == nil && agent.Started.Before(when)
}
