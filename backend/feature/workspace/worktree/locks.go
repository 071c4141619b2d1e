package worktree

import (
	"context"
	"sync"
)

// repositoryLocks lets one request at a time work on a repository's worktrees, so that no two
// pick the same folder or meet in git's own locks. Other repositories do not wait.
type repositoryLocks struct {
	mu           sync.Mutex
	byRepository map[string]*repositoryLock
}

type repositoryLock struct {
	held chan struct{}
	// attempt is the repository's latest removal that was refused. The lock protects it.
	attempt attempt
}

// acquire waits for a repository's lock. A caller whose ctx has ended never gets it.
func (l *repositoryLocks) acquire(ctx context.Context, repository string) (*repositoryLock, error) {
	lock := l.of(repository)
	select {
	case <-ctx.Done():
	case lock.held <- struct{}{}:
		if ctx.Err() == nil {
			return lock, nil
		}
		lock.release()
	}
	return nil, context.Cause(ctx)
}

func (l *repositoryLocks) of(repository string) *repositoryLock {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byRepository == nil {
		l.byRepository = map[string]*repositoryLock{}
	}
	if l.byRepository[repository] == nil {
		l.byRepository[repository] = &repositoryLock{held: make(chan struct{}, 1)}
	}
	return l.byRepository[repository]
}

func (l *repositoryLock) release() { <-l.held }
