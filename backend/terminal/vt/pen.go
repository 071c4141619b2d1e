package vt

import (
	"bytes"
	"fmt"
)

// SGR codes that are named in more than one place.
const (
	sgrDim             = 2
	sgrUnderline       = 4
	sgrOverline        = 53
	sgrForeground      = 38
	sgrBackground      = 48
	sgrUnderlineColour = 58

	sgrRGB     = 2
	sgrIndexed = 5

	// protectedBit is beyond every SGR style. DECSCA sets it, and SGR 0 clears it as it does the others.
	protectedBit = 1 << 63
)

// Pen is the look of the next character. The zero value is the default.
type Pen struct {
	// styles has the bit of each SGR code that is on.
	styles                              uint64
	underline                           uint8
	foreground, background, underlineIn ink
}

// ink is a colour as SGR chose it: by one code, or by sgrIndexed or sgrRGB with values.
type ink struct {
	form   uint8
	values [3]uint8
}

// PenWith returns the default pen, made faint or protected.
func PenWith(isDim, isProtected bool) (p Pen) {
	if isDim {
		p.applyCode(sgrDim)
	}
	if isProtected {
		p.protect(1)
	}
	return p
}

// Dim reports whether the pen is faint.
func (p *Pen) Dim() bool { return p.styles&(1<<sgrDim) != 0 }

// Protected reports whether a selective erase spares what the pen writes.
func (p *Pen) Protected() bool { return p.styles&protectedBit != 0 }

// protect follows DECSCA.
func (p *Pen) protect(param int) {
	switch param {
	case 1:
		p.styles |= protectedBit
	case 0, 2:
		p.styles &^= protectedBit
	}
}

// Apply changes the pen by an SGR sequence.
func (p *Pen) Apply(seq *Sequence) {
	for i := 0; i < len(seq.Params); i++ {
		code, end := seq.Params[i], i+1
		for seq.isSubParam(end) {
			end++
		}
		switch code {
		case sgrForeground:
			end = p.foreground.read(seq.Params, i+1, end)
		case sgrBackground:
			end = p.background.read(seq.Params, i+1, end)
		case sgrUnderlineColour:
			end = p.underlineIn.read(seq.Params, i+1, end)
		case sgrUnderline:
			const single, dashed = 1, 5
			p.underline = single
			if end > i+1 && seq.Params[i+1] <= dashed {
				p.underline = uint8(seq.Params[i+1])
			}
		default:
			p.applyCode(code)
		}
		i = end - 1
	}
}

func (p *Pen) applyCode(code int) {
	switch code {
	case 0:
		*p = Pen{}
	case 30, 31, 32, 33, 34, 35, 36, 37, 90, 91, 92, 93, 94, 95, 96, 97:
		p.foreground = ink{form: uint8(code)}
	case 40, 41, 42, 43, 44, 45, 46, 47, 100, 101, 102, 103, 104, 105, 106, 107:
		p.background = ink{form: uint8(code)}
	case 1, sgrDim, 3, 5, 7, 8, 9, sgrOverline:
		p.styles |= 1 << code
	case 21:
		p.underline = 2
	case 22:
		p.styles &^= 1<<1 | 1<<sgrDim
	case 221, 222:
		p.styles &^= 1 << (code - 220)
	case 23, 25, 27, 28, 29:
		p.styles &^= 1 << (code - 20)
	case 24:
		p.underline = 0
	case 55:
		p.styles &^= 1 << sgrOverline
	case 39:
		p.foreground = ink{}
	case 49:
		p.background = ink{}
	case 59:
		p.underlineIn = ink{}
	}
}

// read takes a colour from params[start:], where sub-parameters run up to
// subEnd, and returns where the next attribute starts.
func (c *ink) read(params []int, start, subEnd int) int {
	if start == len(params) {
		return start
	}
	form, count := params[start], len(c.values)
	if form == sgrIndexed {
		count = 1
	}
	end := subEnd
	if subEnd == start {
		end = min(start+1+count, len(params))
	}
	values := params[start+1 : end]
	if form == sgrRGB && subEnd > start && len(values) > 0 && len(values) != count {
		values = values[1:] // the colon form may name a colour space first
	}
	if form == sgrRGB || form == sgrIndexed {
		*c = ink{form: uint8(form)}
		for i, value := range values[:min(count, len(values))] {
			c.values[i] = uint8(value)
		}
	}
	return end
}

// withColourSpaces returns an SGR sequence with "58:2::R:G:B" for each "58:2:R:G:B".
// Other terminals take both, but xterm.js would take the red for a colour space.
func withColourSpaces(seq *Sequence) []byte {
	const start, colonsWithout = len("58:2:"), 4
	if seq.colons == 0 {
		return seq.Raw
	}
	out := []byte("\x1b[")
	for attribute := range bytes.SplitAfterSeq(seq.Raw[len(out):], []byte(";")) {
		if len(attribute) > start && bytes.Count(attribute, []byte(":")) == colonsWithout && string(attribute[1:start]) == "8:2:" {
			out, attribute = append(append(out, attribute[:start]...), ':'), attribute[start:]
		}
		out = append(out, attribute...)
	}
	return out
}

func (c ink) appendTo(out []byte, code int) []byte {
	switch c.form {
	case 0:
		return out
	case sgrIndexed:
		return fmt.Appendf(out, ";%d;5;%d", code, c.values[0])
	case sgrRGB:
		return fmt.Appendf(out, ";%d;2;%d;%d;%d", code, c.values[0], c.values[1], c.values[2])
	default:
		return fmt.Appendf(out, ";%d", c.form)
	}
}

// appendTo appends the output that turns any pen into this one.
func (p *Pen) appendTo(out []byte) []byte {
	out = append(p.appendParams(append(out, "\x1b["...)), 'm')
	if p.Protected() {
		out = append(out, "\x1b[1\"q"...)
	}
	return out
}

// appendParams appends the SGR parameters that turn any pen into this one.
func (p *Pen) appendParams(out []byte) []byte {
	out = append(out, '0')
	for code := 1; code <= sgrOverline; code++ {
		if p.styles&(1<<code) != 0 {
			out = fmt.Appendf(out, ";%d", code)
		}
	}
	if p.underline != 0 {
		out = fmt.Appendf(out, ";4:%d", p.underline)
	}
	out = p.foreground.appendTo(out, sgrForeground)
	out = p.background.appendTo(out, sgrBackground)
	return p.underlineIn.appendTo(out, sgrUnderlineColour)
}
