package journal

import (
	"fmt"
	"time"

	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

const (
	// archiveCells bounds the archive's text: 10,000 full lines of 120 columns.
	archiveCells = 1_200_000
	// The archive takes archiveRate bytes a second, 25 times the busiest agent,
	// after a first archiveCredit. What comes faster is a flood, not worth slowing.
	archiveRate   = 1 << 20
	archiveCredit = 2 << 20
)

// archive keeps the text, without colours, that output trimmed from the front
// left behind. Without it, a program that repaints on the main screen would
// push the whole history out within minutes while adding hardly a line.
type archive struct {
	// screen is nil while the retained output fills the scrollback by itself.
	screen *screen.Screen
	state  vt.State
	// busyUntil is when the bytes taken so far would be done at archiveRate.
	busyUntil time.Time
	takesAll  bool
}

// absorb takes the oldest segment just before it is dropped.
func (a *archive) absorb(s *segment, scrollback int) {
	if keep := linesToFill(scrollback, s.next.start.Size); s.next.plainLines(keep) >= keep {
		a.screen = nil
		return
	}
	size := s.start.Size
	if s.alternate || !a.afford(s.len()+size.Cols*size.Rows) { // a resize alone repaints every cell
		return
	}
	if a.screen == nil {
		a.screen, a.state = screen.New(size, min(scrollback, archiveCells/size.Cols)), vt.State{}
	}
	a.moveTo(s)
	a.screen.Write(s.bytes())
	if a.state = s.next.start; s.next.gapFrom != nil {
		a.state = *s.next.gapFrom
	}
}

func (a *archive) afford(bytes int) bool {
	if a.takesAll {
		return true
	}
	now := time.Now()
	if a.busyUntil.Before(now) {
		a.busyUntil = now
	}
	if a.busyUntil.Sub(now) > archiveCredit/archiveRate*time.Second {
		return false
	}
	a.busyUntil = a.busyUntil.Add(time.Duration(bytes) * time.Second / archiveRate)
	return true
}

func (a *archive) moveTo(s *segment) {
	a.screen.Resize(s.start.Size)
	a.screen.Write(s.start.Restore(a.state))
	a.state = s.start
}

// prologue returns the output that takes a new terminal to where the oldest retained segment starts.
func (a *archive) prologue(head *segment) []byte {
	restore := head.start.Restore(vt.State{})
	if a.screen == nil {
		return restore
	}
	a.moveTo(head)
	out := append(a.screen.Replay(), restore...)
	if !head.start.Alternate { // setting the margins sent the cursor home
		col, row := a.screen.Cursor()
		out = fmt.Appendf(out, "\x1b[%d;%dH", row+1, col+1)
	}
	return out
}
