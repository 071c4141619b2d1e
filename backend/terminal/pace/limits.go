// Package pace decides how fast output moves during a flood: output that comes far
// faster than any agent writes, as from `cat` of a large file. A flood of plain lines
// can be skipped, since they would only scroll away. A flood of repaints cannot.
//
// A Pacer decides for one view, and Reads for the pty's reader. Both are given the time
// and the journal's counts. The package does no I/O, has no lock, and sees no bytes.
package pace

import "time"

// Telling a flood from other output.
const (
	// floodRate, in bytes a second, is far above any agent's output, and below what xterm.js can parse.
	floodRate = 2_500_000
	// floodPeriod is the time over which a rate is measured, and so how often a paused view looks again.
	floodPeriod = 100 * time.Millisecond
	// quickLook is how often a visible view looks again, and so how late the prompt after Ctrl-C can be.
	quickLook = 4 * time.Millisecond
)

// Batching.
const (
	// batchInterval is how often a view is sent a flood of repaints.
	batchInterval = 66 * time.Millisecond
)

// Skimming.
const (
	// skimInterval is how often a view is shown a flood of plain lines.
	skimInterval = 200 * time.Millisecond
	// floodLull is the gap that ends a flood which no key has touched. A busy machine makes shorter ones.
	floodLull = 20 * time.Millisecond
	// keyEffect is how long a key may take to end a flood. Meanwhile a gap of quickLook counts as its end.
	keyEffect = 100 * time.Millisecond
	// smallOutput is more than a prompt or a spinner, and less than a flood's latest screen.
	smallOutput = 4 << 10
	// replayAfter lets a view paint a flood's last screen before the scrollback is sent.
	replayAfter = 50 * time.Millisecond
)

// Making the program wait.
const (
	// MaxBacklog is how far the screen, or a visible view, may trail output that it cannot skip: some 20 ms of work.
	MaxBacklog = 256 << 10
	// StallAfter is how long a view can make a program wait without acknowledging anything.
	StallAfter = 3 * time.Second
)

// Reading the pty.
const (
	// fullRead is about the most that Linux hands over at a time.
	fullRead = 4000
	// fullSpeedBytes within fullSpeedSpan is far more than any program's repaint.
	fullSpeedBytes = 64 << 10
	fullSpeedSpan  = 4 * time.Millisecond
)

// allowance is how much output a view takes at a time, in bytes.
type allowance struct {
	// frame is where a frame stops taking further chunks.
	frame int
	// window is how much may be unacknowledged.
	window int
	// backlog is how far a visible view may trail output that it cannot skip.
	backlog int
}

var (
	// usual keeps xterm.js busy, and is parsed within two refreshes of the display.
	usual = allowance{frame: 32 << 10, window: 256 << 10, backlog: MaxBacklog}
	// large is for replays and floods of repaints: xterm.js paints and waits only between frames.
	large = allowance{frame: 640 << 10, window: 1 << 20, backlog: 640 << 10}
	// distant is for a view at the end of a slow link. With the frame that fills it, the window is at most 250 kB:
	// what 10 Mbit/s carries in two round trips of 100 ms, so a key's echo waits behind it for one at most.
	distant = allowance{frame: 16 << 10, window: 192 << 10, backlog: 64 << 10}
)

// catchUp is how a view that takes the screen first gets what it lacks, in bytes.
type catchUp struct {
	// longest is the most output that it is sent in place of a picture.
	longest int
	// historyFrame is where a frame stops taking history, and historyWindow how much of the window that may have. The rest is for an echo.
	historyFrame, historyWindow int
}

var (
	// nearCatchUp's longest is parsed within one refresh of the display.
	nearCatchUp = catchUp{longest: 96 << 10, historyFrame: 96 << 10, historyWindow: 128 << 10}
	// distantCatchUp's longest takes half a second on a slow link.
	distantCatchUp = catchUp{longest: 1 << 20, historyFrame: distant.frame, historyWindow: 128 << 10}
)
