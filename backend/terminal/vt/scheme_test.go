package vt_test

import (
	"bytes"
	"testing"

	"heed/backend/api"
	"heed/backend/terminal/vt"
)

type withJobs struct {
	result
	front int
}

func (w *withJobs) Front() int { return w.front }

func TestOnlyTheProgramThatAskedHearsOfNewColoursAndOnlyOnce(t *testing.T) {
	const shell, program, dark, light = 10, 20, "\x1b[?997;1n", "\x1b[?997;2n"
	host := &withJobs{}
	scanner := vt.NewScanner(vt.Size{Cols: 80, Rows: 24}, host)
	for _, step := range []struct {
		what                     string
		front                    int
		output, background, want string
	}{
		{"asking for the scheme", program, "\x1b[?996n\x1b[?2031$p", "#000000", dark + "\x1b[?2031;2$y"},
		{"turning it on", program, "\x1b[?1004;2031h\x1b[?2031$p", "#000000", "\x1b[?2031;1$y"},
		{"a change", program, "", "#ffffff", light},
		{"the same again", program, "x", "#ffffff", ""},
		{"another light palette", program, "", "#fafafa", light},
		{"suspended", shell, "\x1b]133;D;148\a\x1b[?2031$p", "#000000", "\x1b[?2031;2$y"},
		{"back in front", program, "x", "#000000", dark},
		{"turned off", program, "\x1b[?2031l", "#ffffff", ""},
		{"read only after its end", shell, "\x1b[?2031h\x1b]133;D;0\a", "#000000", ""},
		{"a full reset", program, "\x1b[?2031h\x1bc", "#ffffff", ""},
		{"the program's own background", program, "\x1b]11;#000000\a\x1b[?996n", "#ffffff", dark},
	} {
		host.front, host.Replies = step.front, nil
		scanner.Scan([]byte(step.output), nil)
		scanner.SetAppearance(api.Appearance{Background: step.background})
		scanner.ReportColours()
		if string(host.Replies) != step.want {
			t.Errorf("%s: the program got %q, want %q", step.what, host.Replies, step.want)
		}
	}
	if bytes.Contains(host.Shown, []byte("2031")) || bytes.Contains(host.Shown, []byte("996")) {
		t.Errorf("a view, which might answer too, got %q", host.Shown)
	}
}
