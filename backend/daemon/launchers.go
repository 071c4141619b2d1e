package daemon

import (
	"maps"
	"net/http"
	"slices"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
)

func (d *Daemon) serveLaunchers() {
	d.handle("GET /api/launchers", func(*http.Request) (any, error) {
		launchers, environ := []api.Launcher{}, d.terminals.Environment.Login()
		for _, provider := range agent.All() {
			if _, err := loginenv.LookPath(environ, provider.Command); err == nil {
				launchers = append(launchers, api.Launcher{Name: provider.Name, Command: provider.Command, Agent: provider.ID})
			}
		}
		commands := d.config.Settings().Commands
		for _, name := range slices.Sorted(maps.Keys(commands)) {
			if commands[name] != "" {
				launchers = append(launchers, api.Launcher{Name: name, Command: commands[name]})
			}
		}
		return launchers, nil
	})
}
