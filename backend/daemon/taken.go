package daemon

import (
	"context"
	"slices"
	"sync"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/memo"
)

const (
	takenMemo = "taken.1"
	// maxTakenCounts is far more than the views that are open at once, and keeps the memo at a few kilobytes.
	maxTakenCounts = 256
	// maxConnectionName has room for a UUID.
	maxConnectionName = 36
)

// takenCounts remembers how many input frames were taken from each of the latest connections of views that have ended.
// It lives in a memo, so a view learns from the next daemon which keys to send again, even if it was hung when this one left.
type takenCounts struct {
	memos *memo.Store
	mu    sync.Mutex
}

type takenCount struct {
	Connection string `json:"connection"`
	Frames     int    `json:"frames"`
}

func (t *takenCounts) all() (counts []takenCount) {
	t.memos.Recall(takenMemo, &counts)
	return counts
}

func (t *takenCounts) note(connection string, frames int) {
	if connection == "" || len(connection) > maxConnectionName {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	counts := t.all()
	counts = counts[max(0, len(counts)+1-maxTakenCounts):]
	t.memos.Keep(takenMemo, append(counts, takenCount{connection, frames}))
}

// of knows nothing of a connection that is still open, or that a crash ended.
func (t *takenCounts) of(connection string) (frames int, isKnown bool) {
	for _, count := range slices.Backward(t.all()) {
		if count.Connection == connection {
			return count.Frames, true
		}
	}
	return 0, false
}

// countingFrames counts the input frames that are read. A terminal takes every frame that it has read.
type countingFrames struct {
	client.Frames
	taken int
}

func (c *countingFrames) Read(ctx context.Context) ([]byte, error) {
	encoded, err := c.Frames.Read(ctx)
	if err == nil && len(encoded) > 0 && encoded[0] == api.FrameInput {
		c.taken++
	}
	return encoded, err
}
