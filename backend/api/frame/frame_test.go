package frame_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"heed/backend/api"
	"heed/backend/api/frame"
)

// sample is a frame of testdata/frames.json, against which the page's codec is tested too.
type sample struct {
	Hex, Kind, Text, Position, Wrapped  string
	Cols, Rows, Col, Row, Parsed, Taken int
	Visible                             bool
}

var kinds = map[string]byte{
	"output": api.FrameOutput, "size": api.FrameSize, "reset": api.FrameReset, "live": api.FrameLive, "taken": api.FrameTaken,
	"outputAt": api.FrameOutputAt, "history": api.FrameHistory,
	"input": api.FrameInput, "resize": api.FrameResize, "ack": api.FrameAck, "visible": api.FrameVisible, "cursor": api.FrameCursor,
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readSamples(t testing.TB) (samples struct{ FromDaemon, FromView []sample }) {
	text, err := os.ReadFile("testdata/frames.json")
	must(t, err)
	must(t, json.Unmarshal(text, &samples))
	return samples
}

func (s sample) encoded(t testing.TB) []byte {
	encoded, err := hex.DecodeString(s.Hex)
	must(t, err)
	return encoded
}

// encodeFromDaemon returns nil for an unknown kind.
func encodeFromDaemon(f frame.FromDaemon) []byte {
	return map[byte][]byte{
		api.FrameOutput: frame.Output(f.Output),
		api.FrameSize:   frame.Size(f.Cols, f.Rows),
		api.FrameReset:  frame.Reset(),
		api.FrameLive:   frame.Live(),
		api.FrameTaken:  frame.Taken(f.Taken),

		api.FrameOutputAt: frame.OutputAt(f.Position, f.Output),
		api.FrameHistory:  frame.History(f.Wrapped),
	}[f.Kind]
}

// encodeFromView returns nil for an unknown kind.
func encodeFromView(f frame.FromView) []byte {
	if f.Aside {
		return frame.Aside()
	}
	return map[byte][]byte{
		api.FrameInput:   frame.Input(f.Keys),
		api.FrameResize:  frame.Resize(f.Cols, f.Rows),
		api.FrameAck:     frame.Ack(f.Parsed),
		api.FrameVisible: frame.Visible(f.Visible),
		api.FrameCursor:  frame.Cursor(f.Col, f.Row),
	}[f.Kind]
}

func expectSample[Frame any](t *testing.T, s sample, want Frame, encode func(Frame) []byte, decode func([]byte) (Frame, error)) {
	t.Helper()
	if got := encode(want); !bytes.Equal(got, s.encoded(t)) {
		t.Errorf("%s is encoded as %x, want %s", s.Kind, got, s.Hex)
	}
	got, err := decode(s.encoded(t))
	must(t, err)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s is decoded otherwise (-want +got):\n%s", s.Hex, diff)
	}
}

func TestSamplesFromTheDaemon(t *testing.T) {
	for _, s := range readSamples(t).FromDaemon {
		want := frame.FromDaemon{Kind: kinds[s.Kind], Output: []byte(s.Text), Cols: s.Cols, Rows: s.Rows, Taken: s.Taken}
		copy(want.Position[:], sample{Hex: s.Position}.encoded(t))
		want.Wrapped = sample{Hex: s.Wrapped}.encoded(t)
		expectSample(t, s, want, encodeFromDaemon, frame.DecodeFromDaemon)
	}
}

func TestSamplesFromAView(t *testing.T) {
	for _, s := range readSamples(t).FromView {
		want := frame.FromView{
			Kind: kinds[s.Kind], Keys: []byte(s.Text), Cols: s.Cols, Rows: s.Rows,
			Parsed: s.Parsed, Visible: s.Visible, Col: s.Col, Row: s.Row,
		}
		expectSample(t, s, want, encodeFromView, frame.DecodeFromView)
	}
}

func TestMalformedFramesAreRefusedAndUnknownKindsAreNot(t *testing.T) {
	for _, malformed := range [][]byte{{}, {api.FrameSize, 0, 80}, {api.FrameLive, 0}, {api.FrameTaken, 1}, {api.FrameOutputAt, 1}} {
		if _, err := frame.DecodeFromDaemon(malformed); err == nil {
			t.Errorf("%v was taken from the daemon", malformed)
		}
	}
	for _, malformed := range [][]byte{{}, {api.FrameResize}, {api.FrameAck, 1}, {api.FrameVisible}, {api.FrameCursor, 1, 2, 3, 4, 5}} {
		if _, err := frame.DecodeFromView(malformed); err == nil {
			t.Errorf("%v was taken from a view", malformed)
		}
	}
	newer := []byte{200, 1, 2}
	_, err := frame.DecodeFromDaemon(newer)
	must(t, err)
	_, err = frame.DecodeFromView(newer)
	must(t, err)
}

func expectRoundTrip[Frame any](t *testing.T, data []byte, encode func(Frame) []byte, decode func([]byte) (Frame, error)) {
	first, err := decode(data)
	if err != nil || encode(first) == nil {
		return
	}
	second, err := decode(encode(first))
	if err != nil || !cmp.Equal(first, second) {
		t.Errorf("%+v came back as %+v, %v", first, second, err)
	}
}

func FuzzDecode(f *testing.F) {
	samples := readSamples(f)
	for _, s := range append(samples.FromDaemon, samples.FromView...) {
		f.Add(s.encoded(f))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		expectRoundTrip(t, data, encodeFromDaemon, frame.DecodeFromDaemon)
		expectRoundTrip(t, data, encodeFromView, frame.DecodeFromView)
	})
}
