package vt

import (
	"bytes"
	"fmt"

	"heed/backend/api"
)

// maxCount bounds a repeat count: no screen needs more, and xterm.js loops over whatever it is given.
const maxCount = MaxCols

// Piece is a stretch of output for the journal. It holds only whole characters and sequences.
type Piece struct {
	Data []byte
	// Plain is set when Data only writes along the current line and moves down
	// the main screen, and changes no state but the pen, link and title.
	Plain bool
	// Alternate is set when Data lies between the switches to and from the alternate screen.
	Alternate bool
	// After is the state that Data leaves.
	After *State
}

// Host is the terminal that a Scanner works for. It must not keep what it is passed.
type Host interface {
	// Show takes output that every view gets, now or in a replay.
	Show(Piece)
	// Flash takes a bell or a clipboard write, which only present views get.
	Flash(data []byte)
	// Reply takes the answer to a query.
	Reply(data []byte)
	// Cursor returns the zero-based position after all that was shown.
	Cursor() (col, row int)
}

// Scanner sorts one terminal's output into pieces, replies and events.
type Scanner struct {
	parser Parser
	scan   scan
}

// scan is the Scanner's Handler.
type scan struct {
	host   Host
	look   api.Appearance
	state  State
	titles []string
	events []Event
	mute   bool

	listener     Listener
	colourDigest uint32

	// The piece being built.
	out                    []byte
	unskippable, alternate bool
}

// NewScanner returns a scanner for a new terminal.
func NewScanner(size Size, host Host) *Scanner {
	return &Scanner{scan: scan{host: host, state: State{Size: size}}}
}

// State returns the state after all output so far.
func (s *Scanner) State() *State { return &s.scan.state }

// SetAppearance sets what colour and pixel queries are answered with.
func (s *Scanner) SetAppearance(look api.Appearance) {
	s.scan.look = look
	s.scan.colourDigest = s.scan.digestColours()
}

// Scan takes the program's next output, and appends its events to events.
func (s *Scanner) Scan(data []byte, events []Event) []Event {
	s.scan.events = events
	s.feed(&s.parser, data)
	return s.scan.events
}

// Inject takes whole sequences that are not the program's. They give no events
// or replies, and a sequence that the program has left unfinished stays so.
func (s *Scanner) Inject(data []byte) {
	s.scan.events, s.scan.mute = nil, true
	s.feed(new(Parser), data)
	s.scan.mute = false
}

// Reset follows a panic. It forgets all that is unfinished, and goes back to the state after the last piece that was shown.
func (s *Scanner) Reset(shown State) {
	old := s.scan
	*s = Scanner{scan: scan{host: old.host, look: old.look, state: shown, alternate: shown.Alternate}}
	s.scan.listener, s.scan.colourDigest = old.listener, old.colourDigest
}

// feed ends a piece at the last line feed, which gives the journal its restart points.
func (s *Scanner) feed(parser *Parser, data []byte) {
	lines := bytes.LastIndexByte(data, '\n') + 1
	parser.Feed(data[:lines], &s.scan)
	s.scan.flush()
	parser.Feed(data[lines:], &s.scan)
	s.scan.flush()
}

func (s *scan) flush() {
	if len(s.out) > 0 {
		plain := !s.unskippable && s.state.scrollsPlainly()
		s.host.Show(Piece{Data: s.out, Plain: plain, Alternate: s.alternate, After: &s.state})
	}
	s.out, s.unskippable, s.alternate = s.out[:0], false, s.state.Alternate
}

// pass adds output that keeps the piece from being plain.
func (s *scan) pass(data []byte) {
	s.out = append(s.out, data...)
	s.unskippable = s.unskippable || len(data) > 0
}

