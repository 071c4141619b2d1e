package review

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

const (
	// gitPatience ends a git that hangs. The first snapshot of a huge checkout on a cold disk can take minutes.
	gitPatience = 5 * time.Minute
	// maxRecent is enough for one of a checkout's latest snapshots to be older than a turn that has just begun.
	maxRecent = 6
)

var errAborted = errors.New("a bug in Heed ended the work; heed.log has the details")

// checkout takes the snapshots of one working tree, one at a time, for all terminals in it.
type checkout struct {
	place

	service    *Service
	repository *repository
	// busy holds a value while the snapshotter is in use. So a folder that hangs costs one thread.
	busy        chan struct{}
	snapshotter *git.Snapshotter
	// lastBegan is when the newest of recent was begun.
	lastBegan time.Time
	// isSuspect is set when the snapshotter's indexes may name an object that is lost.
	isSuspect atomic.Bool

	mu sync.Mutex
	// recent holds the latest snapshots, oldest first.
	recent []git.Snapshot
	// lastMarked spares git the same question at every poll.
	lastMarked marking
}

// marking is the tree that MarkIgnored gave for the trees start and end.
type marking struct{ start, end, tree string }

// locate finds the checkout that holds a folder. Its repository is held until release.
func (s *Service) locate(folder string) (c *checkout, release func(), err error) {
	type location struct {
		git.Checkout
		repository string
	}
	found, err := lookup.Ask("checkout", folder, lookup.LongPatience, func(folder string) (found location) {
		if checkout, exists := git.Locate(folder); exists {
			found = location{checkout, checkout.Repository()}
		}
		return found
	})
	switch {
	case err != nil:
		return nil, nil, apierr.Conflict("cannot read %s: %w", folder, err)
	case found.Root == "":
		return nil, nil, apierr.Conflict("%s is not in a git repository", folder)
	case found.Root == found.GitDir:
		return nil, nil, apierr.Conflict("%s is in a bare git repository, which has no files to compare", folder)
	}
	where := place{Root: found.Root, Repository: found.repository}
	r, store := s.repositoryOf(where), s.storeOf(where)
	release = r.hold()
	s.mu.Lock()
	defer s.mu.Unlock()
	if c = r.checkouts[found.Root]; c == nil || c.snapshotter.Checkout != found.Checkout {
		scratch := filepath.Join(r.indexesFolder(), digest(found.Root, found.GitDir))
		c = &checkout{
			place: where, service: s, repository: r, busy: make(chan struct{}, 1),
			snapshotter: &git.Snapshotter{Checkout: found.Checkout, Store: store, Scratch: scratch, Own: filepath.Dir(s.Folder)},
		}
		r.checkouts[found.Root] = c
	}
	return c, release, nil
}

// take returns a snapshot that was begun after the call. Callers that wait together share one.
func (c *checkout) take(ctx context.Context) (git.Snapshot, error) {
	asked := time.Now()
	return c.use(ctx, func(g *git.Git) (git.Snapshot, error) {
		if c.lastBegan.After(asked) {
			return c.latestBefore(time.Now()), nil
		}
		if c.isSuspect.Swap(false) {
			_ = c.snapshotter.Reset() // the snapshot meets the same failure
		}
		began := time.Now()
		snapshot, err := c.snapshotter.Take(g)
		if err == nil {
			c.lastBegan = began
			c.remember(snapshot)
		}
		c.service.tidySoon()
		return snapshot, err
	})
}

// takeSince is take for the end of a diff that starts at another snapshot.
func (c *checkout) takeSince(ctx context.Context, start git.Snapshot) (git.Snapshot, error) {
	end, err := c.take(ctx)
	if err != nil || start.Tree == "" || start.Tree == end.Tree {
		return end, err
	}
	c.mu.Lock()
	last := c.lastMarked
	c.mu.Unlock()
	if last.start == start.Tree && last.end == end.Tree {
		end.Tree = last.tree
		return end, nil
	}
	marked, err := c.use(ctx, func(g *git.Git) (git.Snapshot, error) { return c.snapshotter.MarkIgnored(g, end, start.Tree) })
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.lastMarked = marking{start: start.Tree, end: end.Tree, tree: marked.Tree}
	}
	return marked, err
}

// takeAsOf returns a snapshot of a moment that has passed. Known is an earlier one, or the zero value.
func (c *checkout) takeAsOf(ctx context.Context, moment time.Time, known git.Snapshot) (git.Snapshot, error) {
	earlier := c.latestBefore(moment)
	if known.TakenAt.After(earlier.TakenAt) && known.TakenAt.Before(moment) {
		earlier = known
	}
	late, err := c.take(ctx)
	if err != nil || late.Tree == earlier.Tree {
		return late, err
	}
	return c.use(ctx, func(g *git.Git) (git.Snapshot, error) { return c.snapshotter.Rewind(g, late, earlier, moment) })
}

// use gives work the snapshotter. The work goes on if ctx ends, so that a slow first snapshot is not begun over and over.
func (c *checkout) use(ctx context.Context, work func(*git.Git) (git.Snapshot, error)) (git.Snapshot, error) {
	select {
	case c.busy <- struct{}{}:
	case <-ctx.Done():
		return git.Snapshot{}, context.Cause(ctx)
	}
	release := c.repository.hold()
	return await(ctx, c.service, work, func() {
		release()
		<-c.busy
	})
}

// await runs work, and then after, on another goroutine, and gives up on it when ctx ends.
func await[T any](ctx context.Context, s *Service, work func(*git.Git) (T, error), after func()) (T, error) {
	var found, none T
	err := errAborted
	done := make(chan struct{})
	if !s.spawn(func() {
		defer close(done)
		defer after()
		limited, cancel := context.WithTimeout(s.life, gitPatience)
		defer cancel()
		found, err = work(s.Git.Until(limited))
	}) {
		after()
		return none, apierr.ErrRestarting
	}
	select {
	case <-done:
		if s.life.Err() != nil {
			return none, apierr.ErrRestarting
		}
		return found, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// ask is await with nothing to do afterwards.
func ask[T any](ctx context.Context, s *Service, work func(*git.Git) (T, error)) (T, error) {
	return await(ctx, s, work, func() {})
}

func (c *checkout) remember(snapshot git.Snapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = append(c.recent[max(0, len(c.recent)-maxRecent+1):], snapshot)
}

// latestBefore is the zero value if no snapshot was finished before the moment.
func (c *checkout) latestBefore(moment time.Time) git.Snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, snapshot := range slices.Backward(c.recent) {
		if !snapshot.TakenAt.After(moment) {
			return snapshot
		}
	}
	return git.Snapshot{}
}
