// Package agent is the registry of coding agents: how to recognise each one,
// where its hooks go, what its events and titles mean, and how to resume it.
// An agent is one file that registers a Provider; nothing else names it. The
// package holds facts, and keeps no state about any running agent.
package agent

import (
	"cmp"
	"slices"
	"sync"

	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

// Provider is all that Heed knows of one agent.
type Provider struct {
	ID, Name string
	// Command is the program's name on PATH.
	Command string
	Install hooks.Target
	// Sandbox, if set, finds out whether commands in the agent's sandbox reach Heed. It has no result while that is off.
	Sandbox func(SandboxTrial) ([]SandboxResult, error)
	// Rules says where the agent's reports have gaps, or mislead.
	Rules tracker.Rules
	// TakesEnterAtOnce is set where Enter right after a paste submits it. Others take it for part of the paste.
	TakesEnterAtOnce bool
	// EmptyPrompt matches a screen on which the agent waits for its first prompt, and none of its dialogs.
	EmptyPrompt lazyregexp.Pattern
	// WorksInServer is set where turns run in a shared server, and go on when the terminal closes.
	WorksInServer bool
	// MayUseServer is set where only some releases do that, and the hooks run in the terminal all the same.
	MayUseServer bool
	// Untested is set for an agent that Heed knows only by name. It gets its label, and has no hooks and no way to resume.
	Untested bool
	// WakesForCommands is set where the end of a command in the background begins a turn, in which the agent reads its output.
	WakesForCommands bool
	// Limits is the agent's wording for a usage limit, or nil.
	Limits *Limits
	// ConversationVariable, if set, tells the agent's tools which conversation they run for.
	ConversationVariable string

	// aliases lists the other names under which the program is installed, or that it gives itself.
	aliases string
	// paths holds parts of the program's or its script's path, for when it runs under another name.
	paths []string
	// isNamesake, if set, tells an unrelated program of the same name by its arguments and executable.
	isNamesake func(args []string, executable string) bool
	// app lists the names in its OSC 7501 reports.
	app string
	// borrows is the id of another agent whose hooks this one also runs.
	borrows string
	usage   usage
	titles  titles
	events  eventTable
	// wordRequest, if set, rewrites the agent's own words for a request that it makes in a folder.
	wordRequest func(request, folder string) string
}

// builders is filled before main starts. Providers are built on first use, and their patterns
// later still, since every hook call starts this program and needs only their names and options.
var builders []func() *Provider

// register is called once by each agent's file.
func register(build func() *Provider) { builders = append(builders, build) }

var providers = sync.OnceValue(func() []*Provider {
	var all []*Provider
	for _, build := range builders {
		all = append(all, build())
	}
	slices.SortFunc(all, func(a, b *Provider) int { return cmp.Compare(a.ID, b.ID) })
	return all
})

// All returns every provider but the untested ones, by id. Callers must not change them.
func All() []*Provider {
	return slices.DeleteFunc(slices.Clone(providers()), func(p *Provider) bool { return p.Untested })
}

// ByID returns a provider, or nil.
func ByID(id string) *Provider {
	return find(func(p *Provider) bool { return p.ID == id })
}

// ByApp returns the provider whose OSC 7501 reports carry an app name, or nil.
func ByApp(app string) *Provider {
	return find(func(p *Provider) bool { return listed(p.app, app) })
}

func find(matches func(*Provider) bool) *Provider {
	if at := slices.IndexFunc(providers(), matches); at >= 0 {
		return providers()[at]
	}
	return nil
}

// HookAgents describes every provider to the hook settings manager.
func HookAgents() []hooks.Agent {
	var agents []hooks.Agent
	for _, p := range All() {
		agents = append(agents, hooks.Agent{ID: p.ID, Name: p.Name, Command: p.Command, Target: p.Install})
	}
	return agents
}

// Borrows reports whether this agent also runs the hooks that were installed for another.
func (p *Provider) Borrows(id string) bool { return id != "" && p.borrows == id }

// folders looks in a variable of the agent's own, and then below the home folder.
func folders(variable, belowHome string) []hooks.Folder {
	return []hooks.Folder{{Variable: variable}, {Variable: "HOME", Below: belowHome}}
}
