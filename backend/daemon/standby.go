package daemon

import (
	"time"

	"heed/backend/api"
	"heed/backend/feature/standby"
	"heed/backend/session/manager"
	"heed/backend/terminal/input"
)

func (d *Daemon) startStandby(hasMail func(terminalID string) bool) *standby.Service {
	warden := standby.New()
	d.onSettings(func(settings api.Settings) {
		warden.SetIdleTime(time.Duration(settings.StandbyAfterSeconds) * time.Second)
	})
	d.onStop(func() { warden.SetIdleTime(0) })
	d.presence.visibilityChanged = append(d.presence.visibilityChanged, warden.SetVisible)
	d.terminals.Subscribe(manager.Subscriber{
		Input:    func(entry *manager.Entry, _ input.Keys) { warden.Wake(entry.ID) },
		Resizing: func(entry *manager.Entry) { warden.Wake(entry.ID) },
		Changed: func(change manager.Change) {
			entry := change.Entry
			if change.Closed {
				warden.Closed(entry.ID)
				return
			}
			warden.Changed(standby.Subject{
				ID: entry.ID, Terminal: entry.Terminal, Monitor: entry.Monitor,
				HasMail: func() bool { return hasMail(entry.ID) },
				Show:    func(on bool) { entry.Annotate(func(notes *manager.Notes) { notes.Standby = on }) },
			}, change.Status, change.Prompt != "")
		},
	})
	return warden
}
