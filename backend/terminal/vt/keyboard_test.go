package vt_test

import (
	"strings"
	"testing"

	"heed/backend/terminal/vt"
)

func TestKeyboardQueriesFollowWhatTheProgramSet(t *testing.T) {
	for name, test := range map[string]struct{ input, flags, level string }{
		"a push":                       {"\x1b[>7u", "7", "0"},
		"a push of nothing":            {"\x1b[>7u\x1b[>u", "0", "0"},
		"unknown flags":                {"\x1b[>255u", "31", "0"},
		"a pop":                        {"\x1b[>1u\x1b[>7u\x1b[<u", "1", "0"},
		"a pop back to what was set":   {"\x1b[=5u\x1b[>7u\x1b[<1u", "5", "0"},
		"too many pops":                {"\x1b[>1u\x1b[>7u\x1b[<9999u", "0", "0"},
		"too many pushes":              {"\x1b[>1u\x1b[>2u" + strings.Repeat("\x1b[>7u", 7) + "\x1b[<7u", "2", "0"},
		"adding and removing":          {"\x1b[=3u\x1b[=8;2u\x1b[=2;3u\x1b[=0;4u", "9", "0"},
		"the other screen":             {"\x1b[>7u\x1b[>4;1m\x1b[?1049h", "0", "1"},
		"back on the main screen":      {"\x1b[>7u\x1b[?1049h\x1b[>1u\x1b[?1049h\x1b[?1049l\x1b[?1049l", "7", "0"},
		"the next full-screen program": {"\x1b[?1049h\x1b[>1u\x1b[?1049l\x1b[?1049h", "0", "0"},
		"a reset":                      {"\x1b[>7u\x1b[>7u\x1b[>4;2m\x1bc\x1b[<u", "0", "0"},
		"a soft reset":                 {"\x1b[>7u\x1b[>4;2m\x1b[!p", "0", "0"},
		"the end of a command":         {"\x1b[>7u\x1b[>4;2m\x1b]133;D;137\a\x1b[=5u", "5", "0"},
		"an agent's own marks":         {"\x1b[>7u\x1b]133;A\a\x1b]133;B\a\x1b]133;C\a", "7", "0"},
		"modifyOtherKeys":              {"\x1b[>4;2m\x1b[>1;0m\x1b[>0m", "0", "2"},
		"modifyOtherKeys reset":        {"\x1b[>4;2m\x1b[>4m", "0", "0"},
		"every option reset":           {"\x1b[>4;2m\x1b[>m", "0", "0"},
		"modifyOtherKeys disabled":     {"\x1b[>4;2m\x1b[>4n", "0", "0"},
	} {
		want := "\x1b[?" + test.flags + "u\x1b[>4;" + test.level + "m"
		got, _ := scan(test.input, "\x1b[?u\x1b[?4m")
		inView, _ := scan(string(got.Shown), "\x1b[?u\x1b[?4m")
		if string(got.Replies) != want || string(inView.Replies) != want {
			t.Errorf("%s: answered %q, and a view has %q, want %q", name, got.Replies, inView.Replies, want)
		}
	}
}

func TestViewsGetEachNewKeyboardAndNoStack(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b[>7u\x1b[>7u\x1b[<u\x1b[<u":         "\x1b[=7u\x1b[=0u",
		"\x1b[>7u\x1b[?1049h\x1b[>1u\x1b[?1049l": "\x1b[=7u\x1b[=0u\x1b[?1049h\x1b[=1u\x1b[=0u\x1b[?1049l\x1b[=7u",
		"\x1b[>4;9m\x1b[>1u\x1b[!p":              "\x1b[>4;2m\x1b[=1u\x1b[!p\x1b[=0u\x1b[>4m",
	} {
		if got, _ := scan(input); string(got.Shown) != want {
			t.Errorf("%q showed %q, want %q", input, got.Shown, want)
		}
	}
}

func TestReleaseEmptiesBothStacks(t *testing.T) {
	const held = "\x1b[>1u\x1b[>7u\x1b[>4;2m\x1b[?1049h\x1b[>3u\x1b[>1u"
	_, state := scan(held)
	if _, after := scan(held, string(state.Release())); after.Modes != (vt.Modes{}) {
		t.Errorf("still holds %+v", after.Modes)
	}
}
