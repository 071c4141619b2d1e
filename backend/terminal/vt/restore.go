package vt

import (
	"cmp"
	"fmt"
)

// Leftovers clears what outlives a full reset in xterm.js: a hidden cursor, newline mode and colours.
const Leftovers = modeLeftovers + "\x1b]104\a\x1b]110\a\x1b]111\a\x1b]112\a"

const modeLeftovers = "\x1b[?25h\x1b[20l"

// Restore returns the output that takes a terminal from the state from to this
// one. The pen, link and title are set whatever they were, because plain lines
// can change them. Only a change of screen, margins or origin moves the cursor.
func (s *State) Restore(from State) []byte {
	out := appendLink(s.Pen.appendTo(s.appendChanges(nil, from)), s.link)
	if s.title != "" {
		out = appendOSC(out, "2;"+s.title)
	}
	return out
}

// Lasting returns the state without what a program sets anew in each frame.
func (s *State) Lasting() State {
	lasting := *s
	lasting.Pen, lasting.link, lasting.Synchronized = Pen{}, "", false
	lasting.title = "" // it often holds a spinner
	lasting.main.saved.pen, lasting.alternate.saved.pen = Pen{}, Pen{}
	return lasting
}

// Resume is Restore that leaves the main screen's cursor where it is, unless origin mode has to be set.
func (s *State) Resume(from State) []byte {
	out := from.switchScreen(nil, s.Alternate)
	if !s.Alternate && !s.Origin {
		out = from.leaveOrigin(out)
	}
	if !s.Alternate && (s.main.top != from.main.top || s.main.bottom != from.main.bottom) {
		top, bottom := s.Margins()
		out = fmt.Appendf(out, "\x1b7\x1b[%d;%dr\x1b8", top+1, bottom+1)
		from.main.top, from.main.bottom = s.main.top, s.main.bottom
	}
	return append(out, s.Restore(from)...)
}

// leaveOrigin appends a soft reset if origin mode is set, and follows it. Resetting only
// that mode sends the cursor home, and a saved cursor would bring the mode back with it.
func (s *State) leaveOrigin(out []byte) []byte {
	if !s.Origin {
		return out
	}
	keyboard := s.Keyboard // other terminals keep it
	s.softReset()
	s.Keyboard = keyboard
	return append(out, "\x1b[!p\x1b[?7h"...) // some terminals stop wrapping at a soft reset
}

// Release returns the output that undoes what a program held when it died, or
// nothing if it held no mode. Colours and the cursor's style may be the user's own, and stay.
func (s *State) Release() []byte {
	target := State{Size: s.Size, cursorStyle: s.cursorStyle, colours: s.colours}
	target.CursorBlink = s.CursorBlink
	if s.Modes == target.Modes && s.main.top == 0 {
		return nil
	}
	return s.returnTo(target)
}

// ReleaseInput returns the output that stops mouse, focus and key reports, and leaves the screen as it is.
func (s *State) ReleaseInput() []byte {
	target := *s
	target.Mouse, target.MouseEncoding, target.FocusReports, target.Synchronized = 0, 0, false, false
	target.Keyboard = Keyboard{}
	return target.appendChanges(nil, *s)
}

// Undo returns the output that takes a terminal back to a new one's state, keeping its text and title.
func (s *State) Undo() []byte { return s.returnTo(State{Size: s.Size}) }

// returnTo keeps the main screen's cursor in place, though clearing margins or origin sends it home.
func (s *State) returnTo(target State) []byte {
	from := *s
	out := from.switchScreen(nil, false)
	out = from.Keyboard.appendPops(out)
	out = from.leaveOrigin(out)
	if s.main.top != 0 || s.alternate.top != 0 { // most terminals share margins between the screens
		out = append(out, "\x1b7\x1b[r\x1b8"...)
		from.main.top, from.main.bottom = 0, 0
	}
	return append(out, target.Restore(from)...)
}

// switchScreen appends the change to the given screen, if it is one, and follows it.
func (s *State) switchScreen(out []byte, alternate bool) []byte {
	if s.Alternate == alternate {
		return out
	}
	seq := Sequence{Prefix: '?', Final: modeFinal(alternate)}
	keyboard := s.Keyboard
	s.SetMode(&seq, int(modeFullScreen))
	return keyboard.appendSwitch(out, appendMode(nil, modeFullScreen, alternate), s.Keyboard)
}

func (s *State) appendChanges(out []byte, from State) []byte {
	out = from.switchScreen(out, s.Alternate)
	out = s.appendModes(out, from.Modes)
	if now, was := s.buffer(), from.buffer(); now.top != was.top || now.bottom != was.bottom {
		top, bottom := s.Margins()
		out = fmt.Appendf(out, "\x1b[%d;%dr", top+1, bottom+1)
	}
	for i, charset := range s.charsets {
		if charset != from.charsets[i] {
			out = append(out, esc, "()*+"[i], cmp.Or(charset, 'B'))
		}
	}
	if s.shift != from.shift {
		out = append(out, [...]string{"\x0f", "\x0e", "\x1bn", "\x1bo"}[s.shift]...)
	}
	if s.cursorStyle != from.cursorStyle {
		out = fmt.Appendf(out, "\x1b[%d q", s.cursorStyle)
	}
	return s.colours.appendChanges(out, from.colours)
}

func (m *Modes) appendModes(out []byte, from Modes) []byte {
	for _, number := range [...]mode{modeInsert, modeNewline, 1, modeOrigin, 7, 12, 25, 45, modeKeypad, 1004, 2004, 2026} {
		now, _ := m.get(number)
		if was, _ := from.get(number); now != was {
			out = appendMode(out, number, now)
		}
	}
	out = m.Keyboard.appendChanges(out, from.Keyboard)
	out = appendChoice(out, m.Mouse, from.Mouse, 1003, 1002, 1000, 9)
	return appendChoice(out, m.MouseEncoding, from.MouseEncoding, 1016, 1006)
}

// appendChoice resets the whole family first, since some terminals keep a flag for each member.
func appendChoice(out []byte, now, was int, family ...mode) []byte {
	if now == was {
		return out
	}
	if was != 0 {
		for _, number := range family {
			out = appendMode(out, number, false)
		}
	}
	if now != 0 {
		out = appendMode(out, mode(now), true)
	}
	return out
}

func modeFinal(on bool) byte {
	if on {
		return 'h'
	}
	return 'l'
}

func appendMode(out []byte, number mode, on bool) []byte {
	switch {
	case number == modeKeypad && on: // more terminals know this form
		return append(out, "\x1b="...)
	case number == modeKeypad:
		return append(out, "\x1b>"...)
	case number < 0:
		return fmt.Appendf(out, "\x1b[%d%c", -number, modeFinal(on))
	default:
		return fmt.Appendf(out, "\x1b[?%d%c", number, modeFinal(on))
	}
}

func appendLink(out []byte, link string) []byte { return appendOSC(out, "8;"+cmp.Or(link, ";")) }

func appendOSC(out []byte, body string) []byte {
	return append(append(append(out, "\x1b]"...), body...), stringEnd...)
}
