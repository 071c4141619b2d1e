package notify

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gen2brain/beeep"
	"github.com/godbus/dbus/v5"

	"heed/backend/api"
)

const (
	bannerAdvice = "Banners need a desktop session with a notification service: GNOME and KDE have one; elsewhere install and start dunst or mako."
	soundAdvice  = "Chimes need a sound device and one of pw-play (package pipewire-bin), paplay (pulseaudio-utils) or aplay (alsa-utils)."

	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	// replyTimeout is for a copy of a reply that has already arrived.
	replyTimeout = 2 * time.Second
	// busBacklog holds the few messages around one banner; godbus drops what does not fit.
	busBacklog = 64
)

// BannerBody makes plain text safe as a banner's body, which Linux desktops read as markup.
func BannerBody(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// note is a pitch in hertz, held for some milliseconds.
type note struct {
	pitch  float64
	length int
}

// The chimes differ in shape as well as pitch: one rises, one knocks twice, one falls.
func melody(kind api.Attention) []note {
	const d4, g4, c5, g5, a5 = 293.66, 392.00, 523.25, 783.99, 880.00
	switch kind {
	case api.AttentionNeedsInput:
		return []note{{a5, 80}, {a5, 80}}
	case api.AttentionFailed:
		return []note{{g4, 140}, {d4, 260}}
	default:
		return []note{{c5, 90}, {g5, 180}}
	}
}

func playChime(kind api.Attention) error {
	for _, n := range melody(kind) {
		if err := beeep.Beep(n.pitch, n.length); err != nil {
			return err
		}
	}
	return nil
}

// showBanner returns a function that waits until the banner has gone, or withdraws it.
func showBanner(title, body string) (hold func(dismissed <-chan struct{}), err error) {
	bus, err := sessionBus()
	if err != nil {
		return nil, err
	}
	signals := make(chan *dbus.Signal, busBacklog)
	bus.Signal(signals)
	_ = bus.AddMatchSignal(dbus.WithMatchInterface(service), dbus.WithMatchMember("NotificationClosed"))
	replies := repliesTo(bus)
	if err := beeep.Notify(title, body, iconName); err != nil {
		if refusal, ok := errors.AsType[dbus.Error](err); ok {
			err = refusal // beeep adds the failures of its fallbacks, which only confuse.
		}
		return nil, err
	}
	return func(dismissed <-chan struct{}) {
		server, id, known := bannerID(replies)
		for known {
			select {
			case <-dismissed:
				// On the connection that sent it, since GNOME lets no other close it.
				bus.Object(server, servicePath).Call(service+".CloseNotification", 0, id)
				return
			case signal, open := <-signals:
				if !open || signal.Name == service+".NotificationClosed" && len(signal.Body) > 0 && signal.Body[0] == id {
					return
				}
			}
		}
	}, nil
}

// sessionBus returns the connection that beeep will use. Left to itself, godbus would start a bus where it finds none.
func sessionBus() (*dbus.Conn, error) {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if address := os.Getenv(variable); address == "" || address == "autolaunch:" {
		socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")
		if _, err := os.Stat(socket); err != nil || !filepath.IsAbs(socket) {
			return nil, errors.New("there is no D-Bus session (" + variable + " is not set)")
		}
		if err := os.Setenv(variable, "unix:path="+dbus.EscapeBusAddressValue(socket)); err != nil {
			return nil, err
		}
	}
	bus, err := dbus.SessionBus()
	if err != nil {
		return nil, fmt.Errorf("the D-Bus session cannot be reached: %w", err)
	}
	return bus, nil
}

// repliesTo asks the bus for copies of the replies to this process's own
// calls, since beeep discards the id that withdrawing needs. Where the bus
// declines, the result is nil and the banner just expires.
func repliesTo(bus *dbus.Conn) <-chan *dbus.Message {
	monitor, err := dbus.ConnectSessionBus()
	if err != nil {
		return nil
	}
	rule := fmt.Sprintf("type='method_return',destination='%s'", bus.Names()[0])
	if monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, []string{rule}, uint32(0)).Err != nil {
		return nil
	}
	replies := make(chan *dbus.Message, busBacklog)
	monitor.Eavesdrop(replies)
	return replies
}

func bannerID(replies <-chan *dbus.Message) (server string, id uint32, known bool) {
	for timeout := time.After(replyTimeout); ; {
		select {
		case reply, open := <-replies:
			if !open {
				return "", 0, false
			}
			if dbus.Store(reply.Body, &id) == nil && reply.Headers[dbus.FieldSender].Store(&server) == nil {
				return server, id, true
			}
		case <-timeout:
			return "", 0, false
		}
	}
}
