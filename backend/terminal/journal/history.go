package journal

import (
	"heed/backend/terminal/codec"
	"heed/backend/terminal/vt"
)

// Place is a position with the state there. Unlike a Reader, it outlasts the trimming of the alternate screen's output.
type Place struct {
	position uint64
	state    vt.State
}

// Transfer writes or reads the place.
func (p *Place) Transfer(c *codec.Codec) {
	if c.Uint64(&p.position); p.position > 0 {
		p.state.Transfer(c)
	}
}

// Place returns the journal's end.
func (j *Journal) Place() Place { return Place{j.End(), j.state} }

// Holds reports whether all of the main screen's output after a place is still there.
func (j *Journal) Holds(p Place) bool { return p.position >= j.head.offset }

// History copies the main screen's output, enough for a scrollback of so many lines. It ends in the
// present state. Unpacking the copy takes longer, and is safe while the journal changes.
func (j *Journal) History(scrollback int) (unpack func() []Chunk) {
	r := j.NewReader()
	r.followsCursor = true
	return copyMain(r, scrollback)
}

// HistoryToSave is History with none of the alternate screen's output, even where that placed the main screen's cursor.
func (j *Journal) HistoryToSave(scrollback int) (unpack func() []Chunk) {
	return copyMain(j.NewReader(), scrollback)
}

// HistorySince is HistoryToSave for what follows a place that the journal holds.
func (j *Journal) HistorySince(p Place, scrollback int) (unpack func() []Chunk) {
	s := j.head
	for s != j.tail && s.end() < p.position {
		s = s.next
	}
	r := &Reader{journal: j, segment: s}
	if s.alternate || s.offset > p.position { // the place is on the alternate screen, or was before a trim
		r.bridge = s.start.Restore(p.state)
	} else {
		r.read, r.entered = min(int(p.position-s.offset), s.len()), true
	}
	return copyMain(r, scrollback)
}

func copyMain(r *Reader, scrollback int) (unpack func() []Chunk) {
	parts := r.copyWithoutAlternate(scrollback)
	return func() []Chunk {
		chunks := make([]Chunk, len(parts))
		for i, p := range parts {
			chunks[i] = Chunk{p.Size, p.Bytes()}
		}
		return chunks
	}
}

// afterStandIn is the position at which a stand-in ends. It leaves room for any journal before it.
const afterStandIn = 1 << 40

// EndStandIn says that the output so far only stands in for older output with the same effect on the screen.
func (j *Journal) EndStandIn() {
	j.startSegment(false)
	j.tail.offset = afterStandIn
}

// SinceStandIn is about how much output has followed the stand-in.
func (j *Journal) SinceStandIn() uint64 { return j.End() - afterStandIn }

// IsHalfFull warns that the front, with any stand-in, is on its way to being trimmed.
func (j *Journal) IsHalfFull() bool { return j.main.bytes > minMainBytes/2 }

// ReplaceStandIn moves the older output in, and reports whether the stand-in was still there. No reader may be inside that.
func (j *Journal) ReplaceStandIn(older *Journal) bool {
	if j.head.offset > afterStandIn {
		return false
	}
	s := j.head
	for ; s.offset < afterStandIn && s != j.tail; s = s.next {
		j.partOf(s).bytes -= s.len() + segmentOverhead
	}
	j.head, older.tail.next = older.head, s
	for ; s != nil; s = s.next {
		s.unskippableBefore += older.unskippable
	}
	j.unskippable += older.unskippable
	j.main.bytes += older.main.bytes
	j.alternate.bytes += older.alternate.bytes
	j.archive = archive{screen: older.archive.screen, state: older.archive.state}
	return true
}

// MoveTo has a reader of older output follow the journal which that has moved into.
func (r *Reader) MoveTo(j *Journal) { r.journal = j }

// ArchiveAll takes no output for a flood, however fast it comes. It is for output that was saved.
func (j *Journal) ArchiveAll() { j.archive.takesAll = true }
