package feed

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
	"heed/backend/sys/queue"
)

// stalledClient has taken its snapshot, and reads on only as the test receives.
func stalledClient(t *testing.T, f *Feed) (events chan api.Event, ended chan error) {
	t.Helper()
	events, ended = make(chan api.Event), make(chan error, 1)
	go func() {
		ended <- f.Stream(t.Context(), api.DaemonInfo{}, false, func(ctx context.Context, event api.Event) error {
			select {
			case events <- event:
				return nil
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		})
	}()
	synctest.Wait()
	return events, ended
}

func TestAFloodIsMergedIntoAnUnbrokenChain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const changes = 100_000
		f := New()
		events, _ := stalledClient(t, f)
		for i := range changes {
			f.Publish(api.Event{Type: api.EventActivity, TerminalID: "a", Previous: &api.Activity{Detail: strconv.Itoa(i)}, Activity: &api.Activity{Detail: strconv.Itoa(i + 1)}})
		}
		if first := <-events; first.Type != api.EventSnapshot {
			t.Fatalf("the stream began with %s", first.Type)
		}
		for last, count := "0", 1; last != strconv.Itoa(changes); count++ {
			event := <-events
			if event.Previous.Detail != last || count > queue.Backlog {
				t.Fatalf("event %d starts at %s, and the one before it ended at %s", count, event.Previous.Detail, last)
			}
			last = event.Activity.Detail
		}
		time.Sleep(floodPause) // on the fake clock, so that the stream can end
	})
}

func TestTheLastOfBannerAndWithdrawalWinsInAFlood(t *testing.T) {
	banner := api.Event{Type: api.EventBanner, TerminalID: "a", Notification: &api.Notification{TerminalID: "a"}}
	withdrawal := api.Event{Type: api.EventWithdraw, TerminalID: "a"}
	for _, sent := range [][]api.Event{{banner, withdrawal, banner}, {withdrawal, banner, withdrawal}} {
		synctest.Test(t, func(t *testing.T) {
			f := New()
			events, _ := stalledClient(t, f)
			for i := range queue.Backlog {
				f.Publish(api.Event{Type: api.EventClosed, TerminalID: strconv.Itoa(i)})
			}
			f.Publish(sent...)
			f.Publish(api.Event{Type: api.EventSelect})
			var last api.EventType
			for event := <-events; event.Type != api.EventSelect; event = <-events {
				last = event.Type
			}
			if want := sent[len(sent)-1].Type; last != want {
				t.Errorf("the client was left with %s, not %s", last, want)
			}
			time.Sleep(floodPause) // on the fake clock, so that the stream can end
		})
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := New()
		_, ended := stalledClient(t, f)
		for i := range maxWaiting + 1 {
			f.Publish(api.Event{Type: api.EventClosed, TerminalID: strconv.Itoa(i)})
		}
		if err := <-ended; !errors.Is(err, ErrStalled) {
			t.Errorf("the stream ended with %v", err)
		}
	})
}

func TestAViewerGetsOneDotPromptlyBehindAnothersFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := New()
		var got []api.Terminal
		go func() {
			_ = f.StreamToViewer(t.Context(), api.DaemonInfo{}, func(_ context.Context, event api.Event) error {
				if event.Type == api.EventActivity {
					t.Error("a viewer was sent an activity event")
				} else if event.Terminal != nil {
					got = append(got, *event.Terminal)
				}
				return nil
			})
		}()
		synctest.Wait()
		for i := range 10_000 {
			f.Publish(api.Event{Type: api.EventTerminal, Terminal: &api.Terminal{ID: "flood", Turn: i}}, api.Event{Type: api.EventActivity, TerminalID: "flood"})
			time.Sleep(100 * time.Microsecond)
		}
		f.Publish(api.Event{Type: api.EventTerminal, Terminal: &api.Terminal{ID: "dot"}})
		time.Sleep(10 * time.Millisecond)
		synctest.Wait()
		if len(got) > 510 || got[len(got)-1].ID != "dot" || got[len(got)-2].Turn != 9999 {
			t.Errorf("a second's flood gave %d events, which end with %+v", len(got), got[len(got)-2:])
		}
	})
}
