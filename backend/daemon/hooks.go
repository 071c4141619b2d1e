package daemon

import (
	"net/http"
	"path/filepath"
	"slices"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/daemon/config"
	"heed/backend/session/manager"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
)

const hooksSwitch = "enableTerminalAgentHooks"

// hookKeeper holds the agents' files to the settings, and publishes how they stand.
type hookKeeper struct {
	*Daemon

	manager *hooks.Manager
	// work is held while files are read or written, which the first time waits for the user's shell.
	work      sync.Mutex
	published []api.HookStatus
}

func (d *Daemon) startHooks() *hookKeeper {
	k := &hookKeeper{Daemon: d, manager: hooks.NewManager(filepath.Join(d.paths.State, "hook-receipts.json"), agent.HookAgents())}

	var applied *config.Reading
	d.onSettings(func(api.Settings) {
		now := d.config.Reading()
		switch enabled := now.Settings.EnableTerminalAgentHooks; {
		case applied == nil || applied.IsGuess(hooksSwitch) && !applied.Settings.EnableTerminalAgentHooks:
			// Off from the start may only mean a second HEED_HOME, so nothing is removed.
			k.refreshSoon(enabled)
		case applied.IsGuess(hooksSwitch) || enabled != applied.Settings.EnableTerminalAgentHooks,
			!slices.Equal(now.Settings.HooksExcept, applied.Settings.HooksExcept):
			k.refreshSoon(true)
		}
		applied = &now
	})
	// An agent may have been installed, or may have trusted the hooks, since the last look.
	d.terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		now, before := change.Terminal, change.Previous
		if now.Agent != "" && (now.Agent != before.Agent || now.ConversationID != before.ConversationID) {
			k.refreshSoon(false)
		}
	}})
	d.onStop(k.work.Lock) // never stop in the middle of an install
	d.handle("GET /api/hooks", func(*http.Request) (any, error) { return k.refresh(false), nil })
	d.handle("POST /api/hooks/sync", func(*http.Request) (any, error) {
		if reading := d.config.Reading(); reading.IsGuess(hooksSwitch) {
			return nil, apierr.Conflict("%w", reading.Err)
		}
		return k.refresh(true), nil
	})
	return k
}

func (k *hookKeeper) refreshSoon(write bool) { go k.refresh(write) }

func (k *hookKeeper) refresh(write bool) []api.HookStatus {
	environ := k.terminals.Environment.Login()
	k.work.Lock()
	defer k.work.Unlock()
	var statuses []api.HookStatus
	// A login environment that was cut short by the stop could name the wrong folders.
	if reading := k.config.Reading(); write && k.life.Err() == nil && !reading.IsGuess(hooksSwitch) {
		statuses = k.manager.Sync(environ, reading.Settings.EnableTerminalAgentHooks, reading.Settings.HooksExcept)
	} else {
		statuses = k.manager.Status(environ)
	}
	k.problems.set("hook-receipts", k.manager.Err())
	if !slices.Equal(statuses, k.published) {
		k.published = statuses
		k.feed.Publish(api.Event{Type: api.EventHooks, Hooks: statuses})
	}
	return statuses
}
