package daemon

import (
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

func TestFocusLapsesWhenTheUserIsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &presence{viewers: map[*viewer]struct{}{}}
		report, leave := p.join()
		defer leave()
		expectAfter := func(wait time.Duration, focused bool) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.focused["a"] != focused || !p.visible["a"] {
				t.Errorf("focused = %v, visible = %v", p.focused["a"], p.visible["a"])
			}
		}
		report(api.Presence{Focused: "a"})
		expectAfter(119*time.Second, true)
		report(api.Presence{Focused: "a"})
		expectAfter(119*time.Second, true)
		expectAfter(time.Second, false)
		report(api.Presence{Focused: "a"})
		expectAfter(0, true)
	})
}

func TestFocusLastsWhileAnyClientHoldsIt(t *testing.T) {
	var heard []bool
	p := &presence{viewers: map[*viewer]struct{}{}, focusChanged: []func(string, bool){func(_ string, now bool) { heard = append(heard, now) }}}
	reportFirst, leaveFirst := p.join()
	reportSecond, leaveSecond := p.join()
	reportFirst(api.Presence{Focused: "a"})
	reportSecond(api.Presence{Focused: "a"})
	leaveFirst()
	if len(heard) != 1 || !heard[0] {
		t.Fatalf("with one client left, the listener heard %v", heard)
	}
	if leaveSecond(); len(heard) != 2 || heard[1] {
		t.Errorf("with none left, the listener heard %v", heard)
	}
}
