// Package soon gathers a burst of requests into one later run of a function.
// It has a timer only while a run is due, so it never wakes an idle process.
package soon

import (
	"sync/atomic"
	"time"
)

// Task is safe for concurrent use. However slow a run is, only one other waits behind it.
type Task struct {
	run   func()
	isDue atomic.Bool
	// running holds a value during a run.
	running chan struct{}
}

// New returns a task that calls run on a goroutine of its own.
func New(run func()) *Task { return &Task{run: run, running: make(chan struct{}, 1)} }

// UntilBeat is the time to the next whole second. Chores that come once a second wait for that, so
// that all of them share one waking of the process, which costs more than most chores do.
func UntilBeat(now time.Time) time.Duration { return time.Second - time.Duration(now.Nanosecond()) }

// RunIn asks for a run after delay. It does nothing if a run is already due.
func (t *Task) RunIn(delay time.Duration) {
	if !t.isDue.CompareAndSwap(false, true) {
		return
	}
	time.AfterFunc(delay, func() {
		t.running <- struct{}{}
		defer func() { <-t.running }()
		t.isDue.Store(false) // first, so that a request during the run gets another
		t.run()
	})
}
