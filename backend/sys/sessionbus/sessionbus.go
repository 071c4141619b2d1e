// Package sessionbus connects to the user's D-Bus session. It never starts one, and knows no particular service.
package sessionbus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

// Listen opens a connection of its own, and delivers one service's signals in order until that closes.
func Listen(service, iface string) (*dbus.Conn, <-chan *dbus.Signal, error) {
	address, err := findAddress()
	if err != nil {
		return nil, nil, err
	}
	bus, err := dbus.Connect(address, dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, nil, fmt.Errorf("the D-Bus session cannot be reached: %w", err)
	}
	signals := make(chan *dbus.Signal)
	bus.Signal(signals)
	if err := bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(iface)); err != nil {
		bus.Close()
		return nil, nil, fmt.Errorf("the D-Bus session refused: %w", err)
	}
	return bus, signals, nil
}

// findAddress goes by the environment alone, where godbus would also guess, or start a bus.
func findAddress() (string, error) {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if address := os.Getenv(variable); address != "" && address != "autolaunch:" {
		return address, nil
	}
	socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")
	if _, err := os.Stat(socket); err != nil || !filepath.IsAbs(socket) {
		return "", errors.New("there is no D-Bus session (" + variable + " is not set)")
	}
	return "unix:path=" + dbus.EscapeBusAddressValue(socket), nil
}
