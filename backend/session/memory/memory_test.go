package memory

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestCollectionsAreRareWhileOutputGoesOnAndOneFollowsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allocated, allocatedAtCollection, checks, compressions, collections atomic.Uint64
		r := newReleaser(heap{
			allocated: func() uint64 {
				checks.Add(1)
				return allocated.Load()
			},
			compress: func() { compressions.Add(1) },
			collect: func() {
				collections.Add(1)
				allocatedAtCollection.Store(allocated.Load())
			},
		})
		const busy = 150 * time.Second
		for start := time.Now(); time.Since(start) < busy; time.Sleep(300 * time.Millisecond) {
			allocated.Add(worthReleasing)
			r.printed()
		}
		if collections.Load() > 3 || compressions.Load() < 25 {
			t.Errorf("%v of output brought %d collections and %d compressions", busy, collections.Load(), compressions.Load())
		}

		time.Sleep(3 * checkDelay)
		synctest.Wait()
		if allocatedAtCollection.Load() != allocated.Load() {
			t.Error("no collection followed the last output")
		}
		before := checks.Load()
		time.Sleep(time.Hour)
		if checks.Load() != before {
			t.Error("the releaser wakes an idle daemon")
		}
	})
}
