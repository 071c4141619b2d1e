package prompt

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"heed/backend/terminal/input"
)

// The keys that line editors and the pty agree on.
const (
	keyCancel, keyEnd, keyRedraw, keyKillLine, keySuspend, keyQuit = 0x03, 0x04, 0x0c, 0x15, 0x1a, 0x1c
	keyBackspace, keyDelete, keyEscape                             = 0x08, 0x7f, 0x1b
)

// draft is what the keys since the last Enter have put on a line.
type draft struct {
	text []byte
	// edited is set by a key whose effect only the line editor knows, such as Tab or an arrow. Text is then not the line.
	edited bool
	// raw is set if a program was reading single keys, and so may have taken these.
	raw bool
}

func (d *draft) isEmpty() bool { return len(d.text) == 0 && !d.edited }

// line returns the line, or "" if it is not known.
func (d *draft) line() string {
	if d.edited {
		return ""
	}
	return string(d.text)
}

func (d *draft) mayStartWithSpace() bool {
	return bytes.HasPrefix(d.text, []byte(" ")) || d.edited && bytes.Contains(d.text, []byte(" "))
}

// lastCharacter is the last one typed that a screen would show, or "".
func (d *draft) lastCharacter() string {
	text := strings.TrimSpace(string(d.text))
	_, size := utf8.DecodeLastRuneInString(text)
	return text[len(text)-size:]
}

func (d *draft) add(text []byte) {
	if d.text = append(d.text, text[max(0, len(text)-maxLine):]...); len(d.text) >= maxLine {
		d.text, d.edited = bytes.Clone(d.text[len(d.text)-maxLine/2:]), true
	}
}

func (d *draft) press(key byte) {
	switch {
	case key == keyBackspace || key == keyDelete:
		_, size := utf8.DecodeLastRune(d.text)
		d.text = d.text[:len(d.text)-size]
	case key == keyKillLine:
		d.text = nil
	case key == keyRedraw:
	case key < ' ':
		d.edited = true
	default:
		d.add([]byte{key})
	}
}

// takeSequence takes the escape sequence or paste at the start of keys, and returns the rest.
func (d *draft) takeSequence(keys []byte) []byte {
	if pasted, isPaste := bytes.CutPrefix(keys, []byte(input.PasteStart)); isPaste {
		pasted, rest, _ := bytes.Cut(pasted, []byte(input.PasteEnd))
		d.add(pasted)
		return rest
	}
	end := min(len(keys), len("\x1bx"))
	if bytes.HasPrefix(keys, []byte("\x1b[")) || bytes.HasPrefix(keys, []byte("\x1bO")) {
		end += bytes.IndexFunc(keys[end:], func(r rune) bool { return r >= '@' }) + 1
	}
	d.edited = true
	return keys[end:]
}
