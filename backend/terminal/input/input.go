// Package input describes what is sent to a terminal: the bytes, who sent them, and
// what they may mean to a program. It does no I/O, and knows no particular program.
package input

import "bytes"

// Keys is one write to a terminal. It is classified once, by Classify, for all who follow it.
type Keys struct {
	Bytes []byte
	Class Class
}

// Class is what keys may mean to an agent.
type Class int

// The classes.
const (
	// Report is not a key: the terminal tells of focus, or of the mouse in passing.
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

// PasteStart and PasteEnd enclose a bracketed paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

// Classify describes one write.
func Classify(data []byte) Keys { return Keys{Bytes: data, Class: classOf(data)} }

func classOf(data []byte) Class {
	switch {
	case len(data) == 0 || string(data) == "\x1b[I" || string(data) == "\x1b[O":
		return Report
	case bytes.HasPrefix(data, []byte("\x1b[<")):
		return classOfMouse(data)
	case len(bytes.Trim(data, "\x1b\x03")) == 0:
		return Cancel
	case submits(data):
		return Submit
	case len(data) == 1 && bytes.ContainsAny(data, "1yY"):
		return Yes
	case len(data) == 1 && bytes.ContainsAny(data, "23456789nN"):
		return Choice
	case data[0] == '\t' || data[0] == '\x1b' && !bytes.HasPrefix(data, []byte(PasteStart)):
		return Move
	}
	return Text
}

// classOfMouse counts only the release of the first button.
func classOfMouse(data []byte) Class {
	if bytes.Contains(data, []byte("\x1b[<0;")) && bytes.HasSuffix(data, []byte("m")) {
		return Choice
	}
	return Report
}

// submits tells Enter from Alt+Enter and from a line end within a paste. A lone
// LF is Shift+Enter, but after text it comes from a script and means Enter.
func submits(data []byte) bool {
	if bytes.LastIndex(data, []byte(PasteStart)) > bytes.LastIndex(data, []byte(PasteEnd)) {
		return false
	}
	return bytes.HasSuffix(data, []byte("\r")) && !bytes.HasSuffix(data, []byte("\x1b\r")) ||
		len(data) > 1 && bytes.HasSuffix(data, []byte("\n"))
}
