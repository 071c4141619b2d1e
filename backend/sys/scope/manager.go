package scope

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"heed/backend/sys/process"
)

const (
	systemdName = "org.freedesktop.systemd1"
	systemdPath = "/org/freedesktop/systemd1"
	// callPatience is how long the bus may take over one answer, after which the connection is given up.
	callPatience = 5 * time.Second
)

// manager is a connection to systemd's user manager.
type manager struct {
	socket *net.UnixConn
	bus    *dbus.Conn
}

// connect succeeds only if the manager answers, and means by a process id what this process does.
func connect(ctx context.Context, address string) (*manager, error) {
	socket, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	bus, err := dbus.NewConn(socket, dbus.WithContext(ctx))
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	m := &manager{socket: socket, bus: bus}
	if err := m.greet(); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

// dial takes only a local socket, where godbus would also start a bus or cross a network.
func dial(ctx context.Context, address string) (*net.UnixConn, error) {
	first, _, _ := strings.Cut(address, ";")
	settings, isLocal := strings.CutPrefix(first, "unix:")
	for setting := range strings.SplitSeq(settings, ",") {
		key, escaped, _ := strings.Cut(setting, "=")
		name, err := dbus.UnescapeBusAddressValue(escaped)
		if !isLocal || err != nil || key != "path" && key != "abstract" {
			continue
		}
		if key == "abstract" {
			name = "@" + name
		}
		return new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Net: "unix", Name: name})
	}
	return nil, fmt.Errorf("the session bus %q is not a local socket", address)
}

func (m *manager) greet() error {
	_ = m.socket.SetDeadline(time.Now().Add(callPatience))
	if err := m.bus.Auth([]dbus.Auth{dbus.AuthExternal(fmt.Sprint(os.Getuid()))}); err != nil {
		return err
	}
	if err := m.bus.Hello(); err != nil {
		return err
	}
	// From inside a container, the bus has no process id, and knows this process by another.
	busPID, _, err := process.Peer(m.socket)
	if err != nil {
		return err
	}
	var ownPID uint32
	if err := m.bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, m.bus.Names()[0]).Store(&ownPID); err != nil {
		return err
	}
	if busPID == 0 || int(ownPID) != os.Getpid() {
		return errors.New("the session bus is in another process namespace")
	}
	// A manager that hangs would get to a request much later, when its process ids may be those of others.
	return m.call("org.freedesktop.DBus.Peer.Ping")
}

func (m *manager) close() { _ = m.bus.Close() }

func (m *manager) call(method string, arguments ...any) error {
	_ = m.socket.SetDeadline(time.Now().Add(callPatience))
	return m.bus.Object(systemdName, systemdPath).Call(method, dbus.FlagNoAutoStart, arguments...).Err
}

type property struct {
	Name  string
	Value dbus.Variant
}

// unitSettings are what scopes have in common. Either may be empty.
type unitSettings struct {
	slice string
	// outlives is the unit that is stopped first at logout, so that the daemon saves the tabs while they are open.
	outlives string
}

// start asks for a scope with its root and some others in it. They are moved shortly after the answer.
func (m *manager) start(s scope, settings unitSettings, others ...int) error {
	properties := []property{
		{"Description", dbus.MakeVariant(s.description)},
		{"PIDs", dbus.MakeVariant(asIDs(append(others, s.root)...))},
		// Otherwise a scope that has failed stays listed.
		{"CollectMode", dbus.MakeVariant("inactive-or-failed")},
		// Only a delegated scope takes more processes later. The empty list turns no controller on.
		{"DelegateControllers", dbus.MakeVariant([]string{})},
		// Shells ignore SIGTERM, and would hold up a logout.
		{"SendSIGHUP", dbus.MakeVariant(strings.HasPrefix(s.name, terminalPrefix))},
	}
	if settings.slice != "" {
		properties = append(properties, property{"Slice", dbus.MakeVariant(settings.slice)})
	}
	if settings.outlives != "" {
		properties = append(properties, property{"Before", dbus.MakeVariant([]string{settings.outlives})})
	}
	// By default, one process that the kernel kills for its memory stops the whole scope. Older managers lack the setting.
	err := m.startUnit(s.name, append(properties, property{"OOMPolicy", dbus.MakeVariant("continue")}))
	if refusal, ok := errors.AsType[dbus.Error](err); ok && refusal.Name == "org.freedesktop.DBus.Error.PropertyReadOnly" {
		return m.startUnit(s.name, properties)
	}
	return err
}

func (m *manager) startUnit(name string, properties []property) error {
	type otherUnit struct {
		Name       string
		Properties []property
	}
	return m.call(systemdName+".Manager.StartTransientUnit", name, "fail", properties, []otherUnit{})
}

// attach moves a process into a scope that is there.
func (m *manager) attach(name string, pid int) error {
	return m.call(systemdName+".Manager.AttachProcessesToUnit", name, "", asIDs(pid))
}

func asIDs(pids ...int) (ids []uint32) {
	for _, pid := range pids {
		ids = append(ids, uint32(pid))
	}
	return ids
}
