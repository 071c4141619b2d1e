package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/daemon/config"
	"heed/backend/session/manager"
	"heed/backend/sys/loginenv"
)

const (
	configProblem = "config"
	shellProblem  = "shell"
)

// onSettings calls apply with the settings at start, before any terminal opens, and after each change.
func (d *Daemon) onSettings(apply func(api.Settings)) {
	d.settingsUsers = append(d.settingsUsers, apply)
}

func (d *Daemon) startSettings() (err error) {
	d.settingsMu.Lock()
	defer d.settingsMu.Unlock()
	d.config, err = config.Open(d.paths.Config, filepath.Join(d.paths.State, "last-good-settings.json"), func(reading config.Reading) {
		d.settingsMu.Lock()
		defer d.settingsMu.Unlock()
		d.applySettings(reading)
	})
	if err != nil {
		return err
	}
	d.onStop(func() { d.config.Close() })
	d.applySettings(d.config.Reading())
	// A shell that was missing may have been installed since.
	d.terminals.Subscribe(manager.Subscriber{LayoutChanged: func() {
		if d.problems.has(shellProblem) {
			d.problems.set(shellProblem, d.checkShell(d.config.Settings().Shell))
		}
	}})

	d.handle("GET /api/settings", func(*http.Request) (any, error) { return d.config.Settings(), nil })
	d.handle("PATCH /api/settings", withBody(func(_ *http.Request, patch map[string]json.RawMessage) (any, error) {
		if err := d.checkOnThisMachine(patch); err != nil {
			return nil, apierr.Invalid("%w", err)
		}
		settings, err := d.config.Update(patch)
		if err != nil {
			return nil, apierr.Invalid("%w", err)
		}
		return settings, nil
	}))
	return nil
}

func (d *Daemon) applySettings(reading config.Reading) {
	settings := reading.Settings
	d.reportSettings(reading)
	d.terminals.Environment.SetShell(d.life, settings.Shell)
	d.saver.SpareScrollback(reading.IsGuess("saveScrollback"))
	careful := withoutRisks(reading)
	d.terminals.Configure(careful)
	d.hub.SetLongCommand(time.Duration(settings.LongCommandSeconds) * time.Second)
	for _, apply := range d.settingsUsers {
		apply(careful)
	}
	d.feed.Publish(api.Event{Type: api.EventSettings, Settings: &settings})
}

// withoutRisks gives settings under which no guess cuts history or sends a message away.
func withoutRisks(reading config.Reading) api.Settings {
	settings := reading.Settings
	if reading.IsGuess("scrollback") {
		settings.Scrollback = api.MaxScrollback
	}
	if reading.IsGuess("autoTitle") {
		settings.AutoTitle = false
	}
	return settings
}

func (d *Daemon) reportSettings(reading config.Reading) {
	d.problems.set(configProblem, reading.Err)
	d.problems.set(shellProblem, d.checkShell(reading.Settings.Shell))
}

func (d *Daemon) checkShell(setting string) error {
	_, err := loginenv.Shell(setting, d.terminals.Environment.Inherited)
	return err
}

// checkOnThisMachine refuses the new values that only this machine shows to be mistakes.
func (d *Daemon) checkOnThisMachine(patch map[string]json.RawMessage) error {
	current := d.config.Settings()
	shell, variable := current.Shell, current.TitleKeyVariable
	// A value that is absent, or no text, is left for Update to judge.
	_ = json.Unmarshal(patch["shell"], &shell)
	_ = json.Unmarshal(patch["titleKeyVariable"], &variable)
	if err := d.checkShell(shell); err != nil && shell != current.Shell {
		if cause := errors.Unwrap(err); cause != nil {
			return fmt.Errorf("shell cannot be started: %w", cause)
		}
		return err
	}
	if variable == "" || variable == current.TitleKeyVariable {
		return nil
	}
	environ := d.terminals.Environment.Login()
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if value == variable && loginenv.Get(environ, variable) == "" {
			return fmt.Errorf("titleKeyVariable must be a name, never the key itself: that is the value of %s", name)
		}
	}
	return nil
}
