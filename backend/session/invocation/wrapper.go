package invocation

import (
	"maps"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
	"heed/backend/sys/shellword"
)

// Wrapper describes a shell that the start-up files have run in the place of the terminal's own,
// and whatever stands around it, as after `exec script`. It is part of a stored format.
type Wrapper struct {
	// Programs are named from the outermost to that shell.
	Programs []string `json:"programs"`
	Confined bool     `json:"confined,omitempty"`
	// Variables are the account variables that the shell was started with.
	Variables map[string]Variable `json:"variables,omitempty"`
	// Prompt is the look of the prompt at which the agent was started, from prompt.LookOf.
	Prompt string `json:"prompt,omitempty"`
}

// wrapperOf describes a shell. Around holds the arguments of the processes above it, outermost first.
func wrapperOf(shell process.Info, around [][]string) *Wrapper {
	wrapper := &Wrapper{Variables: Variables(process.Environ(shell.PID))}
	wrapper.Confined, _ = confinementOf(shell.PID)
	for _, argv := range append(slices.Clone(around), shell.Argv) {
		if at := agent.ProgramIndex(argv); at >= 0 {
			wrapper.Programs = append(wrapper.Programs, agent.ProgramName(argv[at]))
		}
	}
	return wrapper
}

// FindInnerShell returns the outermost shell in a terminal that is not its own, and what wraps that.
// Root and shell are as for Inspect. The wrapper is nil if there is no such shell.
func FindInnerShell(root int, shell []string) (process.Info, *Wrapper) {
	first, _ := process.Inspect(root)
	for _, info := range append([]process.Info{first}, process.Descendants(root)...) {
		if !agent.IsInteractiveShell(info.Argv) {
			continue
		}
		if found := traceUp(process.Lineage(info.PID), root, shell); found.Wrapper != nil {
			return info, found.Wrapper
		}
	}
	return process.Info{}, nil
}

// Name is for the user, as in "bash behind script".
func (w *Wrapper) Name() string {
	names := slices.Clone(w.Programs)
	slices.Reverse(names)
	return strings.Join(slices.Compact(names), " behind ")
}

// DifferenceFrom says why an agent of this wrapper must not be started in the present one, or is "".
func (w *Wrapper) DifferenceFrom(present *Wrapper) string {
	switch {
	case !slices.Equal(w.Programs, present.Programs):
		return "it ran in " + w.Name() + ", and this is " + present.Name()
	case w.Confined != present.Confined:
		return "this shell is not confined as the last one was"
	case !maps.Equal(w.Variables, present.Variables):
		return "this shell was started with other account variables"
	}
	return ""
}

// InWrapper is the line for a shell behind the same Wrapper. Heed cannot see that shell's variables, so the
// line sets those of the agent's account variables that were saved, and that the shell was not started with.
func (s *Start) InWrapper() string {
	line := s.Line
	if s.Traits == nil {
		return line
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.Traits.Variables))) {
		had := s.Traits.Variables[name]
		if had.Value != "" && had != s.Wrapper.Variables[name] && !strings.Contains(" "+s.Line, " "+name+"=") {
			line = name + "=" + shellword.Join(had.Value) + " " + line
		}
	}
	return line
}
