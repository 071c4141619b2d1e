package resume

import (
	"cmp"
	"strings"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/status/agent"
)

// Conversation is how to take up an agent's work again. It is part of a stored format.
type Conversation struct {
	// Agent is empty for a program that has no provider, which Program then names.
	Agent   string `json:"agent"`
	Program string `json:"program,omitempty"`
	// Reported is set if the program itself gave the command that Start runs.
	Reported bool `json:"reported,omitempty"`
	// ID is empty when it is not known, and unless Reported is set, the agent's picker then opens.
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

// provider is nil for an agent that only another build of Heed knows.
func (c *Conversation) provider() *agent.Provider { return providerOf(c.Agent, c.Program) }

// isExact reports whether resuming opens the conversation itself.
func (c *Conversation) isExact() bool { return c.ID != "" || c.Reported }

// providerOf makes up a provider, with no id, for a program that has none.
func providerOf(agentID, program string) *agent.Provider {
	if agentID == "" && program != "" {
		return &agent.Provider{Name: program, Command: program}
	}
	return agent.ByID(agentID)
}

// programOf is the name that providerOf needs to make a provider again, or "".
func programOf(provider *agent.Provider) string {
	if provider.ID != "" {
		return ""
	}
	return provider.Command
}

// Command is a line that the user can have the shell run. It is part of a stored format.
type Command struct {
	Line string `json:"line"`
	// Cwd is where it must run, or empty for anywhere.
	Cwd string `json:"cwd,omitempty"`
	// Doubt and Unsent are as RerunDoubt and Unsent in api.Terminal.
	Doubt  string `json:"doubt,omitempty"`
	Unsent string `json:"unsent,omitempty"`
	// Environment describes the shell as the line began. It is nil for a line that has not run.
	Environment *invocation.Environment `json:"environment,omitempty"`
}

// A reason for a cut-off ends in one of these.
const (
	byStop    = " when Heed stopped"
	byClosing = " when its tab was closed"
)

// CutOffByClosing returns a copy whose reason names the closing of its tab. C may be nil.
func (c *Conversation) CutOffByClosing() *Conversation {
	if c == nil {
		return nil
	}
	closed := *c
	closed.CutOff = strings.Replace(c.CutOff, byStop, byClosing, 1)
	return &closed
}

// CutOffReason describes the turn or the request that would be cut off if a terminal's programs ended now, or is "".
func CutOffReason(info api.Terminal) string {
	who := cmp.Or(info.AgentName, info.Program)
	switch {
	case info.Source == api.SourceGuess && info.Agent == "":
		return ""
	case info.State == api.StateWorking:
		return who + " was cut off in the middle of a turn" + byStop
	case info.State == api.StateBlocked:
		return who + " was waiting for an answer" + byStop
	}
	return ""
}
