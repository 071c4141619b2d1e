package lookup

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// deadMount answers at once, but for folders under /dead, which hang until the test ends.
func deadMount(t *testing.T) (lookUp func(string) (string, bool), hung *atomic.Int32) {
	hung = new(atomic.Int32)
	answer := func(folder string) string {
		if strings.HasPrefix(folder, "/dead") {
			hung.Add(1)
			<-t.Context().Done()
		}
		return "about " + folder
	}
	return func(folder string) (string, bool) {
		found, err := Ask("about", folder, Patience, answer)
		return found, err == nil
	}, hung
}

func TestAFolderThatHangsIsWaitedForOnceAndDelaysNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lookUp, hung := deadMount(t)
		start := time.Now()
		for range 3 {
			if answer, ok := lookUp("/dead"); ok {
				t.Errorf("the dead folder answered %q", answer)
			}
			if answer, ok := lookUp("/live"); !ok || answer != "about /live" {
				t.Errorf("the live folder answered %q, %v", answer, ok)
			}
		}
		if waited := time.Since(start); waited != Patience || hung.Load() != 1 {
			t.Errorf("waited %v, and %d calls hang", waited, hung.Load())
		}
	})
}

func TestOnlySoManyCallsHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lookUp, hung := deadMount(t)
		for i := range 10 * maxQuestions {
			lookUp("/dead/" + strconv.Itoa(i))
		}
		if hung.Load() != maxQuestions {
			t.Errorf("%d calls hang", hung.Load())
		}
	})
}

func TestAPanicIsTheCallersAndKeepsNoTurn(t *testing.T) {
	for range 2 {
		func() {
			defer func() {
				if cause := recover(); cause != "a bug" {
					t.Errorf("recovered %v", cause)
				}
			}()
			_, _ = Ask("about", "/", LongPatience, func(string) int { panic("a bug") })
		}()
	}
}
