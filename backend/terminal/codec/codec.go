// Package codec writes values as bytes and reads them back. A type lists its fields once, in
// one method that serves both directions, so that the two cannot disagree. The bytes name
// no fields: any change to such a list is a new version of the format that holds it.
//
// It exists because a restart moves thousands of small records and many megabytes
// within milliseconds, which leaves no time for copies or reflection.
package codec

import (
	"encoding/binary"
	"math"
	"slices"
)

// Codec either writes or reads. After a mistake in what it reads, it gives only zero values.
type Codec struct {
	data []byte
	// parts are what a writer has before data.
	parts           [][]byte
	reading, failed bool
}

// NewWriter begins with nothing.
func NewWriter() *Codec { return &Codec{} }

// NewReader never changes data.
func NewReader(data []byte) *Codec { return &Codec{data: data, reading: true} }

// IsReading tells the direction.
func (c *Codec) IsReading() bool { return c.reading }

// Written returns a writer's bytes, in parts to be joined.
func (c *Codec) Written() [][]byte { return append(slices.Clip(c.parts), c.data) }

// IsDone reports whether a reader has taken all of its data, and found it sound.
func (c *Codec) IsDone() bool { return !c.failed && len(c.data) == 0 }

// Require makes a reader fail unless a condition holds, and returns whether all is well so far.
func (c *Codec) Require(condition bool) bool {
	if c.reading && !condition {
		c.failed, c.data = true, nil
	}
	return !c.failed
}

// Uint64 transfers numbers of any size.
func (c *Codec) Uint64(values ...*uint64) {
	for _, value := range values {
		if !c.reading {
			c.data = binary.AppendUvarint(c.data, *value)
			continue
		}
		var n int
		if *value, n = binary.Uvarint(c.data); c.Require(n > 0) {
			c.data = c.data[n:]
		}
	}
}

func (c *Codec) upTo(limit int, value uint64) int {
	if c.Uint64(&value); !c.Require(value <= uint64(limit)) {
		return 0
	}
	return int(value)
}

// Int transfers numbers that are not negative.
func (c *Codec) Int(values ...*int) {
	for _, value := range values {
		if read := c.upTo(math.MaxInt32, uint64(*value)); c.reading {
			*value = read
		}
	}
}

// Byte transfers single bytes.
func (c *Codec) Byte(values ...*byte) {
	for _, value := range values {
		if read := c.upTo(math.MaxUint8, uint64(*value)); c.reading {
			*value = byte(read)
		}
	}
}

// Bool transfers up to 64 flags as one number.
func (c *Codec) Bool(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if c.Uint64(&bits); !c.reading {
		return
	}
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

// Count transfers the length of a list whose items follow, and returns it.
func (c *Codec) Count(length int) int {
	if c.Int(&length); !c.Require(length <= len(c.data)) {
		return 0
	}
	return length
}

// Bytes transfers a copy.
func (c *Codec) Bytes(value *[]byte) {
	if c.reading {
		c.Borrow(value)
		*value = slices.Clone(*value)
		return
	}
	c.Count(len(*value))
	c.data = append(c.data, *value...)
}

// Borrow is Bytes without the copy. The value becomes one of a writer's parts, or a part of a reader's data.
func (c *Codec) Borrow(value *[]byte) {
	switch n := c.Count(len(*value)); {
	case !c.reading:
		c.parts, c.data = append(c.parts, c.data, *value), c.data[len(c.data):]
	case n == 0:
		*value = nil
	default:
		*value, c.data = c.data[:n:n], c.data[n:]
	}
}

// String transfers strings.
func (c *Codec) String(values ...*string) {
	for _, value := range values {
		if n := c.Count(len(*value)); c.reading {
			*value, c.data = string(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *value...)
		}
	}
}

// List transfers a slice, with a function for its items.
func List[T any](c *Codec, list *[]T, transfer func(*T)) {
	if n := c.Count(len(*list)); c.reading {
		*list = make([]T, n)
	}
	for i := range *list {
		transfer(&(*list)[i])
	}
}

// Optional transfers what a pointer points to, if anything.
func Optional[T any](c *Codec, pointer **T, transfer func(*T, *Codec)) {
	isSet := *pointer != nil
	if c.Bool(&isSet); !isSet {
		return
	}
	if c.reading {
		*pointer = new(T)
	}
	transfer(*pointer, c)
}
