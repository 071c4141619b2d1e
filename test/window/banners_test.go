//go:build window

package window

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/testkit"
)

const notificationService = "org.freedesktop.Notifications"

// dunst is the real notification service, with a record of what it was sent.
type dunst struct {
	*desktop
	*process

	mu   sync.Mutex
	sent []banner
}

type banner struct{ title, body string }

func (d *desktop) startDunst() *dunst {
	d.t.Helper()
	service := &dunst{desktop: d, process: d.start("dunst", "-config", absolute("testdata", "dunstrc"))}
	d.awaitService(notificationService)
	monitor := d.connectBus()
	rules := []string{"type=method_call,member=Notify,interface=" + notificationService}
	testkit.Must(d.t, monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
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

func (s *dunst) banners() []banner {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}

// awaitBanner returns the first banner whose title names the tab.
func (s *dunst) awaitBanner(tab string) banner {
	s.t.Helper()
	index := -1
	s.eventually("a banner names "+tab, func() bool {
		index = slices.IndexFunc(s.banners(), func(b banner) bool { return strings.Contains(b.title, tab) })
		return index >= 0
	})
	return s.banners()[index]
}

func (s *dunst) awaitShowing(count int) {
	s.t.Helper()
	s.eventually(fmt.Sprint(count, " banners are showing"), func() bool {
		return s.peek("dunstctl", "count", "displayed") == strconv.Itoa(count)
	})
}

func (s *dunst) click() {
	s.t.Helper()
	s.awaitShowing(1)
	s.run("dunstctl", "action", "0")
}

// agent is a terminal whose output the test writes, with no key pressed in it.
type agent struct {
	*desktop
	id     string
	output *os.File
}

func (d *desktop) openAgent(request api.NewTerminal) agent {
	d.t.Helper()
	pipe := filepath.Join(d.t.TempDir(), "output")
	testkit.Must(d.t, syscall.Mkfifo(pipe, 0o600))
	output, err := os.OpenFile(pipe, os.O_RDWR, 0)
	testkit.Must(d.t, err)
	d.t.Cleanup(func() { output.Close() })
	request.Command = []string{"cat", pipe}
	return agent{d, d.Open(request), output}
}

func (a agent) print(text string) {
	a.t.Helper()
	_, err := a.output.WriteString(text)
	testkit.Must(a.t, err)
}

// report speaks the program status protocol, as real agents do.
func (a agent) report(state, message string) {
	a.t.Helper()
	a.print("\x1b]7501;state=" + state + ":msg=" + base64.StdEncoding.EncodeToString([]byte(message)) + "\x1b\\")
}

func (a agent) finishTurn(message string) {
	a.t.Helper()
	turn := a.Terminal(a.id).Turn
	a.report("working", "")
	a.Await(a.id, "the turn begins", func(t api.Terminal) bool { return t.Turn > turn })
	a.report("done", message)
	a.Await(a.id, "the turn ends", func(t api.Terminal) bool { return t.State == api.StateIdle })
}

func (a agent) expectAttention(want api.Attention) {
	a.t.Helper()
	if got := a.Terminal(a.id).Attention; got != want {
		a.t.Errorf("the attention is %s, want %s", got, want)
	}
}

func (a agent) awaitSeen() {
	a.t.Helper()
	a.AwaitStatus(a.id, api.StateIdle, api.AttentionNone)
}

func TestBackgroundTurnCallsAndTheClickAnswers(t *testing.T) {
	d := newDesktop(t)
	// With no sound server in this session, the player is aplay.
	played, service := d.standIn("aplay", "wc -c"), d.startDunst()
	w := d.openWindow()
	w.enter("echo $((6 * 7))nd")
	w.AwaitText(w.first, "42nd")

	worker := d.openAgent(api.NewTerminal{Name: "coupon tests"})
	w.show(w.first)
	worker.finishTurn(`Wrapped <b>a</b> & "b"`)
	if body, want := service.awaitBanner("coupon tests").body, `Wrapped &lt;b&gt;a&lt;/b&gt; &amp; "b"`; !strings.Contains(body, want) {
		t.Errorf("the banner says %q, want %q", body, want)
	}
	d.eventually("a sound is played", func() bool { return readFile(played) != "" })
	w.awaitTitle("(1) Heed")
	w.awaitColour(finishedDot)
	worker.expectAttention(api.AttentionFinished)

	service.click()
	w.awaitKeyboard(worker.id)
	worker.awaitSeen()
	w.awaitTitle("Heed")
	w.enter("keys follow the click")
	w.AwaitText(worker.id, "keys follow the click")
	if count := len(service.banners()); count != 1 {
		t.Errorf("one turn gave %d banners", count)
	}
}

func TestOnlyTheWatchedPaneIsSilent(t *testing.T) {
	d := newDesktop(t)
	service := d.startDunst()
	w := d.openWindow()
	watched := d.openAgent(api.NewTerminal{Name: "watched"})
	neighbour := d.openAgent(api.NewTerminal{Name: "neighbour", Beside: watched.id, Split: api.DirectionRight})
	w.show(watched.id)

	watched.finishTurn("")
	neighbour.finishTurn("")
	service.awaitBanner("neighbour")
	watched.expectAttention(api.AttentionNone)
	if banners := service.banners(); len(banners) != 1 {
		t.Errorf("the banners are %q", banners)
	}

	other := d.openOther()
	w.awaitNoKeyboard(watched.id)
	watched.finishTurn("")
	service.awaitBanner("watched")
	service.awaitShowing(2)
	w.awaitTitle("(1) Heed")
	watched.expectAttention(api.AttentionFinished)
	if d.activeWindow() != other {
		t.Error("the window took the keyboard before any click")
	}

	d.run("xdotool", "windowactivate", w.id)
	watched.awaitSeen()
	service.awaitShowing(1)
	neighbour.expectAttention(api.AttentionFinished)
}

func TestClickLandsOnItsPaneAndClearsNoOther(t *testing.T) {
	d := newDesktop(t)
	service := d.startDunst()
	w := d.openWindow()
	wanted := d.openAgent(api.NewTerminal{Name: "wanted"})
	selected := d.openAgent(api.NewTerminal{Name: "selected"})
	w.show(selected.id)
	other := d.openOther()
	d.run("xdotool", "windowminimize", "--sync", w.id)
	w.awaitNoKeyboard(selected.id)

	selected.finishTurn("")
	service.awaitShowing(1)
	d.run("dunstctl", "close")
	service.awaitShowing(0)
	wanted.finishTurn("")
	testkit.Must(t, d.Client.ChangeTab(context.Background(), d.Terminal(wanted.id).TabID, api.TabChange{Index: new(0)}))
	service.awaitShowing(1)
	if d.activeWindow() != other {
		t.Fatal("dismissing a banner raised the window")
	}

	service.click()
	w.awaitActive()
	w.awaitKeyboard(wanted.id)
	wanted.awaitSeen()
	selected.expectAttention(api.AttentionFinished)
}

func TestBannerGoesWithItsTabOrItsWindow(t *testing.T) {
	d := newDesktop(t, withoutCloseHint())
	service := d.startDunst()
	w := d.openWindow()
	closed, kept := d.openAgent(api.NewTerminal{Name: "closed"}), d.openAgent(api.NewTerminal{Name: "kept"})
	w.show(w.first)
	closed.finishTurn("")
	kept.finishTurn("")
	service.awaitShowing(2)

	testkit.Must(t, d.Client.CloseTerminal(context.Background(), closed.id))
	service.awaitShowing(1)
	w.askToClose()
	w.awaitEnd()
	service.awaitShowing(0)

	d.openAgent(api.NewTerminal{Name: "windowless"}).finishTurn("")
	service.awaitBanner("windowless")
}

func TestMissingOrHungNotificationServiceBlocksNothing(t *testing.T) {
	w := openShell(t, withoutCloseHint())
	worker := w.openAgent(api.NewTerminal{Name: "worker"})
	staysUsable := func() {
		t.Helper()
		w.show(w.first)
		worker.finishTurn("")
		w.awaitTitle("(1) Heed")
		w.run("xdotool", "windowminimize", "--sync", w.id)
		w.show(worker.id)
		w.awaitTitle("Heed")
	}
	staysUsable()

	service := w.startDunst()
	w.show(w.first)
	worker.finishTurn("")
	service.awaitShowing(1)
	service.signal(syscall.SIGSTOP)
	staysUsable()
	w.askToClose()
	w.awaitEnd()
}
