// Package memory compresses the terminals' journals after output, and hands unused memory back to the system. Left
// alone, Go keeps as much again as the journals hold, and wakes an idle daemon to release the rest slowly.
// It knows only that terminals have printed, not what.
package memory

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/session/manager"
	"heed/backend/sys/soon"
)

const (
	// checkDelay makes the work rare beside the output that called for it.
	checkDelay = 5 * time.Second
	// busyInterval spaces the forced collections while output goes on, since what they free is soon needed again.
	busyInterval = time.Minute
	// worthReleasing is about the least heap that Go keeps anyway.
	worthReleasing = 4 << 20
	// headroom is how far a large heap grows between collections, or by leastGrowth per cent if that is more.
	// Most of it is journals, which cost a collection next to nothing.
	headroom    = 12 << 20
	leastGrowth = 20
	// usualGrowth is Go's own.
	usualGrowth = 100
)

// heap is what a releaser works on.
type heap struct {
	// allocated is the running total of all allocations.
	allocated func() uint64
	compress  func()
	// collect forces a garbage collection, and returns what it frees to the system.
	collect func()
}

type releaser struct {
	heap heap
	task *soon.Task
	// hasPrinted tells of output since the last check.
	hasPrinted atomic.Bool

	mu                  sync.Mutex
	allocatedAtCompress uint64
	isCollectionDue     bool
	collectedAt         time.Time
}

// ReleaseAfterOutput subscribes to the terminals. It has no timer while they are quiet.
func ReleaseAfterOutput(terminals *manager.Manager) {
	compress := func() {
		for _, entry := range terminals.Entries() {
			entry.Terminal.Compact()
		}
	}
	r := newReleaser(heap{allocated: func() uint64 { return metric("/gc/heap/allocs:bytes") }, compress: compress, collect: collect})
	terminals.Subscribe(manager.Subscriber{Output: func(*manager.Entry) { r.printed() }})
}

func newReleaser(h heap) *releaser {
	r := &releaser{heap: h}
	r.task = soon.New(r.check)
	return r
}

func (r *releaser) printed() {
	r.hasPrinted.Store(true)
	r.task.RunIn(checkDelay)
}

func (r *releaser) check() {
	r.mu.Lock()
	defer r.mu.Unlock()
	isQuiet := !r.hasPrinted.Swap(false)
	if r.heap.allocated()-r.allocatedAtCompress >= worthReleasing {
		r.heap.compress()
		r.allocatedAtCompress = r.heap.allocated()
		r.isCollectionDue = true
	}
	if !r.isCollectionDue {
		return
	}
	if isQuiet || time.Since(r.collectedAt) >= busyInterval {
		r.heap.collect()
		r.collectedAt = time.Now()
		r.isCollectionDue = false
	}
	r.task.RunIn(checkDelay) // the output may stop, or saving it may still be to come
}

func collect() {
	debug.FreeOSMemory()
	debug.SetGCPercent(growthOf(metric("/gc/heap/live:bytes")))
}

// growthOf is in per cent.
func growthOf(liveBytes uint64) int {
	return int(min(max(100*headroom/max(liveBytes, 1), leastGrowth), usualGrowth))
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
