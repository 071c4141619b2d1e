package input

import (
	"reflect"
	"testing"
)

var samples = map[string]struct {
	data string
	want Keys
}{
	"nothing":               {"", Keys{}},
	"focus":                 {"\x1b[I", Keys{}},
	"focus lost and gained": {"\x1b[O\x1b[I", Keys{}},
	"the theme":             {"\x1b[?997;1n", Keys{}},

	"SGR motion":          {"\x1b[<35;10;5M\x1b[<35;11;5M", Keys{Mouse: true}},
	"SGR wheel":           {"\x1b[<64;10;5M", Keys{Mouse: true}},
	"SGR press":           {"\x1b[<0;10;5M", Keys{Mouse: true, Click: true}},
	"SGR release":         {"\x1b[<0;10;5m", Keys{Class: Choice, Mouse: true, Click: true}},
	"SGR other release":   {"\x1b[<2;10;5m", Keys{Mouse: true}},
	"urxvt motion":        {"\x1b[67;10;5M", Keys{Mouse: true}},
	"urxvt press":         {"\x1b[32;10;5M", Keys{Mouse: true, Click: true}},
	"X10 press":           {"\x1b[M !!", Keys{Mouse: true, Click: true}},
	"X10 beyond ASCII":    {"\x1b[MC\xc3\xa9", Keys{Mouse: true}},
	"X10 cut short":       {"\x1b[M ", Keys{Class: Move, Edit: Strays}},
	"a key after reports": {"\x1b[I\x1b[<35;1;1Ma", Keys{Class: Text, Edit: Inserts, Mouse: true}},

	"a letter":        {"é", Keys{Class: Text, Edit: Inserts}},
	"y":               {"y", Keys{Class: Yes, Edit: Inserts}},
	"a digit":         {"2", Keys{Class: Choice, Edit: Inserts}},
	"a word":          {"yes", Keys{Class: Text, Edit: Inserts}},
	"an arrow":        {"\x1b[A", Keys{Class: Move, Edit: Strays}},
	"Tab":             {"\t", Keys{Class: Move, Edit: Strays}},
	"Ctrl-A":          {"\x01", Keys{Class: Text, Edit: Strays}},
	"Backspace":       {"\x7f\b", Keys{Class: Text, Edit: Erases}},
	"Esc":             {"\x1b", Keys{Class: Cancel, Edit: Erases}},
	"Ctrl-C":          {"\x03", Keys{Class: Cancel, Edit: Erases, Interrupt: true, Quit: true}},
	"Ctrl-C in text":  {"a\x03", Keys{Class: Text, Edit: Strays, Interrupt: true, Quit: true}},
	"Ctrl-D":          {"\x04", Keys{Class: Text, Edit: Strays, Quit: true}},
	"Enter":           {"\r", Keys{Class: Submit, Edit: Enters}},
	"a line":          {"ls\r", Keys{Class: Submit, Edit: Enters}},
	"a script's line": {"ls\n", Keys{Class: Submit, Edit: Strays}},
	"Shift+Enter":     {"\n", Keys{Class: Text, Edit: Strays}},
	"Alt+Enter":       {"\x1b\r", Keys{Class: Move, Edit: Strays}},

	"a paste":           {PasteStart + "a\rb\r" + PasteEnd, Keys{Class: Text, Edit: Inserts}},
	"an open paste":     {PasteStart + "a\r", Keys{Class: Text, Edit: Inserts}},
	"a paste and Enter": {PasteStart + "a" + PasteEnd + "\r", Keys{Class: Submit, Edit: Enters}},
	"a pasted report":   {PasteStart + "\x1b[<0;1;1m" + PasteEnd, Keys{Class: Text, Edit: Inserts}},
}

func TestClassify(t *testing.T) {
	for name, sample := range samples {
		want := sample.want
		want.Bytes = []byte(sample.data)
		if got := Classify(want.Bytes); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %+v, want %+v", name, got, want)
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		keys := Classify([]byte(data))
		if string(keys.Written()) != data {
			t.Errorf("the bytes became %q", keys.Written())
		}
		if keys.Class == Report && keys.HasKey() {
			t.Errorf("a report holds a key: %+v", keys)
		}
		if keys.Edit == Enters && keys.Class != Submit {
			t.Errorf("Enter submits nothing: %+v", keys)
		}
		after := Classify([]byte("\x1b[I" + data))
		after.Bytes, after.Encoded = keys.Bytes, keys.Encoded
		if !reflect.DeepEqual(after, keys) {
			t.Errorf("a report of focus turns %+v into %+v", keys, after)
		}
	})
}
