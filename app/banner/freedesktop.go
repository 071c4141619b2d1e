package banner

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"heed/app/sessionbus"
	"heed/backend/api"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"

	// clickAction is the action that a click on the banner itself invokes.
	clickAction = "default"
	// desktopTimeout leaves it to the desktop how long a banner stays.
	desktopTimeout int32 = -1
)

// Freedesktop shows banners through the session bus. Wails can too, but it
// reports a dismissed banner as a click, which would steal the focus.
type Freedesktop struct {
	name, desktopID string
	onClick         func(terminalID, activationToken string)
	bus             *dbus.Conn

	mu      sync.Mutex
	banners map[string]uint32 // the service's id, by terminal
}

// NewFreedesktop connects at the first banner, so a session without a bus costs nothing.
func NewFreedesktop(name, desktopID string, onClick func(terminalID, activationToken string)) *Freedesktop {
	return &Freedesktop{name: name, desktopID: desktopID, onClick: onClick, banners: map[string]uint32{}}
}

// Show implements Service.
func (f *Freedesktop) Show(notification api.Notification) error {
	if err := f.connect(); err != nil {
		return err
	}
	var capabilities []string
	if err := f.call("GetCapabilities").Store(&capabilities); err != nil {
		return fmt.Errorf("no notification service: %w", err)
	}
	body := notification.Body
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	hints := map[string]any{"desktop-entry": f.desktopID, "suppress-sound": true} // the daemon chimes
	var id uint32
	err := f.call("Notify", f.name, f.bannerOf(notification.TerminalID), f.desktopID, notification.Title, body,
		[]string{clickAction, "Show"}, hints, desktopTimeout).Store(&id)
	if err != nil {
		return err
	}
	f.forget(id) // a service that was restarted uses its ids again
	f.mu.Lock()
	defer f.mu.Unlock()
	f.banners[notification.TerminalID] = id
	return nil
}

// Withdraw implements Service.
func (f *Freedesktop) Withdraw(terminalID string) error {
	id := f.bannerOf(terminalID)
	if id == 0 {
		return nil
	}
	f.forget(id)
	return f.call("CloseNotification", id).Err
}

func (f *Freedesktop) connect() error {
	if f.bus != nil && f.bus.Connected() {
		return nil
	}
	bus, signals, err := sessionbus.Listen(notifications, notifications)
	if err != nil {
		return err
	}
	f.bus = bus
	go f.listen(signals)
	return nil
}

func (f *Freedesktop) call(method string, args ...any) *dbus.Call {
	return f.bus.Object(notifications, notificationsPath).Call(notifications+"."+method, 0, args...)
}

func (f *Freedesktop) listen(signals <-chan *dbus.Signal) {
	var token string // comes just before the click that it belongs to
	for signal := range signals {
		if len(signal.Body) != 2 {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		switch strings.TrimPrefix(signal.Name, notifications+".") {
		case "ActivationToken":
			token, _ = signal.Body[1].(string)
		case "ActionInvoked":
			if terminalID, ours := f.terminalOf(id); ours {
				go f.onClick(terminalID, token)
			}
			token = ""
		case "NotificationClosed":
			f.forget(id)
		}
	}
}

// bannerOf returns 0, which no banner has, if the terminal has none.
func (f *Freedesktop) bannerOf(terminalID string) uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.banners[terminalID]
}

func (f *Freedesktop) terminalOf(id uint32) (string, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for terminalID, banner := range f.banners {
		if banner == id {
			return terminalID, true
		}
	}
	return "", false
}

func (f *Freedesktop) forget(id uint32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.banners, func(_ string, banner uint32) bool { return banner == id })
}
