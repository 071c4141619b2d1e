package scripted

import (
	"sync"
	"sync/atomic"
)

// Gate holds a reply until the test opens it, so that a test knows the agent
// to be mid-turn for as long as it likes. The zero value is not usable.
type Gate struct {
	waiting atomic.Int32
	opened  chan struct{}
	once    sync.Once
}

// NewGate returns a shut gate.
func NewGate() *Gate { return &Gate{opened: make(chan struct{})} }

// Holding reports whether a client is waiting at the gate now.
func (g *Gate) Holding() bool { return g.waiting.Load() > 0 }

// Open lets the held replies go on, and later ones pass.
func (g *Gate) Open() { g.once.Do(func() { close(g.opened) }) }

// hold reports whether the gate opened before the client left or the server closed.
func (g *Gate) hold(left, closed <-chan struct{}) bool {
	if g == nil {
		return true
	}
	g.waiting.Add(1)
	defer g.waiting.Add(-1)
	select {
	case <-g.opened:
		return true
	case <-left:
	case <-closed:
	}
	return false
}
