package invocation

import (
	"maps"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/shell"
)

// Traits are what an agent's processes showed of its start. A resumed agent is compared with
// them, which catches what no look at the shell could foresee. They are part of a stored format.
type Traits struct {
	// Launchers names the programs between the shell and the agent.
	Launchers []string `json:"launchers,omitempty"`
	// Confined is set if the agent was more or otherwise confined than the daemon.
	Confined bool `json:"confined,omitempty"`
	// Variables are the agent's own account variables. There are none where the system hides them.
	Variables map[string]Variable `json:"variables,omitempty"`
}

func (p Processes) traits() *Traits {
	seen := &Traits{Confined: p.IsConfined, Variables: Variables(p.Environ)}
	for _, argv := range p.Launchers {
		if _, isAgent := agent.Identify(argv, ""); len(argv) > 0 && !isAgent {
			name, _, _ := strings.Cut(argv[0], " ") // npm puts its arguments in its name
			seen.Launchers = append(seen.Launchers, agent.ProgramName(name))
		}
	}
	return seen
}

// DifferenceFrom says how a resumed agent runs otherwise than the first did, or "".
func (s *Start) DifferenceFrom(resumed Processes) string {
	if s == nil || s.Traits == nil || len(resumed.Environ) == 0 { // it is hidden, or already gone
		return ""
	}
	was, is := s.Traits, resumed.traits()
	for _, launcher := range was.Launchers {
		if !slices.Contains(is.Launchers, launcher) && !shell.Is(launcher) {
			return "without " + launcher
		}
	}
	if was.Confined && resumed.IsUnconfined {
		return "without its confinement"
	}
	if len(was.Variables) == 0 || len(is.Variables) == 0 {
		return ""
	}
	// Fingerprints are not compared, since some launchers fetch a new API key for each start.
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(was.Variables)), slices.Sorted(maps.Keys(is.Variables))) {
		had, wasSet := was.Variables[name]
		switch has, isSet := is.Variables[name]; {
		case !isSet:
			return "without " + name
		case !wasSet || had.Value != has.Value:
			return "with another " + name
		}
	}
	return ""
}
