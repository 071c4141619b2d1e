package vt

import (
	"strings"

	"heed/backend/api"
)

// Size is a terminal's size in cells.
type Size struct{ Cols, Rows int }

// The largest terminal.
const (
	MaxCols = api.MaxCols
	MaxRows = api.MaxRows
)

// Valid reports whether a terminal can have this size.
func (s Size) Valid() bool {
	return s.Cols >= 1 && s.Cols <= MaxCols && s.Rows >= 1 && s.Rows <= MaxRows
}

// Modes are the switches that a program has thrown. The zero value is a new terminal's.
type Modes struct {
	Alternate, BracketedPaste, FocusReports, Synchronized bool
	ApplicationCursor, ApplicationKeypad                  bool
	CursorHidden, CursorBlink                             bool
	Origin, NoWrap, ReverseWrap, Insert, Newline          bool
	// Mouse and MouseEncoding hold the number of the mode in force, or zero.
	Mouse, MouseEncoding int
	Keyboard             Keyboard
}

// mode is a mode's number, negated for the few that are set without "?".
type mode int

const (
	modeInsert      mode = -4
	modeNewline     mode = -20
	modeOrigin      mode = 6
	modeKeypad      mode = 66
	modeSavedCursor mode = 1048
	modeFullScreen  mode = 1049
)

// lastCursorStyle is the steady bar. xterm.js keeps its shape for a higher number.
const lastCursorStyle = 6

// flag returns the field behind an on-off mode, and whether the field is true when the mode is reset.
func (m *Modes) flag(number mode) (field *bool, inverted bool) {
	switch number {
	case modeInsert:
		field = &m.Insert
	case modeNewline:
		field = &m.Newline
	case 1:
		field = &m.ApplicationCursor
	case modeOrigin:
		field = &m.Origin
	case 7:
		field, inverted = &m.NoWrap, true
	case 12:
		field = &m.CursorBlink
	case 25:
		field, inverted = &m.CursorHidden, true
	case 45:
		field = &m.ReverseWrap
	case modeKeypad:
		field = &m.ApplicationKeypad
	case 47, 1047, modeFullScreen:
		field = &m.Alternate
	case 1004:
		field = &m.FocusReports
	case 2004:
		field = &m.BracketedPaste
	case 2026:
		field = &m.Synchronized
	}
	return field, inverted
}

// choice returns the field behind a mode that displaces the others of its family.
func (m *Modes) choice(number mode) *int {
	switch number {
	case 9, 1000, 1002, 1003:
		return &m.Mouse
	case 1006, 1016:
		return &m.MouseEncoding
	}
	return nil
}

// get reports whether a mode is set, and whether xterm.js has it at all.
func (m *Modes) get(number mode) (set, known bool) {
	if field, inverted := m.flag(number); field != nil {
		return *field != inverted, true
	}
	if field := m.choice(number); field != nil {
		return *field == int(number), true
	}
	return true, number == modeSavedCursor
}

// State is all that governs how later output is shown, except the cursor's
// position and the tab stops. A copy is a snapshot.
type State struct {
	Size Size
	Modes
	Pen Pen

	// main and alternate hold what each screen has for itself.
	main, alternate buffer
	// charsets holds the designators of G0 to G3, with zero for ASCII.
	charsets    [4]byte
	shift       uint8
	cursorStyle int
	title, link string
	colours     *palette
}

type buffer struct {
	// top and bottom are the one-based scroll margins, or zero for the whole screen.
	top, bottom int
	saved       savedState
}

func (s *State) buffer() *buffer {
	if s.Alternate {
		return &s.alternate
	}
	return &s.main
}

// Margins returns the zero-based first and last rows that scroll.
func (s *State) Margins() (top, bottom int) {
	if b := s.buffer(); b.top != 0 {
		return b.top - 1, b.bottom - 1
	}
	return 0, s.Size.Rows - 1
}

// Resize changes the size, which clears the margins.
func (s *State) Resize(size Size) {
	s.Size = size
	s.main.top, s.main.bottom, s.alternate.top, s.alternate.bottom = 0, 0, 0, 0
}

// scrollsPlainly reports whether each line feed moves the main screen's text toward the scrollback.
func (s *State) scrollsPlainly() bool { return !s.Alternate && s.main.top == 0 }

