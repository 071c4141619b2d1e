package monitor

import (
	"sync"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// stallScreen has cause read the tab's screen, on a goroutine of its own, and keeps that reading from ending until the test does.
func (tab *tab) stallScreen(t *testing.T, cause func()) {
	reading := make(chan struct{})
	release := make(chan struct{})
	tab.terminal.parse = sync.OnceFunc(func() {
		close(reading)
		<-release
	})
	var stalled sync.WaitGroup
	stalled.Go(cause)
	t.Cleanup(func() {
		close(release)
		stalled.Wait()
	})
	mustReturn(t, "the screen is read", func() { <-reading })
}

// stallInTick stalls the screen while the monitor reads it for the tracker.
func (tab *tab) stallInTick(t *testing.T) {
	tab.launch("tool")
	tab.press("go\r")
	tab.print("thinking")
	tab.stallScreen(t, func() { tab.clock.advance(time.Second) })
}

func mustReturn(t *testing.T, what string, call func()) {
	t.Helper()
	returned := make(chan struct{})
	go func() {
		call()
		close(returned)
	}()
	select {
	case <-returned:
	case <-time.After(testkit.Patience):
		t.Fatalf("timed out waiting until %s", what)
	}
}

// animate changes the screen for long enough to be guessed as work, if a line was submitted.
func (tab *tab) animate() {
	for frame := range 30 {
		tab.clock.advance(100 * time.Millisecond)
		tab.print(string(rune('a'+frame)) + " goes by\r\n")
	}
}

func TestAKeyDoesNotWaitForTheScreen(t *testing.T) {
	tab := newSimulation().open("tab")
	tab.stallInTick(t)
	mustReturn(t, "the keys are taken", func() {
		tab.press("x")
		tab.press("\r")
		tab.Status()
	})
}

func TestEnterDoesNotWaitForAScanOfProcesses(t *testing.T) {
	tab := newSimulation().open("tab")
	tab.launch("tool")
	before := tab.processes.reads
	tab.press("\r")
	if tab.processes.reads != before {
		t.Error("the processes were scanned before the key could be written")
	}
}

func TestEnterCountsForAProgramThatStartedSilently(t *testing.T) {
	tab := newSimulation().open("tab")
	tab.launch("opencode")
	tab.press("go\r")
	tab.animate()
	if got := tab.Status(); got.State != api.StateWorking {
		t.Errorf("got %+v", got)
	}
}

func TestEnterDoesNotCountForTheProgramThatItStarts(t *testing.T) {
	for name, start := range map[string]func(*tab){
		"a job":   func(tab *tab) { tab.launch("opencode") },
		"an exec": func(tab *tab) { tab.processes.exec(tab.terminal.shell, "opencode") },
	} {
		tab := newSimulation().open("tab")
		tab.press("opencode\r")
		start(tab)
		tab.animate()
		if got := tab.Status(); got.Agent == nil || got.State == api.StateWorking {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAKeyIsTakenBeforeTheOutputThatAnswersIt(t *testing.T) {
	tab := newSimulation().open("tab")
	tab.launch("tool")
	tab.clock.advance(time.Minute)
	tab.press("x")
	tab.emit(vt.Bell, "") // a complaint about the key, and no call for attention
	tab.clock.advance(time.Minute)
	if got := tab.Status(); got.Attention != api.AttentionNone {
		t.Errorf("got %+v", got)
	}
}
