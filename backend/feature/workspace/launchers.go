package workspace

import (
	"maps"
	"slices"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
)

// Launchers lists what a new tab or worktree can start: the agents on environ's PATH, then the user's named commands.
func Launchers(environ []string, commands map[string]string) []api.Launcher {
	launchers := []api.Launcher{}
	for _, provider := range agent.All() {
		if _, err := loginenv.LookPath(environ, provider.Command); err == nil {
			launchers = append(launchers, api.Launcher{Name: provider.Name, Command: provider.Command, Agent: provider.ID})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if commands[name] != "" {
			launchers = append(launchers, api.Launcher{Name: name, Command: commands[name]})
		}
	}
	return launchers
}
