package vt

import (
	"cmp"
	"fmt"

	"heed/backend/api"
	"heed/backend/sys/version"
)

// The device attributes are xterm.js's own, since programs choose features by them.
const (
	primaryAttributes   = "\x1b[?1;2c"
	secondaryAttributes = "\x1b[>0;276;0c"
)

// CellPixels returns a cell's size in the window, or a common one when no window has told us.
func CellPixels(look api.Appearance) (width, height int) {
	const commonWidth, commonHeight = 8, 17
	if look.CellWidth <= 0 || look.CellHeight <= 0 {
		return commonWidth, commonHeight
	}
	return look.CellWidth, look.CellHeight
}

func (s *scan) reply(format string, args ...any) {
	if !s.mute {
		s.host.Reply(fmt.Appendf(nil, format, args...))
	}
}

// answer replies to a query. Silence is how a terminal says that it lacks a feature.
func (s *scan) answer(seq *Sequence) {
	switch name, param := seq.name(), seq.Params[0]; {
	case name == 'c' && param == 0:
		s.reply(primaryAttributes)
	case name == '>'<<16|'c' && param == 0:
		s.reply(secondaryAttributes)
	case name == '>'<<16|'q' && param == 0:
		s.reply("\x1bP>|heed(%s)"+stringEnd, version.Version)
	case name == 'n' && param == 5:
		s.reply("\x1b[0n")
	case name == 'n' && param == 6:
		s.reportCursor("")
	case name == '?'<<16|'n' && param == 6:
		s.reportCursor("?")
	case name == '?'<<16|'n' && param == 996:
		s.reportScheme()
	case name == '$'<<8|'p':
		s.reply("\x1b[%d;%d$y", param, s.modeReport(modeOf(seq, param)))
	case name == '?'<<16|'$'<<8|'p':
		s.reply("\x1b[?%d;%d$y", param, s.modeReport(modeOf(seq, param)))
	}
}

func (s *scan) reportCursor(prefix string) {
	s.flush()
	col, row := s.host.Cursor()
	if top, _ := s.state.Margins(); s.state.Origin {
		row = max(row-top, 0)
	}
	s.reply("\x1b[%s%d;%dR", prefix, row+1, col+1)
}

// modeReport is the DECRPM value of a mode.
func (s *scan) modeReport(number mode) int {
	const graphemes = 2027
	const unknown, isSet, isReset, alwaysSet, alwaysReset = 0, 1, 2, 3, 4
	switch number {
	case -12, 8, graphemes:
		return alwaysSet
	case -2, 67, 1005, 1015:
		return alwaysReset
	case modeColourReports:
		if s.isListenerInFront() {
			return isSet
		}
		return isReset
	}
	switch set, known := s.state.get(number); {
	case !known:
		return unknown
	case set:
		return isSet
	default:
		return isReset
	}
}

// reportSetting answers DECRQSS.
func (s *scan) reportSetting(name string) {
	const steadyBlock = 2
	var value string
	switch name {
	case "m":
		value = string(s.state.Pen.appendParams(nil))
	case "r":
		top, bottom := s.state.Margins()
		value = fmt.Sprintf("%d;%d", top+1, bottom+1)
	case " q":
		value = fmt.Sprint(cmp.Or(s.state.cursorStyle, steadyBlock))
	case `"p`:
		value = "61;1"
	default:
		s.reply("\x1bP0$r" + stringEnd)
		return
	}
	s.reply("\x1bP1$r%s%s"+stringEnd, value, name)
}

// windowCommand handles CSI t. A program may not move the window, nor read the
// title, which would let a file's contents type into the shell.
func (s *scan) windowCommand(seq *Sequence) {
	const iconOnly = 1
	size := s.state.Size
	width, height := CellPixels(s.look)
	switch command := seq.Params[0]; {
	case command == 14:
		s.reply("\x1b[4;%d;%dt", size.Rows*height, size.Cols*width)
	case command == 16:
		s.reply("\x1b[6;%d;%dt", height, width)
	case command == 18:
		s.reply("\x1b[8;%d;%dt", size.Rows, size.Cols)
	case command == 22 && seq.Param(1, 0) != iconOnly:
		s.pushTitle()
	case command == 23 && seq.Param(1, 0) != iconOnly:
		s.popTitle()
	}
}
