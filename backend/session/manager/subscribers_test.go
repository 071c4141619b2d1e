package manager

import (
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
	"heed/backend/sys/queue"
)

// tell queues a change, named by its title, of one made-up terminal.
func tell(m *Manager, title string) {
	m.subscribers.changed(Change{Entry: &Entry{ID: "one"}, Terminal: api.Terminal{Title: title}})
}

func TestASlowSubscriberDelaysNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New(Options{})
		defer m.Stop()
		release := make(chan struct{})
		var slow, quick, want []string
		m.Subscribe(Subscriber{Changed: func(change Change) {
			<-release
			slow = append(slow, change.Terminal.Title)
		}})
		m.Subscribe(Subscriber{Changed: func(change Change) { quick = append(quick, change.Terminal.Title) }})
		for i := range 2 * queue.Backlog {
			want = append(want, strconv.Itoa(i))
			tell(m, want[i])
			synctest.Wait()
		}
		if !slices.Equal(quick, want) {
			t.Errorf("the quick subscriber heard %d of %d changes", len(quick), len(want))
		}
		close(release)
		synctest.Wait()
		if len(slow) >= len(want) || slow[len(slow)-1] != want[len(want)-1] {
			t.Errorf("the slow subscriber should get merged changes that end with the latest, and got %v", slow)
		}
	})
}

func TestAPanicCostsASubscriberOneCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard, problems []string
		m := New(Options{Report: func(problem string, _ error) { problems = append(problems, problem) }})
		defer m.Stop()
		m.Subscribe(Subscriber{
			Output:        func(*Entry) { panic("a bug") },
			LayoutChanged: func() { panic("a bug") },
			Changed: func(change Change) {
				if change.Terminal.Title == "bad" {
					panic("a bug")
				}
				heard = append(heard, change.Terminal.Title)
			},
		})
		m.subscribers.output(&Entry{})
		m.SetAppearance(api.Appearance{})
		tell(m, "bad")
		tell(m, "good")
		synctest.Wait()
		if !slices.Equal(heard, []string{"good"}) || !slices.Equal(problems, []string{"panic-a-feature"}) {
			t.Errorf("it heard %v, and raised %v", heard, problems)
		}
	})
}

func TestStopWaitsForTheCallUnderWayAndStartsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New(Options{})
		finished := 0
		m.Subscribe(Subscriber{Changed: func(Change) {
			time.Sleep(stopTimeout / 4)
			finished++
		}})
		tell(m, "first")
		tell(m, "second")
		synctest.Wait()
		m.Stop()
		if finished != 1 {
			t.Errorf("%d calls had finished", finished)
		}
	})
}

func TestASubscriberThatHangsDoesNotHoldUpStop(t *testing.T) {
	synctest.Test(t, func(*testing.T) {
		m := New(Options{})
		release := make(chan struct{})
		defer close(release)
		m.Subscribe(Subscriber{Changed: func(Change) { <-release }})
		tell(m, "first")
		synctest.Wait()
		m.Stop()
	})
}
