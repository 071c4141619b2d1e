package journal

import (
	"bytes"

	"heed/backend/terminal/vt"
)

// ReaderAt returns a reader that goes on from another's Position, or nil if that has been trimmed or was never reached.
func (j *Journal) ReaderAt(position uint64) *Reader {
	for s := j.head; s != nil && s.offset <= position; s = s.next {
		if position <= s.end() {
			// The other reader may have owed the main screen a redraw.
			mainGap := j.state.Alternate && j.head.offset > 0
			return &Reader{journal: j, segment: s, read: int(position - s.offset), entered: true, mainGap: mainGap}
		}
	}
	return nil
}

// IsResumable reports whether Position is all that another reader needs to go on from here.
func (r *Reader) IsResumable() bool {
	return !r.Lost() && len(r.bridge) == 0 && !r.jumped && !*r.currentGap()
}

// Unread is how many bytes the reader has yet to return, if it does not jump.
func (r *Reader) Unread() int {
	unread := len(r.bridge) - r.read
	for s := r.segment; s != nil; s = s.next {
		unread += s.len()
	}
	return unread
}

// Part is a copy of a chunk, which outlasts changes to the journal.
type Part struct {
	Size vt.Size
	from output
	skip int
}

// PartOf makes a part of output that is not from a journal.
func PartOf(size vt.Size, data []byte) Part { return Part{Size: size, from: output{data: data}} }

// Bytes unpacks the part.
func (p *Part) Bytes() []byte { return p.from.bytes()[p.skip:] }

// CopyRest reads to the end, jumping over what a scrollback of so many lines would lose.
func (r *Reader) CopyRest(scrollback int) (parts []Part) {
	for {
		r.Jump(scrollback)
		from, skip, ok := r.next()
		if !ok {
			return parts
		}
		from.data = bytes.Clone(from.data)
		parts = append(parts, Part{r.segment.start.Size, from, skip})
	}
}

// CopyMain is CopyRest without the alternate screen's output. The copy ends in the present state.
func (r *Reader) CopyMain(scrollback int) []Part {
	r.followsCursor = true
	return r.copyWithoutAlternate(scrollback)
}

func (r *Reader) copyWithoutAlternate(scrollback int) []Part {
	r.mainOnly = true
	parts := r.CopyRest(scrollback)
	r.mainOnly = false
	if j := r.journal; j.tail.alternate {
		parts = append(parts, PartOf(j.state.Size, j.state.Restore(j.tail.start)))
	}
	return parts
}
