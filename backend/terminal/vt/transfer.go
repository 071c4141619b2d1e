package vt

import (
	"bytes"
	"unicode/utf8"

	"heed/backend/terminal/codec"
)

// Transfer writes or reads all that the scanner remembers between two calls of Scan.
func (s *Scanner) Transfer(c *codec.Codec) {
	s.scan.state.Transfer(c)
	codec.List(c, &s.scan.titles, func(title *string) { c.String(title) })
	s.scan.alternate = s.scan.state.Alternate
	s.parser.transfer(c)
}

func (p *Parser) transfer(c *codec.Codec) {
	c.Byte((*byte)(&p.phase), &p.stringKind)
	c.Bool(&p.tooLong)
	c.Bytes(&p.pending)
	switch p.phase {
	case inText, inString:
	case inRune:
		c.Require(!utf8.FullRune(p.pending))
	case inEscape:
		c.Require(bytes.HasPrefix(p.pending, []byte{esc}))
	case inCSI:
		c.Require(bytes.HasPrefix(p.pending, []byte{esc, '['}))
	default:
		c.Require(false)
	}
}

// Transfer writes or reads the state.
func (s *State) Transfer(c *codec.Codec) {
	c.Int(&s.Size.Cols, &s.Size.Rows, &s.Mouse, &s.MouseEncoding, &s.cursorStyle)
	savesMore := s.main.saved.hasAdditions() || s.alternate.saved.hasAdditions()
	hasKeyboard := s.Keyboard != Keyboard{}
	// A new flag goes last, where an earlier version's handover reads as false.
	c.Bool(&s.Alternate, &s.BracketedPaste, &s.FocusReports, &s.Synchronized, &s.ApplicationCursor, &s.ApplicationKeypad,
		&s.CursorHidden, &s.CursorBlink, &s.Origin, &s.NoWrap, &s.ReverseWrap, &s.Insert, &s.Newline, &hasKeyboard, &savesMore)
	if hasKeyboard {
		s.Keyboard.Transfer(c)
	}
	s.Pen.transfer(c)
	for _, b := range [...]*buffer{&s.main, &s.alternate} {
		c.Int(&b.top, &b.bottom)
		c.Require(b.top <= b.bottom && b.bottom <= s.Size.Rows)
		b.saved.transfer(c, savesMore)
	}
	c.Byte(&s.charsets[0], &s.charsets[1], &s.charsets[2], &s.charsets[3], &s.shift)
	c.String(&s.title, &s.link)
	codec.Optional(c, &s.colours, (*palette).transfer)
	c.Require(s.Size.Valid() && int(s.shift) < len(s.charsets))
}

func (p *Pen) transfer(c *codec.Codec) {
	isSet := *p != Pen{}
	if c.Bool(&isSet); !isSet {
		return
	}
	c.Uint64(&p.styles)
	c.Byte(&p.underline)
	for _, i := range [...]*ink{&p.foreground, &p.background, &p.underlineIn} {
		c.Byte(&i.form, &i.values[0], &i.values[1], &i.values[2])
	}
}

func (p *palette) transfer(c *codec.Codec) {
	for slot := range p {
		if c.Bool(&p[slot].set); p[slot].set {
			c.Byte(&p[slot].rgb[0], &p[slot].rgb[1], &p[slot].rgb[2])
		}
	}
}
