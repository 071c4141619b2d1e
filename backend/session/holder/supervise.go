package holder

import (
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
)

// supervise runs one daemon after another, until one is told to stop or there is nothing left to hold.
func (h *holder) supervise(ctx context.Context) error {
	next := wire.Message{Path: h.Program, Cause: wire.FirstStart}
	var lastGood *os.File
	var pause time.Duration
	hasServed := false
	for ctx.Err() == nil {
		// The build is opened first, since an update may put another at its path.
		build, _ := os.Open(next.Path)
		startedAt := time.Now()
		end := h.runDaemon(ctx, next)
		if end.wasReady {
			hasServed = true
			lastGood, build = build, lastGood
		}
		build.Close()
		if pause = max(2*pause, firstPause); end.wasReady && time.Since(startedAt) >= shortLife {
			pause = 0
		}

		switch {
		case end.wasStopped || ctx.Err() != nil:
			return nil
		case end.successor != "":
			next, pause = wire.Message{Path: end.successor, Cause: wire.Restarted}, 0
		case end.wasReady || end.wasKilled:
			next = wire.Message{Path: next.Path, Cause: wire.Crashed, Text: end.reason}
			pause = min(pause, maxCrashPause)
			time.Sleep(pause)
		case lastGood != nil && pathOf(lastGood) != next.Path:
			next = wire.Message{Path: pathOf(lastGood), Cause: wire.FellBack, Text: end.reason}
		case !hasServed || h.holdsNothing():
			return errors.New(end.reason)
		default:
			pause = min(pause, maxFailurePause)
			asked := h.standIn(ctx, end.reason, pause)
			if asked.wasStopped {
				return nil
			}
			if asked.successor != "" {
				next = wire.Message{Path: asked.successor, Cause: wire.Restarted}
			}
		}
	}
	return nil
}

func (h *holder) holdsNothing() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.programs) == 0
}
