package vt

import (
	"fmt"

	"heed/backend/terminal/codec"
)

// Keyboard is how a program has asked for its keys. The zero value is the plain, old way.
//
// Only the scanner keeps the stacks. A view is just told each new value, and has the flags off at every switch
// of screens. So it ends up the same wherever a replay begins, and whether or not it has flags for each screen.
type Keyboard struct {
	// Stack holds the kitty protocol's flags, one byte for each push, with those in force lowest. A ninth push loses the oldest.
	Stack uint64 `json:"stack,omitempty"`
	// MainStack is the main screen's, while the alternate screen shows.
	MainStack uint64 `json:"mainStack,omitempty"`
	// Level is that of xterm's modifyOtherKeys.
	Level uint8 `json:"level,omitempty"`
}

const (
	allKeyFlags    = 0x1f
	eventTypes     = 2
	everyKey       = 8
	bitsPerPush    = 8
	maxPushes      = 8
	otherKeys      = 4 // modifyOtherKeys, among xterm's key modifier options
	maxOtherKeys   = 2
	addKeyFlags    = 2
	removeKeyFlags = 3
)

// Flags are the kitty protocol's, as now in force.
func (k Keyboard) Flags() int { return int(k.Stack & allKeyFlags) }

// IsPlain reports whether keys are sent the old way.
func (k Keyboard) IsPlain() bool { return k.Flags() == 0 && k.Level == 0 }

// ReportsBareEvents reports whether the program has asked for events that type nothing: releases, or a modifier by itself.
func (k Keyboard) ReportsBareEvents() bool { return k.Flags()&(eventTypes|everyKey) != 0 }

func (k Keyboard) withFlags(flags int) Keyboard {
	k.Stack = k.Stack&^allKeyFlags | uint64(flags&allKeyFlags)
	return k
}

// onScreen follows a switch of screens. What a program leaves on the alternate screen is not kept for the next.
func (k Keyboard) onScreen(alternate bool) Keyboard {
	if alternate {
		return Keyboard{MainStack: k.Stack, Level: k.Level}
	}
	return Keyboard{Stack: k.MainStack, Level: k.Level}
}

// after returns what a sequence makes of the keyboard, and whether it is one that sets it.
func (k Keyboard) after(seq *Sequence) (Keyboard, bool) {
	param := seq.Params[0]
	switch seq.name() {
	case '>'<<16 | 'u':
		k.Stack <<= bitsPerPush
		k = k.withFlags(param)
	case '<'<<16 | 'u':
		k.Stack >>= bitsPerPush * seq.Param(0, 1)
	case '='<<16 | 'u':
		switch seq.Param(1, 1) {
		case 1:
			k = k.withFlags(param)
		case addKeyFlags:
			k = k.withFlags(k.Flags() | param)
		case removeKeyFlags:
			k = k.withFlags(k.Flags() &^ param)
		}
	case '>'<<16 | 'm':
		resetsAll := len(seq.Raw) == len("\x1b[>m")
		if resetsAll || param == otherKeys && !seq.isSubParam(1) {
			k.Level = uint8(min(seq.Param(1, 0), maxOtherKeys))
		}
	case '>'<<16 | 'n':
		if param == otherKeys {
			k.Level = 0
		}
	default:
		return k, false
	}
	return k, true
}

// appendChanges tells a view what differs.
func (k Keyboard) appendChanges(out []byte, from Keyboard) []byte {
	if k.Flags() != from.Flags() {
		out = fmt.Appendf(out, "\x1b[=%du", k.Flags())
	}
	switch k.Level {
	case from.Level:
		return out
	case 0:
		return fmt.Appendf(out, "\x1b[>%dm", otherKeys)
	}
	return fmt.Appendf(out, "\x1b[>%d;%dm", otherKeys, k.Level)
}

// appendSwitch appends output that switches screens, and so leads to the keyboard next.
func (k Keyboard) appendSwitch(out, switches []byte, next Keyboard) []byte {
	off := k.withFlags(0)
	return next.appendChanges(append(off.appendChanges(out, k), switches...), off)
}

// appendPops empties the stack, if anything lies under the flags in force.
func (k *Keyboard) appendPops(out []byte) []byte {
	if k.Stack>>bitsPerPush == 0 {
		return out
	}
	k.Stack = 0
	return fmt.Appendf(out, "\x1b[<%du", maxPushes)
}

// Transfer writes or reads the keyboard.
func (k *Keyboard) Transfer(c *codec.Codec) {
	c.Uint64(&k.Stack, &k.MainStack)
	c.Byte(&k.Level)
}

// SetKeyboard puts a keyboard in force, and tells the views.
func (s *Scanner) SetKeyboard(keyboard Keyboard) {
	if !s.scan.state.Alternate {
		keyboard.MainStack = 0
	}
	s.scan.setKeyboard(keyboard)
	s.scan.flush()
}

func (s *scan) setKeyboard(keyboard Keyboard) {
	s.pass(keyboard.appendChanges(nil, s.state.Keyboard))
	s.state.Keyboard = keyboard
}

// keyboardCommand reports whether a sequence sets the keyboard or asks about it, and acts on it if so.
func (s *scan) keyboardCommand(seq *Sequence) bool {
	next, isSet := s.state.Keyboard.after(seq)
	switch {
	case isSet:
		s.setKeyboard(next)
	case seq.name() == '?'<<16|'u':
		s.reply("\x1b[?%du", next.Flags())
	case seq.name() == '?'<<16|'m' && seq.Params[0] == otherKeys:
		s.reply("\x1b[>%d;%dm", otherKeys, next.Level)
	default:
		return false
	}
	return true
}
