package upload

import "time"

const (
	minPiece = 4 << 10
	maxPiece = 16 << 10
	// minWindow takes an eighth of a second at 1 Mbit/s.
	minWindow = 16 << 10
	maxWindow = 8 << 20
	// allowedQueue is how long pieces may wait in the carrier's buffers, where a key waits behind them.
	allowedQueue = 20 * time.Millisecond
	quickGrowth  = 0.25
)

// window says how many bytes may be on their way: enough to fill the link, and too few to fill its buffers.
// It grows while receipts come about as fast as they ever did, and shrinks when they come later.
type window struct {
	size    int
	fastest time.Duration
}

func newWindow() window { return window{size: minWindow, fastest: time.Hour} }

func (w *window) piece() int { return min(max(w.size/32, minPiece), maxPiece) }

// note takes the time from sending a piece to its receipt.
func (w *window) note(bytes int, took time.Duration) {
	w.fastest = min(w.fastest, took)
	// Over one round trip, these steps add up to the size at which pieces wait for just allowedQueue.
	spare := float64(w.fastest+allowedQueue-took) / float64(max(took, allowedQueue))
	if took < w.fastest+allowedQueue/4 { // nothing waits yet, and a far host would take long to get there
		spare = max(spare, quickGrowth)
	}
	w.size = min(max(w.size+int(spare*float64(bytes)), minWindow), maxWindow)
}
