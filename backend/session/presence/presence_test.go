package presence

import (
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

func ignore(string, bool) {}

func TestFocusLapsesWhenTheUserIsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var visible bool
		p := New(Listeners{Visible: func(_ string, now bool) { visible = now }, Focused: ignore, Editing: ignore})
		client := p.Join()
		defer client.Leave()
		expectAfter := func(wait time.Duration, focused bool) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if p.IsFocused("a") != focused || !visible {
				t.Errorf("focused = %v, visible = %v", p.IsFocused("a"), visible)
			}
		}
		client.Report(api.Presence{Focused: "a"})
		expectAfter(119*time.Second, true)
		client.Report(api.Presence{Focused: "a"})
		expectAfter(119*time.Second, true)
		expectAfter(time.Second, false)
		client.Report(api.Presence{Focused: "a"})
		expectAfter(0, true)
	})
}

func TestFocusLastsWhileAnyClientHoldsIt(t *testing.T) {
	var heard []bool
	p := New(Listeners{Visible: ignore, Focused: func(_ string, now bool) { heard = append(heard, now) }, Editing: ignore})
	first, second := p.Join(), p.Join()
	first.Report(api.Presence{Focused: "a"})
	second.Report(api.Presence{Focused: "a"})
	first.Leave()
	if len(heard) != 1 || !heard[0] {
		t.Fatalf("with one client left, the listener heard %v", heard)
	}
	if second.Leave(); len(heard) != 2 || heard[1] {
		t.Errorf("with none left, the listener heard %v", heard)
	}
}
