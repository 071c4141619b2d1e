package testkit

import "runtime"

// LiveHeap is the bytes that this process still has in use.
func LiveHeap() int {
	runtime.GC()
	runtime.GC() // a pool lasts for two
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
