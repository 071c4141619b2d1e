package monitor

import (
	"cmp"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// maxBrief is as long as a detail can be, in characters.
const maxBrief = 200

// Asked is the whole request as Heed shows it, or "" if there is none or the program has not told.
func (s Status) Asked() string { return s.Agent.Word(s.Request, s.folder(), true) }

// Brief is the one line that Heed shows for Detail.
func (s Status) Brief() string {
	if s.State == api.StateWorking {
		return s.Agent.Word(s.Detail, s.folder(), false)
	}
	if s.Request == "" {
		return s.Detail
	}
	start, _, goesOn := strings.Cut(s.Asked(), "\n\n")
	if goesOn {
		start += " …"
	}
	// A line break shows, or two commands would read as one.
	return text.Line(strings.ReplaceAll(start, "\n", " ⏎ "), maxBrief)
}

// folder is where the program works, or "" behind a relay.
func (s Status) folder() string {
	if s.Relay != "" {
		return s.InPane.Cwd
	}
	return cmp.Or(s.AgentCwd, s.Cwd)
}
