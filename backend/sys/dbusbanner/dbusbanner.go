// Package dbusbanner shows and withdraws banners through a Linux desktop's notification
// service. It does not decide when one is due, and knows nothing of terminals.
package dbusbanner

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"heed/backend/sys/sessionbus"
)

// Where the notification service is on the session bus.
const (
	Service = "org.freedesktop.Notifications"
	Path    = "/org/freedesktop/Notifications"
)

const (
	// clickAction is the action that a click on the banner itself invokes.
	clickAction = "default"

	desktopsTimeout = -1
	noTimeout       = 0
)

// Options say how a Client's banners look, and who hears of them.
// Each function may be nil. They are called one at a time with the banner's key, a click before its banner's end.
type Options struct {
	AppName string
	// DesktopID names the desktop entry.
	DesktopID string
	// Lifetime is how long a banner stays. Zero leaves that to the desktop.
	Lifetime time.Duration
	// OnClick also gets the desktop's permission to raise a window, or "".
	OnClick func(key, activationToken string)
	// OnGone hears of a banner that has expired, been dismissed, or been lost with the bus or the service.
	OnGone func(key string)
}

// Banner is what one banner shows. Its text is plain.
type Banner struct {
	Title, Body string
	// Icon is a file's path, or a name in the icon theme.
	Icon string
	// Stays keeps it up until it is withdrawn or dismissed, whatever the Lifetime.
	Stays bool
}

// Client keeps at most one banner for each of its caller's keys. It is safe for
// concurrent use, but a call lasts for as long as the service hangs.
type Client struct {
	options Options

	// mu is held across calls to the service, so that no signal about a banner is handled before its id is known.
	mu  sync.Mutex
	bus *dbus.Conn
	// ids holds the service's id of each banner on show, by key.
	ids map[string]uint32
}

// New returns a client that connects at its first banner, so a session without a bus costs nothing.
func New(options Options) *Client { return &Client{options: options, ids: map[string]uint32{}} }

// Show puts up a banner, in place of the key's earlier one.
func (c *Client) Show(key string, banner Banner) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.connect(); err != nil {
		return err
	}
	body := banner.Body
	if c.mayReadMarkup() {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	var actions []string
	if c.options.OnClick != nil {
		actions = []string{clickAction, "Show"}
	}
	hints := map[string]any{"desktop-entry": c.options.DesktopID, "suppress-sound": true} // Heed plays its own chimes
	milliseconds := int32(desktopsTimeout)
	switch {
	case banner.Stays:
		milliseconds = noTimeout
		hints["urgency"] = c.lastingUrgency()
	case c.options.Lifetime > 0:
		milliseconds = int32(c.options.Lifetime.Milliseconds())
	}
	replaces := c.ids[key] // 0 is no banner's id
	var id uint32
	err := c.call("Notify", c.options.AppName, replaces, banner.Icon, banner.Title, body, actions, hints, milliseconds).Store(&id)
	if err != nil {
		return err
	}
	// A service that was restarted uses its ids again.
	maps.DeleteFunc(c.ids, func(_ string, other uint32) bool { return other == id })
	c.ids[key] = id
	return nil
}

// Withdraw takes down a key's banner, if it has one. On GNOME, no other client could.
func (c *Client) Withdraw(key string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, isShown := c.ids[key]
	if !isShown {
		return nil
	}
	delete(c.ids, key)
	return c.call("CloseNotification", id).Err
}

func (c *Client) connect() error {
	if c.bus != nil && c.bus.Connected() {
		return nil
	}
	bus, signals, err := sessionbus.Listen(Service, Service)
	if err != nil {
		return err
	}
	if err := sessionbus.WatchOwner(bus, Service); err != nil {
		bus.Close()
		return err
	}
	c.bus = bus
	go c.listen(bus, signals)
	return nil
}

func (c *Client) call(method string, args ...any) *dbus.Call {
	return c.bus.Object(Service, Path).Call(Service+"."+method, 0, args...)
}

// mayReadMarkup is also true of a service that does not say.
func (c *Client) mayReadMarkup() bool {
	var capabilities []string
	err := c.call("GetCapabilities").Store(&capabilities)
	return err != nil || slices.Contains(capabilities, "body-markup")
}

func (c *Client) listen(bus *dbus.Conn, signals <-chan *dbus.Signal) {
	var token string // comes just before the click that it belongs to
	for signal := range signals {
		if hasEnded, _ := sessionbus.OwnerChange(signal); hasEnded {
			c.forget(func(uint32) bool { return true }) // the next service gives their ids to other banners
		}
		if len(signal.Body) != 2 {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		switch strings.TrimPrefix(signal.Name, Service+".") {
		case "ActivationToken":
			token, _ = signal.Body[1].(string)
		case "ActionInvoked":
			c.clicked(id, token)
			token = ""
		case "NotificationClosed":
			c.forget(func(other uint32) bool { return other == id })
		}
	}
	c.forget(func(uint32) bool { return c.bus == bus })
}

func (c *Client) clicked(id uint32, token string) {
	c.mu.Lock()
	ids := maps.Clone(c.ids)
	c.mu.Unlock()
	for key, other := range ids {
		if other == id && c.options.OnClick != nil {
			c.options.OnClick(key, token)
		}
	}
}

// forget drops the banners that have gone. It asks isGone under the lock.
func (c *Client) forget(isGone func(id uint32) bool) {
	var gone []string
	c.mu.Lock()
	for key, id := range c.ids {
		if isGone(id) {
			delete(c.ids, key)
			gone = append(gone, key)
		}
	}
	c.mu.Unlock()
	for _, key := range gone {
		if c.options.OnGone != nil {
			c.options.OnGone(key)
		}
	}
}
