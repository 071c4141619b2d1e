package monitor

import (
	"slices"
	"sync"
	"time"

	"heed/backend/status/tracker"
	"heed/backend/terminal/input"
)

// Input takes note of keys that are about to be written. It only queues them, so
// that they never wait for a screen to be parsed or for processes to be scanned.
// The next update takes them first, and so before any output that answers them.
func (m *Monitor) Input(keys input.Keys) {
	if isFirst := m.keys.add(keys); isFirst {
		m.hub.clock.AfterFunc(0, func() { m.update(func(time.Time) {}) })
	}
}

// takeKey counts a line for the job that had the terminal when it was sent, which
// may have started without a word. A job that is already known is not scanned
// again, since by now the line may have turned it into another program.
func (m *Monitor) takeKey(key queuedKey, now time.Time) {
	if key.Class == input.Submit {
		if key.group != m.group && m.followsJobs() {
			m.scan(key.group, now)
		}
		m.front.submitAt = now
	}
	if m.tmux != nil {
		m.tmux.takeKey(key.Keys, now)
	}
	m.memo.isStale = true
	m.scheduleProbe(now)
	m.applyUnnamed(tracker.Keys(key.Keys), now)
}

// keyQueue holds the keys that no update has taken yet.
type keyQueue struct {
	mu      sync.Mutex
	term    Terminal
	waiting []queuedKey
}

type queuedKey struct {
	input.Keys
	// group, for Enter, is the process group that had the terminal before the key was written.
	group int
}

func (q *keyQueue) bind(term Terminal) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.term = term
}

func (q *keyQueue) add(keys input.Keys) (isFirst bool) {
	key := queuedKey{Keys: keys}
	key.Bytes, key.Encoded = slices.Clone(keys.Bytes), nil
	q.mu.Lock()
	defer q.mu.Unlock()
	if key.Class == input.Submit && q.term != nil {
		key.group = q.term.ForegroundGroup()
	}
	q.waiting = append(q.waiting, key)
	return len(q.waiting) == 1
}

func (q *keyQueue) takeAll() []queuedKey {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.waiting
	q.waiting = nil
	return taken
}
