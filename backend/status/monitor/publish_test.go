package monitor

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"heed/backend/api"
	"heed/backend/sys/process"
)

func TestAReportReturnsOnlyOnceItsChangeIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told atomic.Value
		var hasReturned atomic.Bool
		gate := make(chan struct{})
		hub := newHub(&fakeClock{}, &fakeProcesses{table: map[int]process.Info{}})
		m := hub.Watch("test", func(change Change) {
			<-gate
			told.Store(change.Status.State)
		})
		go m.SetAttention(api.AttentionFinished)
		synctest.Wait()

		go func() {
			m.Report(api.PlainBusy, 0)
			hasReturned.Store(true)
		}()
		synctest.Wait()
		if hasReturned.Load() {
			t.Error("the report returned while an earlier change held its own back")
		}
		close(gate)
		synctest.Wait()
		if !hasReturned.Load() || told.Load() != api.StateWorking {
			t.Errorf("the report has returned: %v, and the last state told is %v", hasReturned.Load(), told.Load())
		}
	})
}
