package vt

const (
	// maxParams holds xterm.js's 32 parameters and its 32 sub-parameters.
	maxParams = 64
	// maxParam is above every mode number, colour and coordinate.
	maxParam = 65535
)

// Sequence is one escape or control sequence. It is valid until the handler returns.
type Sequence struct {
	// Raw is the sequence as written, from its ESC on.
	Raw []byte
	// Prefix is one of "<=>?", Intermediate a byte from " " to "/"; zero when absent.
	Prefix, Intermediate, Final byte
	// Params has zero for an omitted parameter, and at least one entry in a control sequence.
	Params []int

	// colons has bit i set when a colon, not a semicolon, precedes parameter i.
	colons  uint64
	storage [maxParams]int
}

// Param returns parameter i, or the fallback when it is omitted or zero. Sub-parameters don't count.
func (s *Sequence) Param(i, fallback int) int {
	for at := 1; s.colons != 0 && at <= i; at++ {
		if s.isSubParam(at) {
			i++
		}
	}
	if i < len(s.Params) && s.Params[i] != 0 {
		return s.Params[i]
	}
	return fallback
}

func (s *Sequence) isSubParam(i int) bool {
	return i < len(s.Params) && s.colons&(1<<i) != 0
}

// parseCSI reads a whole "ESC [ … final", and reports whether it is well formed.
func (s *Sequence) parseCSI(raw []byte) bool {
	body := raw[2 : len(raw)-1]
	s.Raw, s.Final = raw, raw[len(raw)-1]
	s.Prefix, s.Intermediate, s.colons = 0, 0, 0
	if len(body) > 0 && body[0] >= '<' {
		s.Prefix, body = body[0], body[1:]
	}
	if last := len(body) - 1; last >= 0 && body[last] < '0' {
		s.Intermediate, body = body[last], body[:last]
	}
	count, value := 0, 0
	for _, b := range body {
		if digit := b - '0'; digit <= 9 {
			value = min(value*10+int(digit), maxParam)
			continue
		}
		if (b != ';' && b != ':') || count == maxParams-1 {
			return false
		}
		s.storage[count], value = value, 0
		count++
		if b == ':' {
			s.colons |= 1 << count
		}
	}
	s.storage[count] = value
	s.Params = s.storage[:count+1]
	return true
}

// parseEscape reads a whole "ESC … final", and reports whether it has at most one intermediate.
func (s *Sequence) parseEscape(raw []byte) bool {
	s.Raw, s.Final = raw, raw[len(raw)-1]
	s.Prefix, s.Intermediate, s.Params = 0, 0, nil
	if len(raw) == 3 {
		s.Intermediate = raw[1]
	}
	return len(raw) <= 3
}

// name packs the prefix, intermediate and final byte, so that one switch can tell sequences apart.
func (s *Sequence) name() int {
	return int(s.Prefix)<<16 | int(s.Intermediate)<<8 | int(s.Final)
}

// SetsModes reports whether the sequence is a CSI h or l, with or without "?".
func (s *Sequence) SetsModes() bool {
	return (s.Final == 'h' || s.Final == 'l') && s.Intermediate == 0 && (s.Prefix == 0 || s.Prefix == '?')
}
