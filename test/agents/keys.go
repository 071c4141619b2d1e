package agents

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

// The kitty keyboard protocol's flags, and its numbers for the modifiers.
const (
	disambiguate, eventTypes, allKeys = 1, 2, 8
	unmodified, withShift, withCtrl   = 1, 2, 5
)

// typeAsWindow sends what the window would. Like the window, it learns from a replay how the program wants
// its keys, and sends a release through its view, so that the daemon drops one that comes too late.
func (t *Tab) typeAsWindow(keys string) {
	t.t.Helper()
	ctx := context.Background()
	view, err := t.Lab.Client.Attach(ctx, t.ID)
	testkit.Must(t.t, err)
	defer view.Close()
	scanner := vt.NewScanner(vt.Size{Cols: vt.MaxCols, Rows: vt.MaxRows}, vt.Discard{})
	for isLive := false; !isLive; {
		encoded, err := view.Read(ctx)
		testkit.Must(t.t, err)
		received, err := frame.DecodeFromDaemon(encoded)
		testkit.Must(t.t, err)
		if received.Kind == api.FrameOutput {
			scanner.Inject(received.Output)
			testkit.Must(t.t, view.Write(ctx, frame.Ack(len(received.Output))))
		}
		isLive = received.Kind == api.FrameLive
	}
	press, release := encode(keys, scanner.State().Keyboard)
	testkit.Must(t.t, t.Lab.Client.Type(ctx, t.ID, press))
	if release != "" {
		testkit.Must(t.t, view.Write(ctx, frame.Input([]byte(release))))
	}
}

// encode follows the page's encoding.ts, for the keys that tests press. Text of several characters stays as it is, as from an input method.
func encode(plain string, keyboard vt.Keyboard) (press, release string) {
	code, modifiers, final := keyFor(plain)
	flags := keyboard.Flags()
	isKitty := flags&(disambiguate|eventTypes|allKeys) != 0
	switch {
	case code == 0:
		return plain, ""
	case !isKitty && (keyboard.Level > 1 && modifiers == withCtrl || keyboard.Level > 0 && plain == "\n"):
		return fmt.Sprintf("\x1b[27;%d;%d~", modifiers, code), ""
	case !isKitty, flags&allKeys == 0 && strings.ContainsAny(plain, "\r\t\x7f"):
		return plain, ""
	}
	if flags&eventTypes != 0 {
		release = fmt.Sprintf("\x1b[%d;%d:3%c", code, modifiers, final)
	}
	switch {
	case final != 'u', flags&allKeys == 0 && unicode.IsPrint(rune(plain[0])):
		return plain, release
	case modifiers == unmodified:
		return fmt.Sprintf("\x1b[%du", code), release
	}
	return fmt.Sprintf("\x1b[%d;%du", code, modifiers), release
}

// keyFor names the one key that sends plain. The code is zero if there is none.
func keyFor(plain string) (code rune, modifiers int, final byte) {
	switch {
	case plain == Up || plain == Down:
		return 1, unmodified, plain[2]
	case plain == "\x1b[Z":
		return '\t', withShift, 'u'
	case plain == "\n":
		return '\r', withShift, 'u'
	case len(plain) != 1:
		return 0, 0, 0
	}
	switch char := rune(plain[0]); {
	case unicode.IsUpper(char):
		return unicode.ToLower(char), withShift, 'u'
	case char < ' ' && !strings.ContainsRune("\r\t\x1b", char):
		return char + 'a' - 1, withCtrl, 'u'
	default:
		return char, unmodified, 'u'
	}
}
