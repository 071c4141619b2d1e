// Package sessionbus connects to the user's D-Bus session. It never starts one.
package sessionbus

import (
	"fmt"

	"github.com/godbus/dbus/v5"
)

// Listen opens a connection of its own, and delivers one service's signals in order until that closes.
func Listen(service, iface string) (*dbus.Conn, <-chan *dbus.Signal, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, nil, fmt.Errorf("no session bus: %w", err)
	}
	signals := make(chan *dbus.Signal)
	bus.Signal(signals)
	if err := subscribe(bus, service, iface); err != nil {
		bus.Close()
		return nil, nil, fmt.Errorf("the session bus refused: %w", err)
	}
	return bus, signals, nil
}

func subscribe(bus *dbus.Conn, service, iface string) error {
	if err := bus.Auth(nil); err != nil {
		return err
	}
	if err := bus.Hello(); err != nil {
		return err
	}
	return bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(iface))
}
