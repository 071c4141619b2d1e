package persist

import (
	"sync/atomic"
	"time"
)

// delayed runs a function once, some time after it was first asked for.
type delayed struct {
	run     func()
	pending atomic.Bool
}

func (d *delayed) after(delay time.Duration) {
	if d.pending.CompareAndSwap(false, true) {
		time.AfterFunc(delay, func() {
			d.pending.Store(false)
			d.run()
		})
	}
}
