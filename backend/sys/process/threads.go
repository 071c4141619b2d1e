package process

import (
	"runtime"
	"sync"
)

// ReserveThreads makes threads now, which Go then keeps for later. A Go program dies
// if it needs a thread and cannot have one, as when a build has reached the user's process limit.
func ReserveThreads(count int) {
	var started, done sync.WaitGroup
	started.Add(count)
	for range count {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started.Done()
			started.Wait()
		})
	}
	done.Wait()
}
