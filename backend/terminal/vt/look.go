package vt

import "heed/backend/terminal/codec"

// Look is how a cell is drawn. The zero value is the default.
type Look struct {
	Pen Pen
	// link is the body of the OSC 8 that was open.
	link string
}

// Look returns the look of the next character.
func (s *State) Look() Look { return Look{s.Pen, s.link} }

// SetLook is for a state that stands for a terminal which is being painted.
func (s *State) SetLook(look Look) { s.Pen, s.link = look.Pen, look.link }

// Erased returns the look that an erase with this one leaves: only its background.
func (l Look) Erased() Look { return Look{Pen: Pen{background: l.Pen.background}} }

// AppendChange appends the output that gives the next character this look, in a terminal that has another.
func (l Look) AppendChange(out []byte, from Look) []byte {
	if l.Pen != from.Pen {
		out = l.Pen.appendTo(out)
	}
	if l.link != from.link {
		out = appendLink(out, l.link)
	}
	return out
}

// Transfer writes or reads the look.
func (l *Look) Transfer(c *codec.Codec) {
	l.Pen.transfer(c)
	c.String(&l.link)
}

// Saved returns a new terminal's state, but on one of the screens, and with what that screen's saved cursor holds.
func (s *State) Saved(alternate bool) State {
	saved := State{Size: s.Size, Modes: Modes{Alternate: alternate}}
	saved.main.saved, saved.alternate.saved = s.main.saved, s.alternate.saved
	saved.restoreCursor()
	return saved
}

// Layout returns a new terminal's state, but on one of the screens, and with the margins and origin that place the cursor there.
func (s *State) Layout(alternate bool) State {
	layout := State{Size: s.Size, Modes: Modes{Alternate: alternate, Origin: s.Origin}}
	from := *s
	from.Alternate = alternate
	layout.buffer().top, layout.buffer().bottom = from.buffer().top, from.buffer().bottom
	return layout
}
