package daemon

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/feature/notify"
	"heed/backend/session/manager"
)

func (d *Daemon) startNotifications() *notify.Notifier {
	notifier := notify.New(notify.Options{
		Environ: d.terminals.Environment.Desktop,
		Login:   d.terminals.Environment.Login,
		Helper:  []string{d.terminals.Environment.CLI, "courier"},
		Window:  d.feed.ToWindow,
		OnNotify: func(notification api.Notification) {
			d.feed.Publish(api.Event{Type: api.EventNotify, Notification: &notification})
		},
	})
	d.onSettings(notifier.Configure)
	d.presence.focusChanged = append(d.presence.focusChanged, notifier.SetFocused)
	d.onStop(notifier.Close)
	d.terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		if change.Closed {
			notifier.Closed(change.Terminal.ID)
			return
		}
		notifier.Observe(change.Terminal)
		if change.Announce != "" {
			notifier.Announce(change.Terminal, change.Announce)
		}
	}})
	d.handle("POST /api/notifications/test", func(r *http.Request) (any, error) { return notifier.Test(r.Context()), nil })
	return notifier
}
