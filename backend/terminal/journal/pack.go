package journal

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"
)

// worthPacking is where a segment outweighs the effort.
const worthPacking = 1 << 10

// output is a segment's bytes, plain or, once nothing is added any more, compressed.
type output struct {
	data []byte
	// packedFrom is the plain length of compressed data, and otherwise zero.
	packedFrom int
	// isBorrowed is set while data is a part of what Transfer read, which must not be written to.
	isBorrowed bool
}

func (o output) len() int {
	if o.packedFrom > 0 {
		return o.packedFrom
	}
	return len(o.data)
}

// Both work in memory on what the other wrote, so neither can fail.
var (
	packers = sync.Pool{New: func() any {
		packer, _ := flate.NewWriter(nil, flate.BestSpeed)
		return packer
	}}
	unpackers = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

type unpacker interface {
	io.Reader
	flate.Resetter
}

func (o output) packed() output {
	packer, _ := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	var packed bytes.Buffer
	packer.Reset(&packed)
	_, _ = packer.Write(o.data)
	_ = packer.Close()
	return output{data: bytes.Clone(packed.Bytes()), packedFrom: len(o.data)}
}

func (o output) bytes() []byte {
	if o.packedFrom == 0 {
		return o.data
	}
	reader, _ := unpackers.Get().(unpacker)
	defer unpackers.Put(reader)
	_ = reader.Reset(bytes.NewReader(o.data), nil)
	plain := make([]byte, o.packedFrom)
	_, _ = io.ReadFull(reader, plain)
	return plain
}

// Pack compresses one more segment that ends before a position, and reports whether there was one.
// Readers notice nothing, and the journal holds no more output for it. It copies the borrowed segments that it passes.
func (j *Journal) Pack(before uint64) bool {
	for s := j.head; s != j.tail && s.end() < before; s = s.next {
		if s.packedFrom == 0 && s.len() >= worthPacking {
			s.output = s.packed()
			return true
		}
		if s.isBorrowed {
			s.data, s.isBorrowed = bytes.Clone(s.data), false
		}
	}
	j.spare = nil
	return false
}
