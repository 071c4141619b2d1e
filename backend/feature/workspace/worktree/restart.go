package worktree

import (
	"context"
	"slices"
	"sync"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/sys/lookup"
)

// requests are those under way that may change a worktree.
type requests struct {
	mu       sync.Mutex
	underWay []*request
	isClosed bool
}

type request struct {
	folder string
	done   chan struct{}
}

func (r *requests) begin(folder string) (end func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isClosed {
		return nil, apierr.ErrRestarting
	}
	own := &request{folder: folder, done: make(chan struct{})}
	r.underWay = append(r.underWay, own)
	return func() {
		r.forget(own)
		close(own.done)
	}, nil
}

func (r *requests) forget(over *request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.underWay = slices.DeleteFunc(r.underWay, func(other *request) bool { return other == over })
}

// oldestOrClose returns a request that is under way. If there is none, it refuses all that come later.
func (r *requests) oldestOrClose() *request {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.underWay) > 0 {
		return r.underWay[0]
	}
	r.isClosed = true
	return nil
}

// PrepareRestart waits until no worktree is being made, merged or removed, since git's hooks and the new terminal need
// this daemon. Unless it returns an error, the restart must follow: from then on such requests are refused.
// A change whose folder hangs is not waited for. The next daemon recovers it, as after a crash.
func (s *Service) PrepareRestart(ctx context.Context) error {
	for {
		oldest := s.requests.oldestOrClose()
		if oldest == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-oldest.done:
		case <-time.After(lookup.Patience):
			if lookup.Hangs(oldest.folder) {
				s.requests.forget(oldest)
			}
		}
	}
}
