package tracker

import (
	"bytes"
	"time"

	"heed/backend/terminal/input"
)

// maxTyped is enough of a line to recognise a slash command.
const maxTyped = 16

// terminal holds what is known of the terminal itself, whichever program has it.
type terminal struct {
	// now is the time of the current signal.
	now time.Time
	// knownAt is the latest time at which the screen was known, or did not matter. Every wait is measured
	// against it, and so ends only once the screen has been read.
	knownAt time.Time
	// unread is set by output, and cleared by the look at the screen at lookedAt.
	unread   bool
	lookedAt time.Time

	// outputAt is the last output that was not the echo of a key.
	outputAt time.Time
	// runAt is when the current run of output began, and animatedAt when a run was last long enough to be an animation.
	runAt, animatedAt time.Time

	// keyAt is the last key, and cancelAt the last Esc or Ctrl-C since a line was submitted.
	keyAt, cancelAt time.Time
	lastKey         input.Class
	line            typedLine
	keysMayBeUnseen bool
}

func (t *terminal) hasPassed(at time.Time) bool { return !t.knownAt.Before(at) }

// within reports whether something happened in the last stretch of time.
func (t *terminal) within(stretch time.Duration, at time.Time) bool { return t.now.Sub(at) < stretch }

// cancelledAround reports whether the user pressed Esc or Ctrl-C just before a time, or has since.
func (t *terminal) cancelledAround(at time.Time) bool { return at.Sub(t.cancelAt) < cancelWindow }

// answeredSince reports whether the user's last key came after a time, and is one that closes a dialog.
func (t *terminal) answeredSince(at time.Time) bool {
	return t.keyAt.After(at) && t.lastKey != input.Text && t.lastKey != input.Move
}

func (t *terminal) noteOutput() {
	t.unread = true
	if t.within(echoDelay, t.keyAt) {
		return
	}
	if !t.within(stillness, t.outputAt) {
		t.runAt = t.now
	} else if !t.within(stillness, t.runAt) {
		t.animatedAt = t.now
	}
	t.outputAt = t.now
}

// press notes a key, and returns the line that it submitted.
func (t *terminal) press(class input.Class, keys []byte) (submitted typedLine) {
	t.keyAt, t.lastKey = t.now, class
	t.line.take(keys)
	switch class {
	case input.Cancel:
		t.cancelAt, t.line.menuOpen = t.now, false
	case input.Submit:
		submitted = t.line
		t.cancelAt, t.line = time.Time{}, typedLine{}
	}
	return submitted
}

// typedLine follows the start of the line that the user is typing.
type typedLine struct {
	start string
	// isUnsure is set once a key such as Tab, an arrow or Ctrl-W may have made start into something else.
	isUnsure bool
	// menuOpen is set while the word being typed is one that agents complete from a menu: /command or @file.
	menuOpen bool
}

func (l *typedLine) take(keys []byte) {
	const ctrlC, ctrlU, backspace = 0x03, 0x15, 0x7f
	keys = bytes.TrimSuffix(bytes.TrimPrefix(keys, []byte(input.PasteStart)), []byte(input.PasteEnd))
	for _, b := range keys[:min(len(keys), maxTyped)] {
		switch {
		case b == '\r' || b == '\n':
			return
		case b == ctrlC || b == ctrlU:
			*l = typedLine{}
		case b == backspace:
			l.start = l.start[:max(len(l.start)-1, 0)]
			l.isUnsure = l.isUnsure && l.start != ""
		case b < ' ':
			l.isUnsure = l.start != ""
		case len(l.start) < maxTyped:
			l.start += string(rune(b))
		}
		if b == '\x1b' { // the rest is the key's name
			return
		}
		staysInWord := b > ' ' && l.start != ""
		l.menuOpen = l.start == "/" || b == '@' || l.menuOpen && staysInWord
	}
}
