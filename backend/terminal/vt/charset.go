package vt

import "strings"

// national lists the ASCII characters that a national character set may replace.
const national = "#@[\\]^_`{|}~"

// charset returns the characters that a set replaces, their replacements, and whether xterm.js has the set.
func charset(designator byte) (from, to string, known bool) {
	const lineDrawing, boxes = "`abcdefghijklmnopqrstuvwxyz{|}~", "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·"
	switch designator {
	case 'B':
		return "", "", true
	case '0':
		return lineDrawing, boxes, true
	case 'A':
		return "#", "£", true
	case '4':
		to = "£¾i½|^_`¨f¼´"
	case 'C', '5':
		to = "#@ÄÖÅÜ_éäöåü"
	case 'R':
		to = "£à°ç§^_`éùè¨"
	case 'Q':
		to = "#àâçêî_ôéùèû"
	case 'K':
		to = "#§ÄÖÜ^_`äöüß"
	case 'Y':
		to = "£§°çé^_ùàòèì"
	case 'E', '6':
		to = "#ÄÆØÅÜ_äæøåü"
	case 'Z':
		to = "£§¡Ñ¿^_`°ñç~"
	case 'H', '7':
		to = "#ÉÄÖÅÜ_éäöåü"
	case '=':
		to = "ùàéçêîèôäöüû"
	default:
		return "", "", false
	}
	return national, to, true
}

// Translate returns what a character stands for in the character set in use, such as a line for a letter.
func (s *State) Translate(r rune) rune {
	designator := s.charsets[s.shift]
	if designator == 0 {
		return r
	}
	from, to, _ := charset(designator)
	if at := strings.IndexRune(from, r); at >= 0 {
		return []rune(to)[at]
	}
	return r
}
