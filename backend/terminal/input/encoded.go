package input

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A program can ask for its keys in the kitty keyboard protocol, or with xterm's modifyOtherKeys.
// This file alone reads those encodings, and turns them into the plain bytes that everything else knows.

// The modifiers' bits. The parameter that carries them is one more than their sum.
const (
	shift, alt, ctrl = 1, 2, 4
	locks            = 64 | 128
)

const (
	released = 3
	// The kitty protocol numbers keys that have no character from firstSpecial to lastSpecial.
	firstSpecial, lastSpecial   = 57344, 63743
	firstLock, lastLock         = 57358, 57360
	firstKeypad                 = 57399
	firstModifier, lastModifier = 57441, 57454
	// keypad holds the characters from firstKeypad on. The keys of keypadMoves follow them.
	keypad = "0123456789./*-+\r=,"
	// maxEncoded is far above the longest key.
	maxEncoded = 64
)

var keypadMoves = [...]string{"D", "C", "A", "B", "5~", "6~", "H", "F", "2~", "3~", "E"}

// key is one encoded event.
type key struct {
	code, shifted, base rune
	modifiers, event    int
	text                string
	// old is the sequence without its event, for an arrow or function key.
	old string
}

// Plain returns what a terminal with no encoding would have sent for the same keys. That is nothing for a release.
func Plain(data []byte) []byte {
	plain, _ := decode(data, false)
	return plain
}

// CutAt returns what comes before a control key, in whichever encoding that is pressed.
func CutAt(data []byte, control byte) (before []byte, found bool) {
	for at := range data {
		if data[at] == control {
			return data[:at], true
		}
		if !hasPrefix(data[at:], csi) {
			continue
		}
		if k, length := parseKey(data[at:]); length > 0 {
			if text, _ := k.plain(); text == string(rune(control)) {
				return data[:at], true
			}
		}
	}
	return data, false
}

// decode replaces each encoded key outside a paste, and reports whether there was one. With onlyExact,
// a key stays as it is if its plain form is missing or is another key's, as that of Ctrl+I is Tab's.
func decode(data []byte, onlyExact bool) (plain []byte, found bool) {
	copied := 0
	for at := 0; ; {
		skipped := bytes.Index(data[at:], []byte(csi))
		if skipped < 0 {
			break
		}
		at += skipped
		if hasPrefix(data[at:], PasteStart) {
			_, rest, _ := bytes.Cut(data[at:], []byte(PasteEnd))
			at = len(data) - len(rest)
			continue
		}
		k, length := parseKey(data[at:])
		if length == 0 {
			at += len(csi)
			continue
		}
		found = true
		if text, isExact := k.plain(); isExact || !onlyExact {
			plain = append(append(plain, data[copied:at]...), text...)
			copied = at + length
		}
		at += length
	}
	if copied == 0 {
		return data, found
	}
	return append(plain, data[copied:]...), true
}

// parseKey reads the encoded key that data begins with. The length is zero for any other sequence.
func parseKey(data []byte) (k key, length int) {
	data = data[:min(len(data), maxEncoded)]
	end := len(data) - len(bytes.TrimLeft(data[len(csi):], "0123456789;:"))
	if end == len(data) || end == len(csi) {
		return key{}, 0
	}
	params := append(strings.Split(string(data[len(csi):end]), ";"), "", "")
	k.modifiers = max(int(number(params[1], 0))-1, 0) &^ locks
	k.event = int(number(params[1], 1))
	switch final := data[end]; {
	case final == 'u':
		k.code, k.shifted, k.base = number(params[0], 0), number(params[0], 1), number(params[0], 2)
		for i := 0; number(params[2], i) >= ' '; i++ {
			k.text += string(number(params[2], i))
		}
	case final == '~' && params[0] == "27" && params[2] != "":
		k.code = number(params[2], 0)
		k.shifted = k.code
	case strings.IndexByte("ABCDEFHPQS~", final) >= 0 && (k.event != 0 || number(params[1], 0) > 64):
		k.old = oldSequence(params[0], k.modifiers, final)
	default:
		return key{}, 0
	}
	return k, end + 1
}

// number returns one of a parameter's parts, or zero.
func number(param string, index int) rune {
	parts := strings.Split(param, ":")
	if index >= len(parts) {
		return 0
	}
	value, err := strconv.ParseInt(parts[index], 10, 32)
	if err != nil || value > unicode.MaxRune {
		return 0
	}
	return rune(value)
}

func oldSequence(first string, modifiers int, final byte) string {
	if modifiers != 0 {
		first += ";" + strconv.Itoa(modifiers+1)
	} else if final != '~' {
		first = ""
	}
	return csi + first + string(final)
}

// plain returns the key's plain form, and whether that means the same.
func (k key) plain() (text string, isExact bool) {
	onKeypad := int(k.code - firstKeypad)
	switch {
	case k.event == released, k.code >= firstLock && k.code <= lastLock, k.code >= firstModifier && k.code <= lastModifier:
		return "", true
	case k.old != "":
		return k.old, true
	case k.text != "" && k.modifiers&^shift == 0:
		return k.text, true
	case onKeypad >= 0 && onKeypad < len(keypad):
		k.code = rune(keypad[onKeypad])
	case onKeypad >= len(keypad) && onKeypad < len(keypad)+len(keypadMoves):
		return csi + keypadMoves[onKeypad-len(keypad)], k.modifiers == 0
	}
	if k.code == 0 || k.code >= firstSpecial && k.code <= lastSpecial || k.modifiers&^(shift|alt|ctrl) != 0 {
		return "", false
	}
	text, isExact = k.withoutAlt()
	if k.modifiers&alt != 0 && text != "" {
		return "\x1b" + strings.Replace(text, "\n", "\r", 1), isExact && k.code != '\x1b' && text != "\n"
	}
	return text, isExact
}

func (k key) withoutAlt() (text string, isExact bool) {
	held := k.modifiers &^ alt
	switch {
	case held == shift && k.code == '\r':
		return "\n", true
	case held == shift && k.code == '\t':
		return csi + "Z", true
	case isControl(k.code):
		return string(k.code), held == 0 || held == shift && k.code == '\x7f'
	case held == 0:
		return string(k.code), true
	case held == shift && k.shifted != 0:
		return string(k.shifted), true
	case held == shift:
		return string(unicode.ToUpper(k.code)), true
	}
	char := k.code
	if char >= utf8.RuneSelf && k.base != 0 { // Ctrl+C on a Russian layout
		char = k.base
	}
	if held&shift != 0 && k.shifted != 0 {
		char = k.shifted
	}
	return withCtrl(char, held&shift != 0)
}

// withCtrl follows xterm, which gives the digits from 2 to 8 the control characters that have no letter.
func withCtrl(char rune, isShifted bool) (text string, isExact bool) {
	const controlBits = 0x1f
	switch {
	case char < utf8.RuneSelf && unicode.IsLetter(char):
		if isShifted {
			return "", false
		}
		return string(char & controlBits), !strings.ContainsRune("imIM", char)
	case strings.ContainsRune(` @[\]^_`, char):
		return string(char & controlBits), true // Claude Code takes Ctrl+[ for Esc, as Vim does
	case char == '/':
		return "\x1f", true
	case char >= '2' && char <= '8' && !isShifted:
		return string("\x00\x1b\x1c\x1d\x1e\x1f\x7f"[char-'2']), false
	}
	return "", false
}
