package vt

import (
	"fmt"
	"strconv"
	"strings"

	"heed/backend/api"
)

// A slot is one of the 256 indexed colours, or one of the three after them.
const (
	slotForeground = 256 + iota
	slotBackground
	slotCursor
	slotCount

	// OSC 10 to 12 set those three, and OSC 110 to 112 reset them.
	oscForeground      = 10
	oscResetForeground = 110
)

type colour struct {
	rgb [3]uint8
	set bool
}

// palette holds the colours that a program has changed. States share it, so it is never modified.
type palette [slotCount]colour

func (p *palette) get(slot int) colour {
	if p == nil {
		return colour{}
	}
	return p[slot]
}

// with returns a palette in which the slots from first to last hold c.
func (p *palette) with(first, last int, c colour) *palette {
	var next palette
	if p != nil {
		next = *p
	}
	for slot := first; slot <= last; slot++ {
		next[slot] = c
	}
	if next == (palette{}) {
		return nil
	}
	return &next
}

func (p *palette) appendChanges(out []byte, from *palette) []byte {
	if p == from {
		return out
	}
	for slot := range slotCount {
		switch c := p.get(slot); {
		case c == from.get(slot):
		case c.set:
			out = appendOSC(out, c.describe(slot))
		case slot < slotForeground:
			out = appendOSC(out, "104;"+strconv.Itoa(slot))
		default:
			out = appendOSC(out, strconv.Itoa(oscResetForeground+slot-slotForeground))
		}
	}
	return out
}

// describe returns the OSC body that both sets and reports a slot's colour.
func (c colour) describe(slot int) string {
	name := "4;" + strconv.Itoa(slot)
	if slot >= slotForeground {
		name = strconv.Itoa(oscForeground + slot - slotForeground)
	}
	return fmt.Sprintf("%s;rgb:%02x%02[2]x/%02[3]x%02[3]x/%02[4]x%02[4]x", name, c.rgb[0], c.rgb[1], c.rgb[2])
}

// parseColour reads "rgb:r/g/b" and "#rgb", with one to four digits a channel.
func parseColour(spec string) colour {
	var channels []string
	rest, scaled := strings.CutPrefix(strings.ToLower(spec), "rgb:")
	if scaled {
		channels = strings.Split(rest, "/")
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		channels = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	}
	var c colour
	if len(channels) != len(c.rgb) {
		return colour{}
	}
	for i, digits := range channels {
		value, err := strconv.ParseUint(digits, 16, 16)
		if err != nil || len(digits) > 4 {
			return colour{}
		}
		steps := uint64(1) << (4 * len(digits))
		if scaled {
			c.rgb[i] = uint8((value*255 + (steps-1)/2) / (steps - 1))
		} else {
			c.rgb[i] = uint8(value * 256 / steps)
		}
	}
	c.set = true
	return c
}

// themeColour is a slot's colour in the window, or xterm's when no window has told us.
func themeColour(look api.Appearance, slot int) colour {
	var spec string
	switch {
	case slot == slotForeground:
		spec = look.Foreground
	case slot == slotBackground:
		spec = look.Background
	case slot == slotCursor:
		spec = look.Cursor
	case slot < len(look.Palette):
		spec = look.Palette[slot]
	}
	if c := parseColour(spec); c.set {
		return c
	}
	return xtermColour(slot)
}

func xtermColour(slot int) colour {
	const cubeStart, greyStart, black, white = 16, 232, 0, 7
	switch {
	case slot == slotBackground:
		return xtermColour(black)
	case slot >= slotForeground:
		return xtermColour(white)
	case slot >= greyStart:
		grey := uint8(8 + 10*(slot-greyStart))
		return colour{[3]uint8{grey, grey, grey}, true}
	case slot >= cubeStart:
		levels, n := [...]uint8{0, 95, 135, 175, 215, 255}, slot-cubeStart
		return colour{[3]uint8{levels[n/36], levels[n/6%6], levels[n%6]}, true}
	}
	return parseColour([...]string{
		"#000000", "#cd0000", "#00cd00", "#cdcd00", "#0000ee", "#cd00cd", "#00cdcd", "#e5e5e5",
		"#7f7f7f", "#ff0000", "#00ff00", "#ffff00", "#5c5cff", "#ff00ff", "#00ffff", "#ffffff",
	}[slot])
}

// colourCommand handles OSC 4, 10 to 12, 104 and 110 to 112, in which settings and queries can mix.
func (s *scan) colourCommand(number int, body, terminator string) {
	before := s.state.colours
	args := strings.Split(body, ";")
	switch {
	case number == 4:
		for ; len(args) >= 2; args = args[2:] {
			if slot, err := strconv.ParseUint(args[0], 10, 8); err == nil {
				s.setOrReportColour(int(slot), args[1], terminator)
			}
		}
	case number == 104 && body == "":
		s.state.colours = s.state.colours.with(0, slotForeground-1, colour{})
	case number == 104:
		for _, arg := range args {
			if slot, err := strconv.ParseUint(arg, 10, 8); err == nil {
				s.state.colours = s.state.colours.with(int(slot), int(slot), colour{})
			}
		}
	case number >= oscResetForeground:
		slot := slotForeground + number - oscResetForeground
		s.state.colours = s.state.colours.with(slot, slot, colour{})
	default:
		first := slotForeground + number - oscForeground
		for i, spec := range args[:min(len(args), slotCount-first)] {
			s.setOrReportColour(first+i, spec, terminator)
		}
	}
	s.pass(s.state.colours.appendChanges(nil, before))
}

func (s *scan) setOrReportColour(slot int, spec, terminator string) {
	if spec == "?" {
		c := s.state.colours.get(slot)
		if !c.set {
			c = themeColour(s.look, slot)
		}
		s.reply("\x1b]%s%s", c.describe(slot), terminator)
	} else if c := parseColour(spec); c.set {
		s.state.colours = s.state.colours.with(slot, slot, c)
	}
}