// SetMode applies one parameter of a CSI h or l, and reports whether xterm.js has that mode.
func (s *State) SetMode(seq *Sequence, param int) bool {
	number, on := modeOf(seq, param), seq.Final == 'h'
	savesCursor := number == modeSavedCursor || number == modeFullScreen
	if savesCursor && on {
		s.saveCursor()
	}
	wasAlternate := s.Alternate
	if field, inverted := s.flag(number); field != nil {
		*field = on != inverted
	} else if field := s.choice(number); field != nil {
		*field = 0
		if on {
			*field = param
		}
	}
	if s.Alternate != wasAlternate {
		s.Keyboard = s.Keyboard.onScreen(s.Alternate)
	}
	if !s.Alternate {
		s.alternate.top, s.alternate.bottom = 0, 0
	}
	if savesCursor && !on {
		s.restoreCursor()
	}
	_, known := s.get(number)
	return known
}

func modeOf(seq *Sequence, param int) mode {
	if seq.Prefix == 0 {
		return mode(-param)
	}
	return mode(param)
}

// ApplyControl follows a C0 control, and reports whether it changes the state.
func (s *State) ApplyControl(code byte) bool {
	switch code {
	case shiftOut:
		s.shift = 1
	case shiftIn:
		s.shift = 0
	default:
		return false
	}
	return true
}

// ApplyLink follows the body of an OSC 8, and reports whether it is one that opens or closes a link.
func (s *State) ApplyLink(body string) bool {
	_, target, ok := strings.Cut(body, ";")
	if ok && target == "" {
		s.link = ""
	} else if ok {
		s.link = body
	}
	return ok
}

// ApplyEscape follows an escape sequence, and reports whether xterm.js acts on it.
func (s *State) ApplyEscape(seq *Sequence) bool {
	switch seq.Intermediate {
	case 0:
		return s.applyBareEscape(seq.Final)
	case '(', ')', '*', '+':
		return s.designate(seq.Intermediate-'(', seq.Final)
	case '-', '.':
		return s.designate(seq.Intermediate-',', seq.Final)
	case '%':
		if seq.Final != '@' && seq.Final != 'G' {
			return false
		}
		s.shift, s.charsets[0] = 0, 0
	default:
		return seq.Intermediate == '#' && seq.Final == '8'
	}
	return true
}

func (s *State) designate(set, designator byte) (known bool) {
	if _, _, known = charset(designator); !known {
		return false
	}
	if designator == 'B' {
		designator = 0
	}
	s.charsets[set] = designator
	return true
}

func (s *State) applyBareEscape(final byte) bool {
	switch final {
	case '7':
		s.saveCursor()
	case '8':
		s.restoreCursor()
	case '=', '>':
		s.ApplicationKeypad = final == '='
	case 'c':
		*s = State{Size: s.Size, title: s.title, colours: s.colours}
	case 'n':
		s.shift = 2
	case 'o':
		s.shift = 3
	case 'D', 'E', 'H', 'M':
	default:
		return false
	}
	return true
}

// ApplyCSI follows a control sequence other than a mode change, and reports whether it is one that sets state.
func (s *State) ApplyCSI(seq *Sequence) bool {
	switch seq.name() {
	case 'm':
		s.Pen.Apply(seq)
	case 's':
		s.saveCursor()
	case 'u':
		s.restoreCursor()
	case 'r':
		s.setMargins(seq.Param(0, 1), min(seq.Param(1, s.Size.Rows), s.Size.Rows))
	case ' '<<8 | 'q':
		if seq.Params[0] <= lastCursorStyle {
			s.cursorStyle = seq.Params[0]
		}
	case '"'<<8 | 'q':
		s.Pen.protect(seq.Params[0])
	case '!'<<8 | 'p':
		s.softReset()
	default:
		return false
	}
	return true
}

func (s *State) setMargins(top, bottom int) {
	if bottom <= top {
		return
	}
	if top == 1 && bottom == s.Size.Rows {
		top, bottom = 0, 0
	}
	b := s.buffer()
	b.top, b.bottom = top, bottom
}

func (s *State) softReset() {
	s.Modes = Modes{
		Alternate: s.Alternate, Mouse: s.Mouse, MouseEncoding: s.MouseEncoding,
		Newline: s.Newline, CursorBlink: s.CursorBlink,
	}
	b := s.buffer()
	b.top, b.bottom, b.saved.pen = 0, 0, Pen{}
	s.Pen, s.link, s.charsets, s.shift, s.cursorStyle = Pen{}, "", [4]byte{}, 0, 0
}
