package input

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

// encodedKeys maps what follows CSI to the plain key that it stands for.
var encodedKeys = map[string]string{
	"27u": "\x1b", "27;1:2u": "\x1b", "27;129u": "\x1b", "91;5u": "\x1b", "13u": "\r", "57414u": "\r", "127u": "\x7f", "9;2u": "\x1b[Z",
	"13;2u": "\n", "27;2;13~": "\n", "13;3u": "\x1b\r",
	"99;5u": "\x03", "99;69:2u": "\x03", "27;5;99~": "\x03", "1089::99;5u": "\x03", "122;5u": "\x1a", "100;5u": "\x04",
	"117;5u": "\x15", "32;5u": "\x00", "92;5u": "\x1c", "47;5u": "\x1f", "54:94;6u": "\x1e", "98;3u": "\x1bb", "27;7;98~": "\x1b\x02",
	"121u": "y", "121;2u": "Y", "49:33;2u": "!", "50;;50u": "2", "57400;129u": "1", "0;;104:105u": "hi", "27;2;89~": "Y",
	"1;1:2A": "\x1b[A", "1;129A": "\x1b[A", "1;5:1C": "\x1b[1;5C", "3;1:2~": "\x1b[3~", "57419u": "\x1b[A",

	"27;1:3u": "", "99;5:3u": "", "13;1:3u": "", "49;1:3u": "", "1;1:3A": "", "3;1:3~": "", "57441;2u": "", "57358u": "",
}

func TestAnEncodedKeyMeansWhatItsPlainFormDoes(t *testing.T) {
	for encoded, plain := range encodedKeys {
		got, want := Classify([]byte(csi+encoded)), Classify([]byte(plain))
		if string(got.Written()) != csi+encoded || string(got.Bytes) != plain {
			t.Errorf("%s is written as %q and read as %q, want %q", encoded, got.Written(), got.Bytes, plain)
		}
		if want.Bytes, want.Encoded = got.Bytes, got.Encoded; !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %+v, want %+v", encoded, got, want)
		}
	}
}

func TestAKeyThatAProgramTellsApartIsNotTakenForAnother(t *testing.T) {
	for encoded, plain := range map[string]string{
		"109;5u": "\r", "51;5u": "\x1b", "99:67;6u": "", "99;9u": "", "46;5u": "", "57376u": "",
	} {
		data := []byte(csi + encoded)
		if got := Classify(data); got.Class != Move || got.Edit != Strays || string(Plain(data)) != plain {
			t.Errorf("%s is %+v, and plainly %q", encoded, got, Plain(data))
		}
	}
}

func TestOnlyKeysAreDecoded(t *testing.T) {
	const others = "a\x1b[I\x1b[1;5A\x1b[15~\x1b[u\x1b[?7u" + PasteStart + "\x1b[27u" + PasteEnd
	if got := Plain([]byte(others + "\x1b[97;1:3u\x1b[27u" + others + "\x1b[27")); string(got) != others+"\x1b"+others+"\x1b[27" {
		t.Errorf("got %q", got)
	}
}

func TestAControlKeyIsFoundInEveryEncoding(t *testing.T) {
	for key, want := range map[string]bool{
		"\x1c": true, "\x1b[92;5u": true, "\x1b[92;133:1u": true, "\x1b[27;5;92~": true, "\x1b[1105::92;5u": true,
		"\x1b[92;5:3u": false, "\x1b[92u": false, "\x1b[92;7u": false,
	} {
		before, found := CutAt([]byte("\x1b[57442;5ua"+key), 0x1c)
		if found != want || found && string(before) != "\x1b[57442;5ua" {
			t.Errorf("%q: found %v after %q", key, found, before)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for encoded := range encodedKeys {
		f.Add(csi + encoded)
	}
	f.Fuzz(func(t *testing.T, data string) {
		plain := Plain([]byte(data))
		if len(plain) > len(data) || !strings.Contains(data, csi) && string(plain) != data {
			t.Errorf("it became %q", plain)
		}
		if before, _ := CutAt([]byte(data), ctrlC); !strings.HasPrefix(data, string(before)) || bytes.IndexByte(before, ctrlC) >= 0 {
			t.Errorf("it was cut to %q", before)
		}
	})
}
