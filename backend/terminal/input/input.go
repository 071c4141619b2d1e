// Package input describes what is sent to a terminal: the bytes, who sent them, and
// what they may mean to a program. It does no I/O, and knows no particular program.
package input

import "bytes"

// Keys is one write to a terminal. It is classified once, by Classify, for all who follow it.
type Keys struct {
	// Bytes are the keys in their plain form, however they were encoded, and without releases.
	Bytes []byte
	// Encoded is the write itself if it holds an encoded key, and otherwise nil.
	Encoded []byte
	Origin  Origin
	Class   Class
	Edit    Edit
	// Mouse is set if the mouse is reported, and Click if that is about its first button.
	Mouse, Click bool
	// Interrupt is set if Ctrl-C is among the keys, and Quit if that or Ctrl-D is.
	Interrupt, Quit bool
}

// HasKey is false for a write of reports alone: those of focus, the mouse, the theme and a key's release.
func (k Keys) HasKey() bool { return k.Edit != NoEdit }

// Written is what the program gets.
func (k Keys) Written() []byte {
	if k.Encoded != nil {
		return k.Encoded
	}
	return k.Bytes
}

// IsUse says whether the user has turned to the terminal. Leaving it is no use, nor is a pointer that passes over it.
func (k Keys) IsUse() bool { return k.HasKey() || k.Click || k.GainsFocus() }

// GainsFocus is true for that report alone.
func (k Keys) GainsFocus() bool { return string(k.Bytes) == focusGained }

// LosesFocus is true for that report alone.
func (k Keys) LosesFocus() bool { return string(k.Bytes) == focusLost }

// Origin is who sent keys.
type Origin int

// The origins.
const (
	// FromUser is a view or `heed type`.
	FromUser Origin = iota
	// FromMessage is the paste of a message, or the Enter after it.
	FromMessage
	// FromHeed is a line that Heed types into a shell.
	FromHeed
)

// Class is what keys may mean to an agent.
type Class int

// The classes. Memos hold their numbers, so a new one goes last.
const (
	// Report is not a key: the terminal tells of focus, the theme, the mouse in passing, or a key's release.
	Report Class = iota
	Text
	// Move is an arrow, Tab or another key that picks nothing.
	Move
	// Submit ends with Enter.
	Submit
	// Yes and Choice can answer a dialog with one stroke, or a click.
	Yes
	Choice
	// Cancel is Esc or Ctrl-C.
	Cancel
)

// Edit is what keys do to the text in a prompt box.
type Edit int

// The edits.
const (
	// NoEdit is a write of reports alone.
	NoEdit Edit = iota
	// Inserts is plain text, or a paste.
	Inserts
	// Erases is any of erasingKeys, which leave the cursor at the end of the text.
	Erases
	// Enters ends with the Enter key itself. A script's LF may only begin a new line.
	Enters
	// Strays is any other key, after which the cursor may be anywhere in the text.
	Strays
)

// PasteStart and PasteEnd enclose a bracketed paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

const (
	ctrlC = 0x03
	// cancelKeys are Esc and Ctrl-C.
	cancelKeys = "\x1b\x03"
	// quitKeys are Ctrl-C and Ctrl-D.
	quitKeys = "\x03\x04"
	// erasingKeys are Backspace in both its forms, Ctrl-C, Ctrl-U, Ctrl-W and Esc.
	erasingKeys = "\x7f\b\x03\x15\x17\x1b"
)

// Classify describes one write, as coming from the user.
func Classify(data []byte) Keys {
	plain, isEncoded := decode(data, true)
	reported, typed := cutReports(plain)
	keys := Keys{Bytes: plain, Mouse: reported.mouse, Click: reported.click}
	if isEncoded {
		keys.Encoded = data
	}
	if len(typed) == 0 {
		if reported.release {
			keys.Class = Choice
		}
		return keys
	}
	keys.Class = classOf(typed)
	keys.Edit = editOf(typed, keys.Class)
	keys.Interrupt = bytes.IndexByte(typed, ctrlC) >= 0
	keys.Quit = bytes.ContainsAny(typed, quitKeys)
	return keys
}

func classOf(typed []byte) Class {
	switch {
	case consistsOf(typed, cancelKeys):
		return Cancel
	case submits(typed):
		return Submit
	case len(typed) == 1 && consistsOf(typed, "1yY"):
		return Yes
	case len(typed) == 1 && consistsOf(typed, "23456789nN"):
		return Choice
	case hasPrefix(typed, PasteStart):
		return Text
	case typed[0] == '\t' || typed[0] == '\x1b':
		return Move
	}
	return Text
}

// submits tells Enter from Alt+Enter and from a line end within a paste. A lone
// LF is Shift+Enter, but after text it comes from a script and means Enter.
func submits(typed []byte) bool {
	endsWithEnter := hasSuffix(typed, "\r") && !hasSuffix(typed, "\x1b\r")
	endsLine := len(typed) > 1 && hasSuffix(typed, "\n")
	return (endsWithEnter || endsLine) && !endsInPaste(typed)
}

func endsInPaste(typed []byte) bool {
	return bytes.LastIndex(typed, []byte(PasteStart)) > bytes.LastIndex(typed, []byte(PasteEnd))
}

func editOf(typed []byte, class Class) Edit {
	switch {
	case class == Submit && hasSuffix(typed, "\r"):
		return Enters
	case hasPrefix(typed, PasteStart) || !bytes.ContainsFunc(typed, isControl):
		return Inserts
	case consistsOf(typed, erasingKeys):
		return Erases
	}
	return Strays
}

func isControl(r rune) bool { return r < ' ' || r == '\x7f' }

func consistsOf(data []byte, set string) bool   { return len(bytes.TrimLeft(data, set)) == 0 }
func hasPrefix(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
func hasSuffix(data []byte, suffix string) bool { return bytes.HasSuffix(data, []byte(suffix)) }
