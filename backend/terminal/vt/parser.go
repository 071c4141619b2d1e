package vt

import (
	"bytes"
	"unicode/utf8"
)

// The control characters that have a meaning here.
const (
	bel        = 0x07
	shiftOut   = 0x0e
	shiftIn    = 0x0f
	cancel     = 0x18
	substitute = 0x1a
	esc        = 0x1b
	del        = 0x7f
)

const (
	// maxSequence is several times the longest useful SGR; a longer sequence is ignored.
	maxSequence = 256
	// MaxString bounds the body of a status, title or other string; a longer one is ignored.
	MaxString = 4096
	// MaxClipboard bounds an OSC 52 write, which carries whole files.
	MaxClipboard = 1 << 20

	// firstPrintable follows the C1 controls.
	firstPrintable = 0xa0
	stringEnd      = "\x1b\\"
)

// Handler receives a stream's parts in order. It must not keep the slices.
type Handler interface {
	// Text is valid UTF-8, in which the only controls are BS, HT, LF, VT, FF and CR.
	Text(text []byte)
	// Control is any other C0 control.
	Control(code byte)
	Escape(seq *Sequence)
	CSI(seq *Sequence)
	// String is the body of an OSC (kind ']') or a DCS (kind 'P'), and what ended it.
	String(kind byte, body []byte, terminator string)
}

type phase uint8

const (
	inText phase = iota
	inRune
	inEscape
	inCSI
	inString
)

// Parser splits a stream where xterm.js does. Bytes that are not UTF-8 become
// U+FFFD, and C1 controls are dropped, so that nothing can be a sequence to a
// view without being one here. The zero value is ready.
type Parser struct {
	phase      phase
	pending    []byte
	tooLong    bool
	stringKind byte
	seq        Sequence
}

// Feed parses data, keeping an unfinished character or sequence for the next call.
func (p *Parser) Feed(data []byte, h Handler) {
	for len(data) > 0 {
		switch p.phase {
		case inText:
			data = p.text(data, h)
		case inRune:
			data = p.finishRune(data, h)
		case inEscape, inCSI:
			data = p.sequenceByte(data, h)
		case inString:
			data = p.stringBytes(data, h)
		}
	}
}

func (p *Parser) begin(next phase, start ...byte) {
	if cap(p.pending) > 2*MaxString {
		p.pending = nil
	}
	p.phase, p.pending, p.tooLong = next, append(p.pending[:0], start...), false
}

// text takes a run of text and the one thing that ends it.
func (p *Parser) text(data []byte, h Handler) []byte {
	if n := textLength(data); n > 0 {
		h.Text(data[:n])
		if data = data[n:]; len(data) == 0 {
			return nil
		}
	}
	switch b := data[0]; {
	case b == esc:
		if n := csiLength(data); n > 0 {
			if p.seq.parseCSI(data[:n]) {
				h.CSI(&p.seq)
			}
			return data[n:]
		}
		p.begin(inEscape, esc)
	case b >= utf8.RuneSelf:
		p.begin(inRune)
		return data
	case b != del:
		h.Control(b)
	}
	return data[1:]
}

func isText(b byte) bool {
	return b-' ' < del-' ' || b-'\b' <= '\r'-'\b'
}

func textLength(data []byte) int {
	for i := 0; i < len(data); {
		if isText(data[i]) {
			i++
			continue
		}
		if data[i] < utf8.RuneSelf {
			return i
		}
		r, size := utf8.DecodeRune(data[i:])
		if size == 1 || r < firstPrintable {
			return i
		}
		i += size
	}
	return len(data)
}

// csiLength is the length of the control sequence that starts data, or zero
// when there is none or it needs the byte-by-byte path.
func csiLength(data []byte) int {
	if len(data) < 3 || data[1] != '[' {
		return 0
	}
	for i, b := range data[2:min(len(data), maxSequence)] {
		if b < ' ' || b >= del {
			return 0
		}
		if b >= '@' {
			return i + 3
		}
	}
	return 0
}

// finishRune takes one byte of a character that is cut, broken or a C1 control.
func (p *Parser) finishRune(data []byte, h Handler) []byte {
	p.pending = append(p.pending, data[0])
	if !utf8.FullRune(p.pending) {
		return data[1:]
	}
	p.phase = inText
	r, size := utf8.DecodeRune(p.pending)
	broken := size < len(p.pending)
	if r >= firstPrintable {
		p.pending = utf8.AppendRune(p.pending[:0], r)
		h.Text(p.pending)
	}
	if broken {
		return data // the byte that broke the character may start something else
	}
	return data[1:]
}

func (p *Parser) sequenceByte(data []byte, h Handler) []byte {
	switch b := data[0]; {
	case b == esc || b == cancel || b == substitute || b > del:
		p.phase = inText
		return data
	case b < ' ' || b == del:
		p.text(data[:1], h) // a control acts at once, and the sequence goes on
	case len(p.pending) == 1 && b == '[':
		p.begin(inCSI, esc, b)
	case len(p.pending) == 1 && bytes.IndexByte([]byte("]PX^_"), b) >= 0:
		p.begin(inString)
		p.stringKind = b
	default:
		p.collect(data[:1], maxSequence)
		if b >= '@' || (p.phase == inEscape && b >= '0') {
			p.endSequence(h)
		}
	}
	return data[1:]
}

func (p *Parser) endSequence(h Handler) {
	ended := p.phase
	p.phase = inText
	switch {
	case p.tooLong:
	case ended == inCSI && p.seq.parseCSI(p.pending):
		h.CSI(&p.seq)
	case ended == inEscape && p.seq.parseEscape(p.pending):
		h.Escape(&p.seq)
	}
}

func (p *Parser) collect(data []byte, limit int) {
	room := max(limit-len(p.pending), 0)
	p.tooLong = p.tooLong || len(data) > room
	p.pending = append(p.pending, data[:min(room, len(data))]...)
}

func (p *Parser) stringBytes(data []byte, h Handler) []byte {
	n := 0
	for n < len(data) && data[n] >= ' ' {
		n++
	}
	head := min(n, len(clipboardPrefix)) // the limit depends on how the string starts
	p.collect(data[:head], p.stringLimit())
	p.collect(data[head:n], p.stringLimit())
	if n == len(data) {
		return nil
	}
	switch b := data[n]; {
	case b == esc:
		p.endString(stringEnd, h)
		p.begin(inEscape, esc)
	case b == bel && p.stringKind == ']':
		p.endString("\a", h)
		p.begin(inText)
	case b == cancel || b == substitute:
		p.begin(inText)
	}
	return data[n+1:]
}

const clipboardPrefix = "52;"

func (p *Parser) stringLimit() int {
	if p.stringKind == ']' && bytes.HasPrefix(p.pending, []byte(clipboardPrefix)) {
		return MaxClipboard
	}
	return MaxString
}

func (p *Parser) endString(terminator string, h Handler) {
	if !p.tooLong && (p.stringKind == ']' || p.stringKind == 'P') {
		h.String(p.stringKind, p.pending, terminator)
	}
}
