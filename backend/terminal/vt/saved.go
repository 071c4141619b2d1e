package vt

import "heed/backend/terminal/codec"

// savedState is what a saved cursor brings back besides its position.
type savedState struct {
	pen            Pen
	charsets       [4]byte
	shift          uint8
	origin, noWrap bool
}

func (s *State) saveCursor() {
	s.buffer().saved = savedState{s.Pen, s.charsets, s.shift, s.Origin, s.NoWrap}
}

func (s *State) restoreCursor() {
	saved := &s.buffer().saved
	s.Pen, s.charsets, s.shift = saved.pen, saved.charsets, saved.shift
	s.Origin, s.NoWrap = saved.origin, saved.noWrap
}

// hasAdditions reports whether there is more to transfer than the handover's first version had.
func (s *savedState) hasAdditions() bool {
	return *s != savedState{pen: s.pen, charsets: [4]byte{s.charsets[0]}}
}

func (s *savedState) transfer(c *codec.Codec, hasAdditions bool) {
	s.pen.transfer(c)
	if c.Byte(&s.charsets[0]); hasAdditions {
		c.Byte(&s.charsets[1], &s.charsets[2], &s.charsets[3], &s.shift)
		c.Bool(&s.origin, &s.noWrap)
		c.Require(int(s.shift) < len(s.charsets))
	}
}
