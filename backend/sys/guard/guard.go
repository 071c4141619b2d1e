// Package guard keeps a panic in one part of the daemon from ending the rest. It logs the
// panic and raises a problem. How the part starts afresh is for that part to say.
package guard

import (
	"fmt"
	"log"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"
)

// reportGap keeps a part that panics at every step from filling the log.
const reportGap = time.Minute

// Guard is safe for concurrent use.
type Guard struct {
	part   string
	report func(problem string, cause error)
	// reportedAt is in nanoseconds since 1970.
	reportedAt atomic.Int64
}

// New guards a part, named as in "a bug in the dashboard". Report may be called under any lock of that part's.
func New(part string, report func(problem string, cause error)) *Guard {
	return &Guard{part: part, report: report}
}

// Run calls f, and reports whether it returned. If not, the caller resets what f may have left half done.
func (g *Guard) Run(f func()) (returned bool) {
	defer func() {
		if cause := recover(); cause != nil {
			g.Tell(cause)
		}
	}()
	f()
	return true
}

// Tell takes what the caller has just recovered.
func (g *Guard) Tell(cause any) {
	now := time.Now()
	if now.Sub(time.Unix(0, g.reportedAt.Load())) < reportGap {
		return
	}
	g.reportedAt.Store(now.UnixNano())
	log.Printf("%s panicked: %v\n%s", g.part, cause, debug.Stack())
	g.report("panic-"+strings.ReplaceAll(g.part, " ", "-"),
		fmt.Errorf("a bug in %s made it start afresh. Your programs were not affected, and heed.log has the details", g.part))
}

// Func returns f under the guard, for a goroutine or a timer. F must release its locks with defer.
func (g *Guard) Func(f func()) func() {
	return func() { g.Run(f) }
}

// RunOrReset calls f, and then reset if f has panicked. A panic in reset is caught too.
func (g *Guard) RunOrReset(f, reset func()) {
	if !g.Run(f) {
		g.Run(reset)
	}
}
