// Package journal keeps a terminal's scanned output and resizes in order, within
// a bound, for any number of readers. It knows nothing of ptys or views,
// and has no lock: its owner serialises all calls, its readers' included.
package journal

import (
	"bytes"

	"heed/backend/terminal/vt"
)

const (
	// minMainBytes is the main screen's share with up to 10,000 lines of scrollback.
	minMainBytes = 4 << 20
	// bytesPerLine sizes the share for a larger scrollback: a wide line with a dozen colours.
	bytesPerLine = 400
	// alternateBytes is the alternate screen's share: about a minute of the busiest agent's repaints.
	alternateBytes = 2 << 20

	// A segment ends at the first line start past segmentBytes, or, where
	// there are no lines, between any two sequences past twice that.
	segmentBytes = 16 << 10
	// segmentOverhead is charged for each segment, so that resizes alone cannot swell the journal.
	segmentOverhead = 384
)

// MainBytes returns the main screen's share for a scrollback of so many lines.
func MainBytes(scrollback int) int { return max(minMainBytes, scrollback*bytesPerLine) }

// segment is the output from one restart point to the next, all at one size and on one screen.
type segment struct {
	output

	next  *segment
	start vt.State
	// gapFrom is the state before the segments dropped just ahead of this one, if any were.
	gapFrom *vt.State
	// offset and unskippableBefore are the journal's End and unskippable when the segment began.
	offset, unskippableBefore uint64
	lines                     int

	plain, alternate, dropped bool
	// movesMainCursor is set on the alternate screen's output if the main screen then took the cursor from there.
	movesMainCursor bool
}

func (s *segment) end() uint64 { return s.offset + uint64(s.len()) }

func (s *segment) full() bool {
	return len(s.data) >= 2*segmentBytes || (len(s.data) >= segmentBytes && s.data[len(s.data)-1] == '\n')
}

// plainLines counts the lines in the plain output that starts here, until it has enough.
func (s *segment) plainLines(enough int) (lines int) {
	for size := s.start.Size; s != nil && s.plain && s.start.Size == size && lines < enough; s = s.next {
		lines += s.lines
	}
	return lines
}

// linesToFill is how many plain lines leave nothing older in a terminal. The
// first screenful may land on old text, and the last is the screen itself.
func linesToFill(scrollback int, size vt.Size) int { return scrollback + 2*size.Rows }

// part accounts for one screen's segments, so that repaints on one never push out the other's.
type part struct{ bytes, limit int }

// Journal is one terminal's retained output.
type Journal struct {
	head, tail      *segment
	state           vt.State
	main, alternate part
	scrollback      int
	archive         archive
	// unskippable counts the bytes that no reader may skip.
	unskippable uint64
	// mainRevision counts the changes of size and the pieces for the main screen.
	mainRevision uint64
	// spare is a dropped segment's buffer, so that a flood allocates little.
	spare []byte
}

// New returns an empty journal.
func New(size vt.Size, scrollback int) *Journal {
	j := &Journal{state: vt.State{Size: size}, alternate: part{limit: alternateBytes}}
	j.head = &segment{start: j.state, plain: true}
	j.tail = j.head
	j.main.bytes = segmentOverhead
	j.SetScrollback(scrollback)
	return j
}

// SetScrollback changes how much the main screen may keep.
func (j *Journal) SetScrollback(lines int) { j.scrollback, j.main.limit = lines, MainBytes(lines) }

// End is the position after the last entry. Every entry moves it forward.
func (j *Journal) End() uint64 { return j.tail.end() }

// State is the state after the last entry.
func (j *Journal) State() vt.State { return j.state }

// Unskippable counts all output so far that no reader may skip.
func (j *Journal) Unskippable() uint64 { return j.unskippable }

// MainRevision grows with every entry but output on the alternate screen, which History leaves out.
func (j *Journal) MainRevision() uint64 { return j.mainRevision }

func (j *Journal) partOf(s *segment) *part {
	if s.alternate {
		return &j.alternate
	}
	return &j.main
}

// Append adds output.
func (j *Journal) Append(piece vt.Piece) {
	if j.tail.alternate && !piece.After.Alternate && !bytes.Contains(piece.Data, []byte(leaveAndRestore)) {
		j.noteCursorReturn()
	}
	if piece.Alternate != j.tail.alternate {
		j.startSegment(piece.Alternate)
	} else if j.tail.full() {
		j.startSegment(piece.Alternate)
		j.tail.data, j.spare = j.spare, nil
	}
	tail := j.tail
	tail.data = append(tail.data, piece.Data...)
	j.partOf(tail).bytes += len(piece.Data)
	if piece.Plain {
		tail.lines += bytes.Count(piece.Data, []byte{'\n'})
	} else {
		tail.plain = false
		j.unskippable += uint64(len(piece.Data))
	}
	if !piece.Alternate {
		j.mainRevision++
	}
	j.state = *piece.After
}

// leaveAndRestore is the usual way back to the main screen, which also brings back that screen's own cursor.
const leaveAndRestore = "\x1b[?1049l"

// noteCursorReturn marks the latest stay on the alternate screen.
func (j *Journal) noteCursorReturn() {
	first := j.head
	for s := j.head; s != nil; s = s.next {
		if !s.alternate {
			first = s.next
		}
	}
	for s := first; s != nil; s = s.next {
		s.movesMainCursor = true
	}
}

// Resize adds a change of size, given as the state that follows it.
func (j *Journal) Resize(after *vt.State) {
	j.state = *after
	j.mainRevision++
	j.startSegment(after.Alternate)
}

func (j *Journal) startSegment(alternate bool) {
	last := j.tail
	if cap(last.data) > 2*len(last.data) {
		last.data = bytes.Clone(last.data)
	}
	// The extra step gives an empty segment a position of its own.
	j.tail = &segment{start: j.state, offset: last.end() + 1, unskippableBefore: j.unskippable, alternate: alternate, plain: !alternate}
	last.next = j.tail
	j.partOf(j.tail).bytes += segmentOverhead
}

// Trim drops the oldest output of each screen that is over its share. Before
// each drop it passes mayDrop the position where that output ends; if that
// says no, it stops and returns false.
func (j *Journal) Trim(mayDrop func(end uint64) bool) bool {
	for {
		previous, victim := j.nextVictim()
		if victim == nil {
			return true
		}
		if !mayDrop(victim.end()) {
			return false
		}
		j.drop(previous, victim)
	}
}

// nextVictim takes the main screen's excess from the very front, together with any alternate screens inside it.
func (j *Journal) nextVictim() (previous, victim *segment) {
	switch {
	case j.main.bytes > j.main.limit:
		victim = j.head
	case j.alternate.bytes > j.alternate.limit:
		for victim = j.head; !victim.alternate; {
			previous, victim = victim, victim.next
		}
	}
	if victim == j.tail {
		return nil, nil
	}
	return previous, victim
}

func (j *Journal) drop(previous, victim *segment) {
	next := victim.next
	switch {
	case previous == nil:
		j.archive.absorb(victim, j.scrollback)
		j.head, next.gapFrom = next, nil
	case victim.gapFrom != nil:
		previous.next, next.gapFrom = next, victim.gapFrom
	default:
		start := victim.start
		previous.next, next.gapFrom = next, &start
	}
	j.partOf(victim).bytes -= victim.len() + segmentOverhead
	if victim.packedFrom == 0 && !victim.isBorrowed {
		j.spare = victim.data[:0]
	}
	*victim = segment{dropped: true}
}
