// Package frame encodes and decodes what a view and the daemon send each other.
// api/attach.go says what each kind of frame means. The package does no I/O, and
// knows neither the connection nor the terminal.
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"heed/backend/api"
)

// Unknown is the column and row of a cursor whose place the view cannot tell.
const Unknown = math.MaxUint16

// HeaderBytes is the length of a frame before its body.
const HeaderBytes = 1

// Output encodes terminal bytes.
func Output(data []byte) []byte { return append(BeginOutput(nil), data...) }

// BeginOutput starts an output frame in a buffer that is used again. The caller appends the bytes.
func BeginOutput(buffer []byte) []byte { return append(buffer[:0], api.FrameOutput) }

// Position is a place in one terminal's output. The zero value is none.
type Position [api.PositionBytes]byte

// OutputAt encodes terminal bytes, and the position after them.
func OutputAt(position Position, data []byte) []byte {
	return slices.Concat([]byte{api.FrameOutputAt}, position[:], data)
}

// History wraps a frame of the replay that follows the screen. With nil, it says that the rest will not come.
func History(wrapped []byte) []byte { return append([]byte{api.FrameHistory}, wrapped...) }

// Size encodes the size that later output assumes.
func Size(cols, rows int) []byte { return encodePair(api.FrameSize, cols, rows) }

// Reset encodes the start of a replay.
func Reset() []byte { return []byte{api.FrameReset} }

// Live encodes the end of a replay.
func Live() []byte { return []byte{api.FrameLive} }

// Taken encodes how many input frames were taken from a view's previous connection.
func Taken(frames int) []byte {
	return binary.BigEndian.AppendUint32([]byte{api.FrameTaken}, uint32(frames))
}

// Input encodes keys.
func Input(keys []byte) []byte { return append([]byte{api.FrameInput}, keys...) }

// Resize encodes the size that a view asks for.
func Resize(cols, rows int) []byte { return encodePair(api.FrameResize, cols, rows) }

// Ack encodes how many more bytes a view has parsed.
func Ack(bytes int) []byte {
	return binary.BigEndian.AppendUint32([]byte{api.FrameAck}, uint32(bytes))
}

// Visible encodes whether a view is shown.
func Visible(visible bool) []byte {
	if visible {
		return []byte{api.FrameVisible, 1}
	}
	return []byte{api.FrameVisible, 0}
}

// Aside encodes that a view is shown in a window that lacks the keyboard.
func Aside() []byte { return []byte{api.FrameVisible, api.VisibleAside} }

// Cursor encodes where a view has the cursor.
func Cursor(col, row int) []byte { return encodePair(api.FrameCursor, col, row) }

func encodePair(kind byte, first, second int) []byte {
	encoded := binary.BigEndian.AppendUint16([]byte{kind}, uint16(first))
	return binary.BigEndian.AppendUint16(encoded, uint16(second))
}

// FromDaemon is a decoded frame. Only the fields of its kind are set.
type FromDaemon struct {
	Kind byte
	// Output shares the encoded frame's memory.
	Output     []byte
	Cols, Rows int
	Taken      int
	Position   Position
	// Wrapped is the frame inside a FrameHistory. It shares the encoded frame's memory.
	Wrapped []byte
}

// Owed is how many bytes the view has to acknowledge for this frame.
func (f *FromDaemon) Owed() int {
	if len(f.Wrapped) > 0 && f.Wrapped[0] == api.FrameOutput {
		return len(f.Wrapped) - HeaderBytes
	}
	return len(f.Output)
}

// FromView is a decoded frame. Only the fields of its kind are set.
type FromView struct {
	Kind byte
	// Keys shares the encoded frame's memory.
	Keys       []byte
	Cols, Rows int
	Parsed     int
	Visible    bool
	Aside      bool
	Col, Row   int
}

// The length of the body, for the kinds that have a fixed one.
var (
	daemonBodies = map[byte]int{api.FrameSize: 4, api.FrameReset: 0, api.FrameLive: 0, api.FrameTaken: 4}
	viewBodies   = map[byte]int{api.FrameResize: 4, api.FrameAck: 4, api.FrameVisible: 1, api.FrameCursor: 4}
)

// DecodeFromDaemon reads a frame. An unknown kind is no error, since a newer daemon may send it.
func DecodeFromDaemon(encoded []byte) (FromDaemon, error) {
	kind, body, err := split(encoded, daemonBodies)
	if err != nil {
		return FromDaemon{}, fmt.Errorf("the daemon sent %w", err)
	}
	decoded := FromDaemon{Kind: kind}
	switch kind {
	case api.FrameOutput:
		decoded.Output = body
	case api.FrameSize:
		decoded.Cols, decoded.Rows = decodePair(body)
	case api.FrameTaken:
		decoded.Taken = int(binary.BigEndian.Uint32(body))
	case api.FrameOutputAt:
		if len(body) < api.PositionBytes {
			return FromDaemon{}, fmt.Errorf("the daemon sent a frame of kind %d with %d bytes", kind, len(body))
		}
		decoded.Position, decoded.Output = Position(body), body[api.PositionBytes:]
	case api.FrameHistory:
		decoded.Wrapped = body
	}
	return decoded, nil
}

// DecodeFromView reads a frame. An unknown kind is no error, since a newer window may send it.
func DecodeFromView(encoded []byte) (FromView, error) {
	kind, body, err := split(encoded, viewBodies)
	if err != nil {
		return FromView{}, fmt.Errorf("the view sent %w", err)
	}
	decoded := FromView{Kind: kind}
	switch kind {
	case api.FrameInput:
		decoded.Keys = body
	case api.FrameResize:
		decoded.Cols, decoded.Rows = decodePair(body)
	case api.FrameAck:
		decoded.Parsed = int(binary.BigEndian.Uint32(body))
	case api.FrameVisible:
		decoded.Visible = body[0] != 0
		decoded.Aside = body[0] == api.VisibleAside
	case api.FrameCursor:
		decoded.Col, decoded.Row = decodePair(body)
	}
	return decoded, nil
}

func split(encoded []byte, bodies map[byte]int) (kind byte, body []byte, err error) {
	if len(encoded) == 0 {
		return 0, nil, errors.New("an empty frame")
	}
	kind, body = encoded[0], encoded[HeaderBytes:]
	if length, isFixed := bodies[kind]; isFixed && len(body) != length {
		return 0, nil, fmt.Errorf("a frame of kind %d with %d bytes", kind, len(body))
	}
	return kind, body, nil
}

func decodePair(body []byte) (first, second int) {
	return int(binary.BigEndian.Uint16(body)), int(binary.BigEndian.Uint16(body[2:]))
}
