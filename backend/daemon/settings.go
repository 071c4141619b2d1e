package daemon

import (
	"encoding/json"
	"net/http"
	"time"

	"heed/backend/api"
	"heed/backend/config"
	"heed/backend/refusal"
)

// onSettings calls apply with the settings at start, before any terminal opens, and after each change.
func (d *Daemon) onSettings(apply func(api.Settings)) {
	d.settingsUsers = append(d.settingsUsers, apply)
}

func (d *Daemon) startSettings() (err error) {
	d.settingsMu.Lock()
	defer d.settingsMu.Unlock()
	d.config, err = config.Open(d.paths.Config, func(settings api.Settings, fault error) {
		d.settingsMu.Lock()
		defer d.settingsMu.Unlock()
		d.applySettings(settings, fault)
	})
	if err != nil {
		return err
	}
	d.onStop(func() { d.config.Close() })
	d.applySettings(d.config.Settings(), d.config.Err())

	d.handle("GET /api/settings", func(*http.Request) (any, error) { return d.config.Settings(), nil })
	d.handle("PATCH /api/settings", withBody(func(_ *http.Request, patch map[string]json.RawMessage) (any, error) {
		settings, err := d.config.Update(patch)
		if err != nil {
			return nil, refusal.Invalid("%w", err)
		}
		return settings, nil
	}))
	return nil
}

func (d *Daemon) applySettings(settings api.Settings, fault error) {
	d.problems.set("config", fault)
	d.terminals.Environment.SetShell(d.life, settings.Shell)
	d.terminals.Configure(settings)
	d.hub.SetLongCommand(time.Duration(settings.LongCommandSeconds) * time.Second)
	for _, apply := range d.settingsUsers {
		apply(settings)
	}
	d.feed.Publish(api.Event{Type: api.EventSettings, Settings: &settings})
}
