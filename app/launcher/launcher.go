// Package launcher puts a number on a program's icon in a Linux dock or task bar. It speaks the
// protocol that Unity began, which KDE Plasma, Ubuntu's dock, Dash to Dock and Plank also read.
package launcher

import (
	"sync"
	"sync/atomic"

	"github.com/godbus/dbus/v5"

	"heed/backend/sys/sessionbus"
)

const (
	entryInterface = "com.canonical.Unity.LauncherEntry"
	entryPath      = "/com/canonical/unity/launcherentry/1"
	// dock is the name that a dock takes when it starts. It then knows no count.
	dock = "com.canonical.Unity"
	// speaker is the name for which the windows queue. A dock drops a count when its sender
	// ends, so only the name's owner sends, and the next in the queue then takes over.
	speaker = "heed.Launcher"
)

// Entry is one program's icon. It is safe for concurrent use, and nothing waits for the bus.
type Entry struct {
	uri     string
	count   atomic.Int64
	changed chan struct{}
	start   sync.Once
}

// New returns an entry that connects at its first count above zero.
func New(desktopID string) *Entry {
	return &Entry{uri: "application://" + desktopID + ".desktop", changed: make(chan struct{}, 1)}
}

// SetCount shows a number, or none for 0.
func (e *Entry) SetCount(count int) {
	if e.count.Swap(int64(count)) == int64(count) {
		return
	}
	e.start.Do(func() { go e.publish() })
	select {
	case e.changed <- struct{}{}:
	default:
	}
}

// publish ends with the bus. A desktop without one has no dock to tell.
func (e *Entry) publish() {
	bus, signals, err := sessionbus.Connect()
	if err != nil {
		return
	}
	defer bus.Close()
	query := func() (string, map[string]any, *dbus.Error) { return e.uri, e.properties(), nil }
	if bus.ExportMethodTable(map[string]any{"Query": query}, entryPath, entryInterface) != nil || sessionbus.WatchOwner(bus, dock) != nil {
		return
	}
	if _, err := bus.RequestName(speaker, 0); err != nil {
		return
	}
	isSpeaker := false
	for {
		select {
		case <-e.changed:
		case signal, isOpen := <-signals:
			if !isOpen {
				return
			}
			isSpeaker = isSpeaker || signal.Name == "org.freedesktop.DBus.NameAcquired" && len(signal.Body) == 1 && signal.Body[0] == speaker
		}
		if isSpeaker {
			_ = bus.Emit(entryPath, entryInterface+".Update", e.uri, e.properties())
		}
	}
}

func (e *Entry) properties() map[string]any {
	count := e.count.Load()
	return map[string]any{"count": count, "count-visible": count > 0}
}
