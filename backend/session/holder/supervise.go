package holder

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"heed/backend/session/holder/wire"
)

// The pause before another start doubles with each daemon in a row that ends within shortLife.
const (
	shortLife  = 2 * time.Second
	firstPause = 4 * time.Millisecond
	// maxCrashPause still has the daemon back within a second. maxFailurePause is for one that does not start at all.
	maxCrashPause   = 250 * time.Millisecond
	maxFailurePause = 5 * time.Second
	// maxStrikes is how many early ends in a row count as a build that cannot start.
	maxStrikes = 5
)

// supervise runs one daemon after another, until one is told to stop or there is nothing left to hold.
func (h *holder) supervise(ctx context.Context) error {
	next := wire.Message{Path: h.Program, Cause: wire.FirstStart}
	var lastGood *os.File
	var pause time.Duration
	strikes := 0
	for ctx.Err() == nil {
		// The build is opened first, since an update may put another at its path.
		build, _ := os.Open(next.Path)
		end := h.runDaemon(ctx, next)
		hasFallback := lastGood != nil && pathOf(lastGood) != next.Path
		if (hasFallback && end.provesBuild()) || (lastGood == nil && end.wasReady) {
			lastGood, build, hasFallback = build, lastGood, false
		}
		build.Close()
		strikes, pause = strikes+end.strikes(), max(2*pause, firstPause)
		if end.provesBuild() {
			strikes, pause = 0, 0
		}

		switch {
		case end.wasStopped || ctx.Err() != nil:
			return nil
		case end.successor != "" && end.hasExitedCleanly:
			next = wire.Message{Path: end.successor, Cause: wire.Restarted}
		case strikes < maxStrikes || (end.wasReady && !hasFallback):
			next = wire.Message{Path: cmp.Or(end.successor, next.Path), Cause: wire.Crashed, Text: end.reason}
			pause = min(pause, maxCrashPause)
			time.Sleep(pause)
		case hasFallback:
			next, strikes = wire.Message{Path: pathOf(lastGood), Cause: wire.FellBack, Text: end.reason}, 0
		case lastGood == nil || h.holdsNothing():
			return errors.New(end.reason)
		default:
			pause = min(pause, maxFailurePause)
			asked := h.standIn(ctx, end.reason, pause)
			if asked.wasStopped {
				return nil
			}
			if asked.successor != "" {
				next, strikes = wire.Message{Path: asked.successor, Cause: wire.Restarted}, 0
			}
		}
	}
	return nil
}

// provesBuild reports whether a daemon has served for long enough to be worth going back to.
func (end ending) provesBuild() bool {
	return end.wasReady && (end.age >= shortLife || end.successor != "")
}

// strikes weighs an early end. A kill may be anyone's doing, so it counts only before the daemon serves.
func (end ending) strikes() int {
	switch {
	case end.wasReady && end.wasKilled:
		return 0
	case end.wasReady || end.wasKilled:
		return 1
	}
	return maxStrikes
}

func (h *holder) holdsNothing() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.programs) == 0
}