// passChange adds output that gives the state next. A switch of screens
// belongs to the main screen's part, so that the other can be dropped.
func (s *scan) passChange(data []byte, next *State) {
	switches := next.Alternate != s.state.Alternate
	if switches && s.alternate {
		s.flush()
		s.alternate = false
	}
	if switches {
		data = s.state.Keyboard.appendSwitch(nil, data, next.Keyboard)
	}
	s.pass(data)
	if !switches {
		s.setKeyboard(next.Keyboard)
	}
	s.state = *next
	if switches {
		s.flush()
	}
}

func (s *scan) emit(kind Kind, text string) {
	s.events = append(s.events, Event{Kind: kind, Text: text})
}

func (s *scan) Text(text []byte) { s.out = append(s.out, text...) }

func (s *scan) Control(code byte) {
	if code == bel {
		s.emit(Bell, "")
		s.host.Flash([]byte{bel})
	} else if s.state.ApplyControl(code) {
		s.pass([]byte{code})
	}
}

func (s *scan) Escape(seq *Sequence) {
	next := s.state
	switch {
	case seq.name() == 'Z':
		s.reply(primaryAttributes)
	case !next.ApplyEscape(seq):
	case seq.name() == 'c':
		s.setColourReports(false)
		s.passChange([]byte("\x1bc"+modeLeftovers), &next)
	case seq.Intermediate == '(' && next.charsets == s.state.charsets:
		s.Text(seq.Raw) // terminfo ends every colour with this
	default:
		s.passChange(seq.Raw, &next)
	}
}

func (s *scan) CSI(seq *Sequence) {
	switch seq.name() {
	case 'm':
		s.state.Pen.Apply(seq)
		s.Text(withColourSpaces(seq))
	case 'K', 'C', 'D', 'G', 'X', '`', 'a':
		s.Text(seq.Raw)
	case 'A', 'B', 'E', 'F', 'H', 'J', 'P', '@', 'd', 'e', 'f', 'g',
		'?'<<16 | 'J', '?'<<16 | 'K', ' '<<8 | '@', ' '<<8 | 'A', '\''<<8 | '}', '\''<<8 | '~':
		s.pass(seq.Raw)
	case 'I', 'L', 'M', 'S', 'T', 'Z', 'b':
		s.pass(fmt.Appendf(nil, "\x1b[%d%c", min(seq.Param(0, 1), maxCount), seq.Final))
	case 't':
		s.windowCommand(seq)
	default:
		s.stateOrQuery(seq)
	}
}

// stateOrQuery drops what it does not know: xterm.js would ignore it, and the
// terminal behind `heed attach` might answer it.
func (s *scan) stateOrQuery(seq *Sequence) {
	keyboard := s.state.Keyboard
	switch {
	case seq.SetsModes():
		s.setModes(seq)
	case s.keyboardCommand(seq):
	case s.state.ApplyCSI(seq):
		s.pass(seq.Raw)
		s.pass(s.state.Keyboard.appendChanges(nil, keyboard)) // after a soft reset
	default:
		s.answer(seq)
	}
}

// setModes passes each known mode on as a sequence of its own.
func (s *scan) setModes(seq *Sequence) {
	for i, param := range seq.Params {
		if !seq.isSubParam(i) && modeOf(seq, param) == modeColourReports {
			s.setColourReports(seq.Final == 'h')
		}
		next := s.state
		if seq.isSubParam(i) || !next.SetMode(seq, param) {
			continue
		}
		data := seq.Raw
		if len(seq.Params) > 1 {
			data = appendMode(nil, modeOf(seq, param), seq.Final == 'h')
		}
		s.passChange(data, &next)
	}
}

func (s *scan) String(kind byte, body []byte, terminator string) {
	if kind == ']' {
		s.command(string(body), terminator)
	} else if setting, ok := bytes.CutPrefix(body, []byte("$q")); ok {
		s.reportSetting(string(setting))
	} else if names, ok := bytes.CutPrefix(body, []byte("+q")); ok {
		s.reportCapabilities(string(names))
	}
}
