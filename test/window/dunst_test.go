//go:build window

package window

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"heed/backend/testkit"
	"heed/test/desktop"
)

const notificationService = "org.freedesktop.Notifications"

// dunst is the real notification service, with a record of what it was sent.
type dunst struct {
	*session
	*desktop.Process

	mu   sync.Mutex
	sent []banner
}

type banner struct{ title, body string }

func (s *session) startDunst() *dunst {
	s.t.Helper()
	service := &dunst{session: s, Process: s.Start("dunst", "-config", absolute("testdata", "dunstrc"))}
	s.awaitService(notificationService)
	monitor := s.connectBus()
	rules := []string{"type=method_call,member=Notify,interface=" + notificationService}
	testkit.Must(s.t, monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	calls := make(chan *dbus.Message, 100)
	monitor.Eavesdrop(calls)
	go func() {
		for call := range calls {
			if call.Type == dbus.TypeMethodCall {
				service.mu.Lock()
				service.sent = append(service.sent, banner{fmt.Sprint(call.Body[3]), fmt.Sprint(call.Body[4])})
				service.mu.Unlock()
			}
		}
	}()
	return service
}

func (d *dunst) banners() []banner {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.sent)
}

// awaitBanner returns the first banner whose title names the tab.
func (d *dunst) awaitBanner(tab string) banner {
	d.t.Helper()
	index := -1
	d.eventually("a banner names "+tab, func() bool {
		index = slices.IndexFunc(d.banners(), func(b banner) bool { return strings.Contains(b.title, tab) })
		return index >= 0
	})
	return d.banners()[index]
}

func (d *dunst) awaitShowing(count int) {
	d.t.Helper()
	d.eventually(fmt.Sprint(count, " banners are showing"), func() bool {
		return d.Peek("dunstctl", "count", "displayed") == strconv.Itoa(count)
	})
}

func (d *dunst) click() {
	d.t.Helper()
	d.awaitShowing(1)
	d.Output("dunstctl", "action", "0")
}
