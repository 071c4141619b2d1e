package origin

import (
	"strings"

	"heed/backend/secret"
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
	// After cites an earlier line whose effect a new shell lacks.
	After       string       `json:"after,omitempty"`
	Environment *Environment `json:"environment,omitempty"`
}

// InSameShell returns the line for the shell that started the agent, and any doubt.
func (s *Start) InSameShell() (line, doubt string) {
	if s.Doubt == "" && strings.Contains(s.Line, secret.Placeholder) {
		return s.Line, HiddenSecret
	}
	return s.Line, s.Doubt
}

// InNewShell returns the line for a shell with the present environment, and any doubt.
// Command is the agent's. While present is nil, only the doubts that hold for every shell are known.
func (s *Start) InNewShell(present *Environment, command string) (line, doubt string) {
	line, doubt = s.InSameShell()
	if doubt == "" && s.After != "" {
		doubt = "it was started after " + s.After + ", which has not run in this shell"
	}
	if s.Environment == nil || present == nil {
		return line, doubt
	}
	assignments, difference := s.Environment.restoreIn(present, command)
	if doubt == "" {
		doubt = difference
	}
	return strings.Join(append(assignments, line), " "), doubt
}
