package carrier

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"heed/backend/sys/text"
)

const (
	// maxNoise bounds what a carrier may print besides the link, on each of its streams.
	maxNoise = 4 << 20
	// keptLines has room for ssh's longest warning, and shownLines for any banner.
	keptLines  = 40
	shownLines = 200
	lineLength = 500
	// lastWordsPatience is the wait for a carrier's last lines, whose stream a program that it started may keep open.
	lastWordsPatience = 500 * time.Millisecond
)

// transcript keeps the last lines of a carrier's standard error, as plain text.
type transcript struct {
	ended chan struct{}

	mu    sync.Mutex
	lines []string
}

func record(stream io.Reader, show func(line string), tooMuch func()) *transcript {
	t := &transcript{ended: make(chan struct{})}
	go func() {
		defer close(t.ended)
		limited := &io.LimitedReader{R: stream, N: maxNoise}
		reader := bufio.NewReader(limited)
		for count := 0; ; count++ {
			raw, err := reader.ReadSlice('\n')
			if line := text.Line(string(raw), lineLength); line != "" {
				t.add(line)
				if count < shownLines {
					show(line)
				}
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				break
			}
		}
		if limited.N == 0 {
			tooMuch()
		}
	}()
	return t
}

func (t *transcript) add(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = append(t.lines[max(0, len(t.lines)+1-keptLines):], line)
}

// last is for a carrier that is ending.
func (t *transcript) last() []string {
	select {
	case <-t.ended:
	case <-time.After(lastWordsPatience):
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.lines)
}
