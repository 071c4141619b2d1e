package monitor

import (
	"runtime"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/terminal"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// watch monitors a real terminal that runs a script.
func watch(tb testing.TB, script string, onChange func(Change)) *Monitor {
	m := NewHub().Watch("test", onChange)
	term, err := terminal.Start(terminal.Options{
		Argv: []string{"/bin/sh", "-c", script}, Dir: "/", Size: terminal.Size{Cols: 80, Rows: 24}, Observer: m,
	})
	testkit.Must(tb, err)
	m.Bind(term, false)
	tb.Cleanup(func() {
		m.Close()
		term.Close()
	})
	return m
}

func flicker() []vt.Event {
	return []vt.Event{{Kind: vt.Status, Text: "state=working"}, {Kind: vt.Status, Text: "state=done"}}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAFloodOfStateChangesIsMergedAndSwellsNothing(t *testing.T) {
	const turns, allowedGrowth = 50_000, 4 << 20
	began, heap := time.Now(), liveHeap()
	changes := make(chan Change, 1)
	count, last := 0, Status{}
	m := watch(t, "read line", func(change Change) {
		if count++; count > 1 && change.Previous.Activity != last.Activity {
			t.Errorf("change %d does not follow the one before", count)
		}
		if last = change.Status; last.Turn == turns && last.State == api.StateIdle {
			changes <- change
		}
	})
	for range turns {
		m.Output(1, flicker())
	}

	if final := <-changes; final.Announce != api.AttentionFinished {
		t.Errorf("the last change is %+v", final)
	}
	if limit := 2*changeBurst + int(time.Since(began)/changeCost); count > limit {
		t.Errorf("%d changes, over the limit of %d", count, limit)
	}
	if growth, kept := liveHeap()-heap, len(m.Signals()); growth > allowedGrowth || kept != signalLogLength {
		t.Errorf("the heap grew by %d bytes, and %d signals are kept", growth, kept)
	}
}

func TestAnIdleTerminalHasNoTimer(t *testing.T) {
	m := watch(t, `printf '\033]7501;state=blocked\007'; read line`, func(Change) {})
	testkit.Eventually(t, "the last timer has fired", func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.Status().State == api.StateBlocked && m.timerAt.IsZero()
	})
}

func TestOnChangeMayCallBack(t *testing.T) {
	monitors := make(chan *Monitor, 1)
	m := watch(t, "read line", func(change Change) {
		if change.Announce != "" {
			(<-monitors).SetFocused(true)
		}
	})
	monitors <- m
	m.Output(1, flicker())
	testkit.Eventually(t, "focus has cleared the finish", func() bool {
		status := m.Status()
		return status.Outcome == api.OutcomeFinished && status.Attention == api.AttentionNone
	})
}

func BenchmarkOutput(b *testing.B) {
	for name, events := range map[string][]vt.Event{"text": nil, "two reports": flicker()} {
		b.Run(name, func(b *testing.B) {
			m := watch(b, "read line", func(Change) {})
			for b.Loop() {
				m.Output(1, events)
			}
		})
	}
}
