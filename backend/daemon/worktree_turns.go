package daemon

import (
	"context"
	"sync"
)

// turns lets one request at a time work on a repository's worktrees, so that no two pick
// the same folder or meet in git's locks. Other repositories do not wait.
type turns struct {
	mu           sync.Mutex
	byRepository map[string]*turn
}

// turn is the right to work on one repository's worktrees.
type turn struct {
	taken chan struct{}
	// attempt belongs to whoever has the turn.
	attempt attempt
}

// take waits for a repository's turn. A caller whose ctx has ended never gets it.
func (t *turns) take(ctx context.Context, repository string) (*turn, error) {
	wanted := t.of(repository)
	select {
	case <-ctx.Done():
	case wanted.taken <- struct{}{}:
		if ctx.Err() == nil {
			return wanted, nil
		}
		wanted.end()
	}
	return nil, context.Cause(ctx)
}

func (t *turns) of(repository string) *turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byRepository == nil {
		t.byRepository = map[string]*turn{}
	}
	if t.byRepository[repository] == nil {
		t.byRepository[repository] = &turn{taken: make(chan struct{}, 1)}
	}
	return t.byRepository[repository]
}

func (t *turn) end() { <-t.taken }
