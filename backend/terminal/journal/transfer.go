package journal

import (
	"bytes"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// maxSegmentBytes is far above what one piece can add to a full segment, and bounds what unpacking allocates.
const maxSegmentBytes = 256 << 20

// Transfer writes the journal, or reads it into a new one. Segments stay packed or plain
// as they are. Those that are read remain part of the codec's data until Pack has been through them.
func (j *Journal) Transfer(c *codec.Codec) {
	j.state.Transfer(c)
	c.Uint64(&j.unskippable, &j.mainRevision)
	codec.Optional(c, &j.archive.screen, func(s *screen.Screen, c *codec.Codec) {
		s.Transfer(c)
		j.archive.state.Transfer(c)
	})
	j.main.bytes, j.alternate.bytes = 0, 0
	for s := j.head; ; s = s.next {
		s.transfer(c)
		j.partOf(s).bytes += s.len() + segmentOverhead
		c.Require(s.unskippableBefore <= j.unskippable && (s == j.head || s.offset > j.tail.end()))
		j.tail = s
		if codec.Optional(c, &s.next, func(*segment, *codec.Codec) {}); s.next == nil {
			break
		}
	}
	if c.IsReading() && c.Require(j.tail.packedFrom == 0) {
		j.tail.output = output{data: bytes.Clone(j.tail.data)}
	}
}

func (s *segment) transfer(c *codec.Codec) {
	s.start.Transfer(c)
	codec.Optional(c, &s.gapFrom, (*vt.State).Transfer)
	c.Uint64(&s.offset, &s.unskippableBefore)
	c.Int(&s.lines, &s.packedFrom)
	c.Bool(&s.plain, &s.alternate, &s.movesMainCursor)
	c.Borrow(&s.data)
	c.Require(s.packedFrom <= maxSegmentBytes && s.lines <= s.len() && s.offset <= s.end())
	s.isBorrowed = s.isBorrowed || c.IsReading()
}

// Transfer writes a reader's place, or reads it into one from TransferredReader.
func (r *Reader) Transfer(c *codec.Codec) {
	offset := r.segment.offset
	c.Uint64(&offset)
	for r.segment.offset != offset && r.segment.next != nil {
		r.segment = r.segment.next
	}
	c.Int(&r.read)
	c.Bool(&r.entered, &r.jumped, &r.mainGap, &r.alternateGap)
	c.Bytes(&r.bridge)
	c.Require(r.segment.offset == offset && r.read <= r.segment.len())
}

// TransferredReader returns a reader that is of no use until its Transfer has read a place.
func (j *Journal) TransferredReader() *Reader { return &Reader{journal: j, segment: j.head} }
