//go:build window

package window

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// rawReader is a terminal that keeps every byte that it is sent.
type rawReader struct {
	*window
	file string
	// checked counts the bytes that earlier expectations covered.
	checked int
}

// openRawReader first prints setup, which may turn modes on.
func (w *window) openRawReader(setup string) *rawReader {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), "keys")
	script := `stty raw -echo; printf "$2` + markBackground + `listening\e[0m"; exec cat >"$1"`
	w.show(w.Open(api.NewTerminal{Command: []string{"bash", "-c", script, "bash", file, setup}}))
	w.awaitColour(mark)
	return &rawReader{window: w, file: file}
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
	const last = "\x1b[15~"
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
	keySemicolon, keySpace               = "47", "65"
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
