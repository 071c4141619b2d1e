package hosts

import (
	"testing"

	"heed/backend/api"
	"heed/backend/api/frame"
)

func TestAFrameThatNoDaemonSendsIsNotPassedOn(t *testing.T) {
	for name, encoded := range map[string][]byte{
		"an empty frame":             {},
		"a position cut short":       {api.FrameOutputAt, 1, 2},
		"a huge size":                frame.Size(api.MaxCols+1, 24),
		"no size":                    frame.Size(0, 0),
		"a huge size in the history": frame.History(frame.Size(80, api.MaxRows+1)),
		"history in the history":     frame.History(frame.History(frame.Output([]byte("x")))),
		"a large unknown frame":      append([]byte{200}, make([]byte, maxUnknownFrame)...),
	} {
		if _, isSound := checkFrame(encoded); isSound {
			t.Errorf("%s is passed on", name)
		}
	}
}

// FuzzCheckFrame holds that only small frames pass without counting toward what the view has to acknowledge.
func FuzzCheckFrame(f *testing.F) {
	output := make([]byte, 2*maxUnknownFrame)
	for _, encoded := range [][]byte{
		frame.Output(output), frame.OutputAt(frame.Position{1}, output), frame.History(frame.Output(output)),
		frame.History(nil), frame.History(frame.Size(80, 24)), frame.Taken(1), {200, 1},
	} {
		if _, isSound := checkFrame(encoded); !isSound {
			f.Errorf("a frame of kind %d is refused", encoded[0])
		}
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if owed, isSound := checkFrame(encoded); isSound && len(encoded)-owed > maxUnknownFrame {
			t.Errorf("%d bytes count as %d", len(encoded), owed)
		}
	})
}
