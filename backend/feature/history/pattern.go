package history

import (
	"bytes"
	"math"
	"slices"
	"unicode"
)

const (
	// sampleSize is enough text to tell its rare bytes from its common ones.
	sampleSize = 32 << 10
	// passCost is how many false finds in the sample take as long as one more pass over it.
	passCost = 64
)

// pattern finds a text without regard to case, at about the speed of memory. Lowering the case of all
// that is searched would take several times as long as grep, and so would a regular expression.
type pattern struct {
	// letters holds, for each character of the text, every way in which it may be written.
	letters [][][]byte
	anchor  anchor
}

// anchor is the first or the last byte of one letter. Only where it stands are the letters compared.
type anchor struct {
	// values are those that the byte has in the letter's spellings.
	values []byte
	letter int
	// offset is 1 for the last byte and 0 for the first: the way from it to the nearest gap between letters.
	offset int
}

// newPattern takes how a character is written in what is searched, and a sample of that, by which it picks the rarest anchor.
func newPattern(text string, spell func(rune) []byte, sample []byte) *pattern {
	var counts [256]int
	for _, b := range sample[:min(len(sample), sampleSize)] {
		counts[b]++
	}
	p := &pattern{}
	cheapest := math.MaxInt
	for _, character := range text {
		var spellings [][]byte
		first, last := anchor{letter: len(p.letters)}, anchor{letter: len(p.letters), offset: 1}
		for _, variant := range casesOf(character) {
			spelling := spell(variant)
			spellings = append(spellings, spelling)
			first.values, last.values = append(first.values, spelling[0]), append(last.values, spelling[len(spelling)-1])
		}
		p.letters = append(p.letters, spellings)
		for _, candidate := range []anchor{last, first} {
			slices.Sort(candidate.values)
			candidate.values = slices.Compact(candidate.values)
			cost := 0
			for _, value := range candidate.values {
				cost += passCost + counts[value]
			}
			if cost < cheapest {
				p.anchor, cheapest = candidate, cost
			}
		}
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
	gap := p.anchor.letter + p.anchor.offset
	before, after := p.letters[:gap], p.letters[gap:]
	for _, value := range p.anchor.values {
		for at := 0; ; at++ {
			skipped := bytes.IndexByte(text[at:], value)
			if skipped < 0 {
				break
			}
			at += skipped
			if !startsWith(text[at+p.anchor.offset:], after) {
				continue
			}
			if start := startOfEnding(text[:at+p.anchor.offset], before); start >= 0 {
				return start
			}
		}
	}
	return -1
}

func startsWith(text []byte, letters [][][]byte) bool {
next:
	for _, spellings := range letters {
		for _, spelling := range spellings {
			if len(text) > 0 && text[0] == spelling[0] && bytes.HasPrefix(text, spelling) {
				text = text[len(spelling):]
				continue next
			}
		}
		return false
	}
	return true
}

// startOfEnding returns where the letters start, if the text ends with them, or -1.
func startOfEnding(text []byte, letters [][][]byte) int {
next:
	for _, spellings := range slices.Backward(letters) {
		for _, spelling := range spellings {
			if len(text) > 0 && text[len(text)-1] == spelling[len(spelling)-1] && bytes.HasSuffix(text, spelling) {
				text = text[:len(text)-len(spelling)]
				continue next
			}
		}
		return -1
	}
	return len(text)
}
