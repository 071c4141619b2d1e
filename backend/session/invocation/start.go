package invocation

import (
	"cmp"
	"strings"

	"heed/backend/sys/secret"
)

// HiddenSecret is the doubt about a line that holds secret.Placeholder.
const HiddenSecret = "the line held a secret, which was not saved"

// Start is how to start an agent again. It is part of a stored format.
type Start struct {
	Line string `json:"line"`
	// Doubt says why Line may not do what the first start did, in any shell.
	Doubt string `json:"doubt,omitempty"`
	// Elsewhere is set if Line belongs in another shell than the terminal's own.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// Wrapper is set if the start-up files ran that shell, so that the next terminal may have its like.
	Wrapper *Wrapper `json:"wrapper,omitempty"`
	// InPane is the agent's process if it ran in tmux. While that lives, there is nothing to resume.
	InPane *Process `json:"inPane,omitempty"`
	// After cites an earlier command that may have changed the shell in a way that it did not report.
	After       string       `json:"after,omitempty"`
	Environment *Environment `json:"environment,omitempty"`
	Traits      *Traits      `json:"circumstances,omitempty"`
}

// InSameShell returns any doubt about the line in the shell that started the agent.
func (s *Start) InSameShell() (doubt string) {
	if s.Doubt == "" && strings.Contains(s.Line, secret.Placeholder) {
		return HiddenSecret
	}
	return s.Doubt
}

// InNewShell returns what must come before the line in a shell with the present environment, and any doubt.
// Command is the agent's. While present is nil, only the doubts that hold for every shell are known.
func (s *Start) InNewShell(present *Environment, command string) (exports, doubt string) {
	doubt = s.InSameShell()
	if doubt == "" && s.After != "" {
		doubt = "it was started after " + s.After + ", which may have changed its shell"
	}
	exports, difference := s.Environment.RestoreIn(present, s.Line, command)
	return exports, cmp.Or(doubt, difference)
}
