package screen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal/screen"
)

func TestColumnsShift(t *testing.T) {
	for sequence, want := range map[string]string{"2 @": "cdef", "2 A": "  abcdef", "2'}": "ab  cdef", "2'~": "abef"} {
		if got := show("abcdef\x1b[1;3H\x1b[" + sequence).Snapshot().Lines[0]; got != want {
			t.Errorf("CSI %s gave %q, want %q", sequence, got, want)
		}
	}
}

func TestClustersNeverRunOutAndThoseInUseStay(t *testing.T) {
	s := show("a\u0301\r\n\n\nb\u0302\x1b[?1049h\x1b[Hc\u0303\n")
	var output strings.Builder
	var last string
	for n := range rune(70_000) {
		last = fmt.Sprintf("%c%c", '一'+n/100, '\u0300'+n%100)
		output.WriteString("\r" + last)
	}
	s.Write([]byte(output.String()))
	got := slices.Concat(s.MainText(), screen.TrimBlank(s.Snapshot().Lines))
	if want := []string{"a\u0301", "", "", "b\u0302", "c\u0303", last}; !slices.Equal(got, want) {
		t.Errorf("got %+q, want %+q", got, want)
	}
}
