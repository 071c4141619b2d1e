package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"heed/backend/api/client"
	"heed/backend/sys/store"
)

const (
	lockPatience = 10 * time.Second
	lockPoll     = 10 * time.Millisecond
)

// ErrAlreadyRunning means that another daemon holds these paths.
var ErrAlreadyRunning = errors.New("a Heed daemon is already running")

// takeLock waits while the lock is taken and no daemon answers. A child that a
// killed daemon had just forked keeps the lock until it has started its own program.
func takeLock(ctx context.Context, paths store.Paths) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(paths.Lock)
	for {
		if locked, err := lock.TryLock(); err != nil {
			return nil, fmt.Errorf("cannot lock %s: %w", paths.Lock, err)
		} else if locked {
			return lock, nil
		}
		if _, err := client.New(paths.Socket).Daemon(ctx); err == nil || ctx.Err() != nil {
			return nil, ErrAlreadyRunning
		}
		time.Sleep(lockPoll)
	}
}
