package daemon

import (
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"heed/backend/session/manager"
	"heed/backend/sys/soon"
)

const (
	// releaseDelay makes a release rare beside the output that called for it.
	releaseDelay = 5 * time.Second
	// worthReleasing is about the least heap that Go keeps anyway.
	worthReleasing = 4 << 20
)

// releaser compresses the journals after output, and hands unused memory back to the system. Left
// alone, Go keeps as much again as the journals hold, and wakes an idle daemon to release the rest slowly.
type releaser struct {
	terminals *manager.Manager
	task      *soon.Task
	// allocated is the heap's running total at the last release.
	allocated atomic.Uint64
}

func releaseMemoryAfterOutput(terminals *manager.Manager) {
	r := releaser{terminals: terminals}
	r.task = soon.New(r.release)
	terminals.Subscribe(manager.Subscriber{Output: func(*manager.Entry) { r.task.RunIn(releaseDelay) }})
}

func (r *releaser) release() {
	if allocatedSoFar()-r.allocated.Load() < worthReleasing {
		return
	}
	for _, entry := range r.terminals.Entries() {
		entry.Terminal.Compact()
	}
	r.allocated.Store(allocatedSoFar())
	debug.FreeOSMemory()
	r.task.RunIn(releaseDelay) // saving that output may still be to come
}

func allocatedSoFar() uint64 {
	total := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(total)
	return total[0].Value.Uint64()
}
