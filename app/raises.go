package app

import (
	"slices"
	"sync"
	"time"
)

// pageRaises pairs the page's raises of the window with the requests for one. The page hears of a request
// on a stream of its own, so its raise may come before this side has heard anything.
type pageRaises struct {
	mu        sync.Mutex
	unclaimed []time.Time
}

func (p *pageRaises) note(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unclaimed = append(p.unclaimed, now)
}

// claim reports whether the page has answered a request that was heard of at asked. Each raise answers one request.
func (p *pageRaises) claim(asked time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unclaimed = slices.DeleteFunc(p.unclaimed, func(at time.Time) bool { return asked.Sub(at) > pagePatience })
	if len(p.unclaimed) == 0 {
		return false
	}
	p.unclaimed = p.unclaimed[1:]
	return true
}
