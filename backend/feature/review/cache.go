package review

import (
	"slices"
	"sync"
	"time"

	"heed/backend/sys/git"
)

const (
	// maxOffered outlasts a reader who stays on one diff while the panel hears of a newer one every second.
	maxOffered = 2048
	// maxLoaded diffs have their patches in memory, until none has been used for loadedFor.
	maxLoaded = 4
	loadedFor = time.Minute
)

// offered is a diff whose id a client has been given.
type offered struct {
	span

	id     string
	usedAt time.Time
	// files is nil unless the diff is loaded.
	files []git.FileDiff
}

// diffCache holds the diffs that clients may ask about, the one used longest ago first.
type diffCache struct {
	mu     sync.Mutex
	list   []*offered
	unload *time.Timer
}

func (c *diffCache) add(found span) string {
	id := found.id()
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.touch(id); known != nil {
		known.span = found // whose HEAD may be newer
	} else {
		c.list = append(c.list[max(0, len(c.list)-maxOffered+1):], &offered{span: found, id: id, usedAt: time.Now()})
	}
	return id
}

func (c *diffCache) get(id string) (offered, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.touch(id); known != nil {
		return *known, true
	}
	return offered{}, false
}

func (c *diffCache) touch(id string) *offered {
	index := slices.IndexFunc(c.list, func(o *offered) bool { return o.id == id })
	if index < 0 {
		return nil
	}
	known := c.list[index]
	known.usedAt = time.Now()
	c.list = append(slices.Delete(c.list, index, index+1), known)
	if c.unload != nil {
		c.unload.Reset(loadedFor)
	}
	return known
}

func (c *diffCache) load(id string, files []git.FileDiff) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unload == nil {
		c.unload = time.AfterFunc(loadedFor, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.unloadBeyond(0)
		})
	}
	if known := c.touch(id); known != nil {
		known.files = files
	}
	c.unloadBeyond(maxLoaded)
}

func (c *diffCache) unloadBeyond(count int) {
	for _, known := range slices.Backward(c.list) {
		if known.files != nil {
			if count--; count < 0 {
				known.files = nil
			}
		}
	}
}

// forgetUnusedSince drops those diffs.
func (c *diffCache) forgetUnusedSince(moment time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = slices.DeleteFunc(c.list, func(o *offered) bool { return o.usedAt.Before(moment) })
}

func (c *diffCache) trees() (trees []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, known := range c.list {
		trees = append(trees, known.from, known.to.Tree)
	}
	return trees
}
