package terminal

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// fullRead is about the most that Linux hands over at a time.
	fullRead = 4000
	// burstBytes within burstSpan is far more than any program's repaint.
	burstBytes = 64 << 10
	burstSpan  = 4 * time.Millisecond
)

// burst adapts the reader to a program that writes as fast as the pty takes it.
type burst struct {
	since    time.Time
	bytes    int
	underWay bool
}

// follow comes after each read.
func (b *burst) follow(bytes int) {
	b.bytes += bytes
	if now := time.Now(); now.Sub(b.since) >= burstSpan {
		b.underWay = b.bytes >= burstBytes && now.Sub(b.since) < 2*burstSpan
		b.since, b.bytes = now, 0
		if b.underWay {
			// This thread may be the one that Go had watching all other ptys and sockets. Yielding wakes another.
			runtime.Gosched()
		}
	}
	if b.underWay && bytes < fullRead {
		// The kernel's shortest sleep lets the pty fill, which spares the program a wake-up for each line.
		_, _ = unix.Select(0, nil, nil, nil, &unix.Timeval{Usec: 1})
	}
}
