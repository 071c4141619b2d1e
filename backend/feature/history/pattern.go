package history

import (
	"bytes"
	"slices"
	"unicode"
)

// sampleSize is enough text to tell its rare bytes from its common ones.
const sampleSize = 32 << 10

// pattern finds a text without regard to case, at about the speed of memory. Lowering the case of all
// that is searched would take several times as long as grep, and so would a regular expression.
type pattern struct {
	// letters holds, for each character of the text, every way in which it may be written.
	letters [][][]byte
	// anchor is the letter whose last bytes are the rarest. Only where one of those stands are the others compared.
	anchor int
}

// newPattern takes how a character is written in what is searched, and a sample of that.
func newPattern(text string, spell func(rune) []byte, sample []byte) *pattern {
	var counts [256]int
	for _, b := range sample[:min(len(sample), sampleSize)] {
		counts[b]++
	}
	p := &pattern{}
	fewest := 0
	for _, character := range text {
		var spellings [][]byte
		count := 0
		for _, variant := range casesOf(character) {
			spelling := spell(variant)
			spellings = append(spellings, spelling)
			count += counts[spelling[len(spelling)-1]] + sampleSize/1024 // each spelling also costs a pass
		}
		if len(p.letters) == 0 || count < fewest {
			p.anchor, fewest = len(p.letters), count
		}
		p.letters = append(p.letters, spellings)
	}
	return p
}

// casesOf lists a character in each of its cases. Turkish pairs the four i's otherwise than other languages, so they all match.
func casesOf(character rune) []rune {
	if all := []rune("iIıİ"); slices.Contains(all, character) {
		return all
	}
	cases := []rune{character}
	for next := unicode.SimpleFold(character); next != character; next = unicode.SimpleFold(next) {
		cases = append(cases, next)
	}
	return cases
}

// index returns where some match starts, which need not be the first, or -1.
func (p *pattern) index(text []byte) int {
	if len(p.letters) == 0 {
		return 0
	}
	for _, spelling := range p.letters[p.anchor] {
		last := spelling[len(spelling)-1]
		for end := 0; ; {
			skipped := bytes.IndexByte(text[end:], last)
			if skipped < 0 {
				break
			}
			end += skipped + 1
			if !p.goesOn(text[end:]) {
				continue
			}
			if start := p.startBefore(text[:end]); start >= 0 {
				return start
			}
		}
	}
	return -1
}

// goesOn reports whether a text starts with the letters after the anchor.
func (p *pattern) goesOn(text []byte) bool {
letters:
	for _, spellings := range p.letters[p.anchor+1:] {
		for _, spelling := range spellings {
			if len(text) > 0 && text[0] == spelling[0] && bytes.HasPrefix(text, spelling) {
				text = text[len(spelling):]
				continue letters
			}
		}
		return false
	}
	return true
}

// startBefore returns where the letters up to the anchor start, if a text ends with them, or -1.
func (p *pattern) startBefore(text []byte) int {
letters:
	for at := p.anchor; at >= 0; at-- {
		for _, spelling := range p.letters[at] {
			if len(text) > 0 && text[len(text)-1] == spelling[len(spelling)-1] && bytes.HasSuffix(text, spelling) {
				text = text[:len(text)-len(spelling)]
				continue letters
			}
		}
		return -1
	}
	return len(text)
}
