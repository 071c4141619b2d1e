// Package sessionbus connects to the user's D-Bus session. It never starts one, and knows no particular service.
package sessionbus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

const (
	busItself    = "org.freedesktop.DBus"
	ownerChanged = "NameOwnerChanged"
)

// Connect opens a connection of its own, and delivers the signals that it gets in order until that closes.
func Connect() (*dbus.Conn, <-chan *dbus.Signal, error) {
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
	return bus, signals, nil
}

// Listen is Connect, and asks for one service's signals.
func Listen(service, iface string) (*dbus.Conn, <-chan *dbus.Signal, error) {
	bus, signals, err := Connect()
	if err != nil {
		return nil, nil, err
	}
	if err := match(bus, dbus.WithMatchSender(service), dbus.WithMatchInterface(iface)); err != nil {
		bus.Close()
		return nil, nil, err
	}
	return bus, signals, nil
}

// WatchOwner asks for a signal whenever a service starts or ends. OwnerChange reads it.
func WatchOwner(bus *dbus.Conn, service string) error {
	return match(bus, dbus.WithMatchSender(busItself), dbus.WithMatchMember(ownerChanged), dbus.WithMatchArg(0, service))
}

// OwnerChange says whether a signal tells that a watched service has ended, or has started. One that was replaced has done both.
func OwnerChange(signal *dbus.Signal) (hasEnded, hasStarted bool) {
	var service, before, now string
	if signal.Name != busItself+"."+ownerChanged || dbus.Store(signal.Body, &service, &before, &now) != nil {
		return false, false
	}
	return before != "", now != ""
}

func match(bus *dbus.Conn, rule ...dbus.MatchOption) error {
	if err := bus.AddMatchSignal(rule...); err != nil {
		return fmt.Errorf("the D-Bus session refused: %w", err)
	}
	return nil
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
