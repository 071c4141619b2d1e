package hookcall

import (
	"io"
	"sync"
	"time"

	"heed/backend/api"
)

// readPayload returns what has arrived in time, so that a whole payload counts
// even if its pipe is never closed. One that is too large gives nil.
func readPayload(stdin io.Reader) []byte {
	var payload collector
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(&payload, stdin)
	}()
	select {
	case <-ended:
	case <-time.After(inputBudget):
	}
	payload.mu.Lock()
	defer payload.mu.Unlock()
	return payload.data
}

// collector goes on accepting input past the limit, so that the agent's write does not fail.
type collector struct {
	mu   sync.Mutex
	data []byte
	size int
}

func (c *collector) Write(chunk []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(chunk); c.size > api.MaxHookPayload {
		c.data = nil
		return len(chunk), nil
	}
	if c.size > cap(c.data) && len(c.data) > 0 {
		// One step to the limit: untouched memory is free, and growing by copies is not.
		c.data = append(make([]byte, 0, api.MaxHookPayload), c.data...)
	}
	c.data = append(c.data, chunk...)
	return len(chunk), nil
}
