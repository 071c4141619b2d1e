//go:build window

package window

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

const f5 = "\x1b[15~"

// rawReader is a terminal that keeps every byte that it is sent.
type rawReader struct {
	*window
	file string
	// checked counts the bytes that earlier expectations covered.
	checked int
	// last is what F5 sends, with which each expectation ends.
	last string
}

// openRawReader first prints setup, which may turn modes on.
func (w *window) openRawReader(setup string) *rawReader {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), "keys")
	script := `stty raw -echo; tty >"$1.tty"; printf "$2` + markBackground + `listening\e[0m"; exec cat >"$1"`
	w.show(w.Open(api.NewTerminal{Command: []string{"bash", "-c", script, "bash", file, setup}}))
	w.awaitColour(mark)
	return &rawReader{window: w, file: file, last: f5}
}

// expect waits for want, then sends one more key to show that nothing came twice.
func (r *rawReader) expect(want string) {
	r.t.Helper()
	got := func() string { return readFile(r.file)[r.checked:] }
	defer func() {
		if r.t.Failed() {
			r.t.Logf("the program got %.200q\nwant %.200q", got(), want)
		}
	}()
	r.eventually("the keys arrive", func() bool { return len(got()) >= len(want) })
	r.press("F5")
	last := r.last
	r.eventually("the last key arrives", func() bool { return strings.HasSuffix(got(), last) })
	if got() != want+last {
		r.t.FailNow()
	}
	r.checked += len(want + last)
}

func TestKeysThatProgramsNeedReachThem(t *testing.T) {
	reader := openShell(t).openRawReader("")
	for _, key := range []struct{ names, want string }{
		{"shift+Return Return", "\n\r"},
		{"Tab shift+Tab Escape BackSpace", "\t\x1b[Z\x1b\x7f"},
		{"ctrl+c ctrl+v ctrl+w ctrl+r ctrl+a ctrl+z ctrl+space", "\x03\x16\x17\x12\x01\x1a\x00"},
		{"alt+b alt+period alt+Return", "\x1bb\x1b.\x1b\r"},
		{"Up Home Delete ctrl+Right F1 F10", "\x1b[A\x1b[H\x1b[3~\x1b[1;5C\x1bOP\x1b[21~"},
	} {
		reader.press(strings.Fields(key.names)...)
		reader.expect(key.want)
	}
}

func TestFastTypingKeepsItsOrder(t *testing.T) {
	reader := openShell(t).openRawReader("")
	text := strings.Repeat("The quick brown fox, 0123456789. ", 10)
	reader.Output("xdotool", "type", "--delay", "0", text)
	reader.expect(text)
}

// X key codes, so that the layout alone decides what a key means.
const (
	keyAltGr, keyShift                   = "108", "50"
	keyLeftOfOne, keyLeftOfBackspace     = "49", "21"
	keyE, keyO, keyQ, keySeven, keyMinus = "26", "32", "24", "16", "20"
	keySemicolon, keySpace, keyC         = "47", "65", "54"
)

func TestDeadKeysAndAltGrTypeOnce(t *testing.T) {
	r := openShell(t).openRawReader("")
	r.Output("setxkbmap", "de")
	// With no pause, as keys reach a page that was busy.
	r.press("--delay", "0", keyLeftOfBackspace, keyE, keyLeftOfOne, keyO, keyShift+"+"+keyLeftOfBackspace, keyE, keyLeftOfOne, keySpace, keySemicolon)
	r.expect("éôè^ö")
	r.press(keyAltGr+"+"+keyQ, keyAltGr+"+"+keyE, keyAltGr+"+"+keySeven, keyAltGr+"+"+keyMinus, keyE)
	r.expect(`@€{\e`)
}

func TestKoreanInputMethodTypesOnce(t *testing.T) {
	s := newSession(t, testkit.WithEnv("GTK_IM_MODULE=ibus", "GSETTINGS_BACKEND=keyfile"),
		testkit.WithFile(".config/glib-2.0/settings/keyfile", "[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n"))
	s.Start("ibus-daemon", "--panel=disable", "--emoji-extension=disable")
	s.eventually("the input method runs", func() bool { return strings.Contains(s.Peek("ibus", "list-engine"), "hangul") })
	reader := s.openWindow().openRawReader("")
	s.eventually("Hangul is chosen", func() bool {
		s.Peek("ibus", "engine", "hangul")
		return s.Peek("ibus", "engine") == "hangul"
	})

	for _, word := range []struct{ keys, want string }{
		{"g k s r m f space", "한글 "},
		{"r k s k e k period", "가나다."}, // a final consonant moves on to the next syllable, twice
		{"d k s s u d Return", "안녕\r"},
		{"g k s BackSpace space", "하 "},
	} {
		reader.press(strings.Fields(word.keys)...)
		reader.expect(word.want)
	}
}

