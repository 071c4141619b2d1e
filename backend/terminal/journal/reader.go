package journal

import (
	"bytes"
	"math"

	"heed/backend/terminal/vt"
)

// Chunk is output, and the size that it assumes. It may be empty, to carry a size alone.
type Chunk struct {
	Size vt.Size
	Data []byte
}

// Reader follows a journal from its first restart point.
type Reader struct {
	journal *Journal
	segment *segment
	// read counts the segment's bytes that were returned, once entered is set.
	read    int
	entered bool
	// bridge is output that stands in for what was trimmed; jumped says that a jump is owed its own.
	bridge []byte
	jumped bool
	// mainOnly treats the alternate screen's output as trimmed, though with followsCursor not what moves the main screen's.
	mainOnly, followsCursor bool

	// mainGap and alternateGap are set while a screen may lack text that was trimmed.
	mainGap, alternateGap bool
}

// NewReader returns a reader at the oldest output.
func (j *Journal) NewReader() *Reader {
	r := &Reader{journal: j, segment: j.head}
	if j.head.offset > 0 {
		r.bridge = j.archive.prologue(j.head)
		r.mainGap, r.alternateGap = true, true
	}
	return r
}

// Lost reports whether the reader's place was trimmed. It is of no further use then.
func (r *Reader) Lost() bool { return r.segment.dropped }

// Position is where in the journal the reader stands.
func (r *Reader) Position() uint64 { return r.segment.offset + uint64(r.read) }

// Size is the size that the next chunk assumes.
func (r *Reader) Size() vt.Size {
	r.advance()
	return r.segment.start.Size
}

// Reached reports whether the reader has returned everything up to a position.
func (r *Reader) Reached(position uint64) bool {
	at := r.Position()
	return at > position || (at == position && r.entered)
}

// Backlog estimates the unread bytes that the reader cannot jump over.
func (r *Reader) Backlog() int {
	if r.Lost() || r.segment.next == nil {
		return 0
	}
	return int(r.journal.unskippable - r.segment.next.unskippableBefore)
}

// Mend reports whether the current screen may lack text because of a trim. It
// says so once, since the caller then has the program redraw.
func (r *Reader) Mend() bool {
	gap := r.currentGap()
	incomplete := *gap
	*gap = false
	return incomplete
}

func (r *Reader) currentGap() *bool {
	if r.journal.state.Alternate {
		return &r.alternateGap
	}
	return &r.mainGap
}

func (r *Reader) skips(s *segment) bool {
	isNeeded := r.followsCursor && s.movesMainCursor
	return r.mainOnly && s.alternate && !isNeeded
}

// advance steps off a segment that is read to its end.
func (r *Reader) advance() {
	done := r.segment
	if !r.entered || r.read < done.len() || done.next == nil {
		return
	}
	if done.plain && done.lines >= 2*done.start.Size.Rows {
		r.mainGap = false
	}
	r.alternateGap = r.alternateGap && done.alternate
	r.segment, r.read, r.entered = done.next, 0, false
	from := done.next.gapFrom
	if r.skips(done) {
		from = &done.start
	}
	if from != nil {
		r.bridge = done.next.start.Restore(*from)
		r.alternateGap = true
	}
}

// Jump skips the plain lines that a terminal with so many lines of scrollback would
// lose anyway, and reports whether there were any.
func (r *Reader) Jump(scrollback int) bool {
	keep := linesToFill(scrollback, r.Size())
	lines := r.segment.plainLines(math.MaxInt)
	target := r.segment
	for lines-target.lines >= keep {
		lines -= target.lines
		target = target.next
	}
	if target == r.segment {
		return false
	}
	r.segment, r.read, r.entered = target, 0, false
	r.jumped, r.mainGap = true, false
	return true
}

// Next returns the next chunk, which is valid until the journal changes, or false at the end.
func (r *Reader) Next() (Chunk, bool) {
	from, skip, ok := r.next()
	return Chunk{r.segment.start.Size, from.bytes()[skip:]}, ok
}

// next returns the output that holds the next chunk, and how much of that was read before.
func (r *Reader) next() (from output, skip int, ok bool) {
	r.advance()
	switch s := r.segment; {
	case len(r.bridge) > 0:
		from.data = r.takeBridge()
	case r.jumped:
		from.data, r.jumped = append([]byte{'\r'}, s.start.Restore(s.start)...), false
	case r.entered && r.read == s.len():
		return output{}, 0, false
	case r.skips(s):
		r.read, r.entered = s.len(), true
	default:
		from, skip, r.read, r.entered = s.output, r.read, s.len(), true
	}
	return from, skip, true
}

// takeBridge returns the bridge's first lines, no more than a segment would hold.
func (r *Reader) takeBridge() (part []byte) {
	if len(r.bridge) > segmentBytes {
		if end := bytes.LastIndexByte(r.bridge[:segmentBytes], '\n') + 1; end > 0 {
			part, r.bridge = r.bridge[:end], r.bridge[end:]
			return part
		}
	}
	part, r.bridge = r.bridge, nil
	return part
}
