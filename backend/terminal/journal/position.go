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

// Tail returns the output from the last restart point that has at least so many bytes after it, for a new terminal.
func (j *Journal) Tail(atLeast int) (tail []byte) {
	r := &Reader{journal: j, segment: j.head}
	for unread := r.Unread(); unread-r.segment.len() >= atLeast; r.segment = r.segment.next {
		unread -= r.segment.len()
	}
	r.bridge = r.segment.start.Restore(vt.State{})
	for chunk, ok := r.Next(); ok; chunk, ok = r.Next() {
		tail = append(tail, chunk.Data...)
	}
	return tail
}
