package pace

import "time"

// Reads paces the pty's reader beside a program that writes as fast as the pty takes it.
type Reads struct {
	since       time.Time
	bytes       int
	atFullSpeed bool
}

// Rest is what the reader does before its next read.
type Rest struct {
	// Yield lets other goroutines run.
	Yield bool
	// Sleep lets the pty fill, which spares the program a wake-up for each line.
	Sleep bool
}

// Step comes after each read.
func (r *Reads) Step(bytes int, now time.Time) (rest Rest) {
	r.bytes += bytes
	if elapsed := now.Sub(r.since); elapsed >= fullSpeedSpan {
		*r = Reads{since: now, atFullSpeed: r.bytes >= fullSpeedBytes && elapsed < 2*fullSpeedSpan}
		rest.Yield = r.atFullSpeed
	}
	rest.Sleep = r.atFullSpeed && bytes < fullRead
	return rest
}