// ask has the program ask for its keys anew, and waits until the page has seen that.
func (r *rawReader) ask(request string) {
	r.t.Helper()
	tty, err := os.OpenFile(strings.TrimSpace(readFile(r.file+".tty")), os.O_WRONLY|syscall.O_NOCTTY, 0)
	testkit.Must(r.t, err)
	defer tty.Close()
	// A view reports its focus as soon as that is turned on.
	_, err = tty.WriteString(request + "\x1b[?1004h")
	testkit.Must(r.t, err)
	r.eventually("the page has seen the request", func() bool { return strings.HasSuffix(readFile(r.file)[r.checked:], "\x1b[I") })
	_, err = tty.WriteString("\x1b[?1004l")
	testkit.Must(r.t, err)
	r.checked = len(readFile(r.file))
}

func TestProgramsGetKeysAsTheyAskForThem(t *testing.T) {
	r := openShell(t).openRawReader("")
	for _, step := range []struct{ layout, request, keys, want string }{
		{keys: "ctrl+slash ctrl+asciicircum ctrl+underscore ctrl+at ctrl+question ctrl+alt+slash", want: "\x1f\x1e\x1f\x00\x7f\x1b\x1f"},
		{keys: "ctrl+2 ctrl+3 ctrl+4 ctrl+5 ctrl+6 ctrl+7 ctrl+8 ctrl+backslash", want: "\x00\x1b\x1c\x1d\x1e\x1f\x7f\x1c"},
		{keys: "ctrl+period a ctrl+semicolon b ctrl+Return", want: "ab\r"}, // an emoji picker would take the letters
		{request: "\x1b[>4;1m", keys: "ctrl+c ctrl+Return shift+Return ctrl+period A", want: "\x03^27;5;13~^27;2;13~^27;5;46~A"},
		{request: "\x1b[>4;2m", keys: "ctrl+c alt+b shift+Tab Escape", want: "^27;5;99~^27;3;98~^Z\x1b"},
		{request: "\x1b[>1u", keys: "Escape ctrl+c shift+Return ctrl+Return Return shift+Tab ctrl+semicolon", want: "^27u^99;5u^13;2u^13;5u\r^9;2u^59;5u"},
		{keys: "A alt+b ctrl+space F3 KP_Enter KP_Add KP_1 shift+Prior", want: "A^98;3u^32;5u^13~\r+1"},
		{layout: "ru", keys: "ctrl+" + keyC + " " + keyC, want: "^99;5uс"},
		{layout: "de", keys: keyLeftOfBackspace + " " + keyE + " " + keyAltGr + "+" + keyQ + " Escape", want: "é@^27u"},
		// Ctrl+0 is Heed's, and so is its release.
		{layout: "us", request: "\x1b[=7u", keys: "Escape a Return Up ctrl+0", want: "^27u^27;1:3ua^97;1:3u\r^A^1;1:3A"},
		{request: "\x1b[=25u", keys: "a Return Shift_L", want: "^97;;97u^13u^57441;2u"},
		{request: "\x1b[?1049h\x1b[>4m", keys: "Escape", want: "\x1b"},
		{request: "\x1b[?1049l", keys: "Escape", want: "^27u"},
		{request: "\x1bc", keys: "Escape ctrl+c", want: "\x1b\x03"},
		{layout: "ru", keys: "ctrl+" + keyC, want: "\x03"},
	} {
		if step.layout != "" {
			r.Output("setxkbmap", step.layout)
		}
		if step.request != "" {
			r.ask(step.request)
		}
		r.press(strings.Fields(step.keys)...)
		r.last = f5
		if step.request == "\x1b[=7u" {
			r.last += "\x1b[15;1:3~"
		}
		r.expect(strings.ReplaceAll(step.want, "^", "\x1b["))
	}
}
