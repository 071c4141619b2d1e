package daemon

import (
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"heed/backend/daemon/manager"
)

const (
	// releaseDelay makes a release, which takes a few milliseconds, rare beside the output that called for it.
	releaseDelay = 5 * time.Second
	// worthReleasing is about the least heap that Go keeps anyway.
	worthReleasing = 4 << 20
)

// releaser hands unused memory back to the system after output. Left alone, Go keeps
// as much again as the journals hold, and wakes an idle daemon to release the rest slowly.
type releaser struct {
	pending atomic.Bool
	// allocated is the heap's running total at the last release.
	allocated atomic.Uint64
}

func (d *Daemon) startReleasingMemory() {
	var r releaser
	d.terminals.Subscribe(manager.Subscriber{Output: func(*manager.Entry) { r.soon() }})
}

func (r *releaser) soon() {
	if r.pending.CompareAndSwap(false, true) {
		time.AfterFunc(releaseDelay, r.release)
	}
}

func (r *releaser) release() {
	r.pending.Store(false)
	total := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	if metrics.Read(total); total[0].Value.Uint64()-r.allocated.Load() < worthReleasing {
		return
	}
	r.allocated.Store(total[0].Value.Uint64())
	debug.FreeOSMemory()
	r.soon() // saving that output may still be to come
}
