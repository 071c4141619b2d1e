package vt

import (
	"slices"
	"testing"

	"heed/backend/terminal/codec"
)

// answered also keeps the replies.
type answered struct {
	shown

	replies string
}

func (a *answered) Reply(data []byte) { a.replies += string(data) }

// Neovim sets a curly underline, and uses them if it is then told of one.
func TestThePenIsReportedEvenAfterARestart(t *testing.T) {
	for set, want := range map[string]string{
		"4:3": "0;4:3", "21": "0;4:2", "4:5;24": "0", "4:3;4:0": "0", "1;2;222": "0;1", "1;2;221": "0;2",
		"4:4;58;5;9": "0;4:4;58;5;9", "4;58:2::1:2:3": "0;4:1;58;2;1;2;3", "4;58:2:1:2:3": "0;4:1;58;2;1;2;3", "4:3;58:5:9;59": "0;4:3",
	} {
		host, size := &answered{}, Size{Cols: 80, Rows: 24}
		before, after, written := NewScanner(size, host), NewScanner(size, host), codec.NewWriter()
		before.Scan([]byte("\x1b["+set+"m"), nil)
		before.Transfer(written)
		after.Transfer(codec.NewReader(slices.Concat(written.Written()...)))
		if after.Scan([]byte("\x1bP$qm\x1b\\"), nil); host.replies != "\x1bP1$r"+want+"m\x1b\\" {
			t.Errorf("after %s the answer is %q, want %s", set, host.replies, want)
		}
	}
}

func TestAColourWithNoColourSpaceIsShownWithAnEmptyOne(t *testing.T) {
	for set, want := range map[string]string{
		"58:2:1:2:3": "58:2::1:2:3", "4:3;38:2:1:2:3;48:2:4:5:6": "4:3;38:2::1:2:3;48:2::4:5:6",
		"58:2::1:2:3": "58:2::1:2:3", "38;2;1;2;3": "38;2;1;2;3", "4:2:1:2:3": "4:2:1:2:3",
	} {
		host := &shown{}
		if NewScanner(Size{Cols: 80, Rows: 24}, host).Scan([]byte("\x1b["+set+"m"), nil); string(host.data) != "\x1b["+want+"m" {
			t.Errorf("%s is shown as %q, want %s", set, host.data, want)
		}
	}
}

func TestOnlyCapabilitiesThatTerminfoLacksAreReported(t *testing.T) {
	for names, want := range map[string]string{
		"536d756c78":      "\x1bP1+r536d756c78=1B5B343A25703125646D\x1b\\",
		"544e;5375;5375x": "\x1bP1+r5375\x1b\\",
		"":                "",
	} {
		host := &answered{}
		if NewScanner(Size{Cols: 80, Rows: 24}, host).Scan([]byte("\x1bP+q"+names+"\x1b\\"), nil); host.replies != want || len(host.data) > 0 {
			t.Errorf("%q was answered %q, want %q; it showed %q", names, host.replies, want, host.data)
		}
	}
}
