package screentext

import (
	"hash/maphash"
	"slices"
	"strings"
)

// ornamentRows is the most rows that a clock, a spinner or a blinking cursor changes.
const ornamentRows = 2

var seed = maphash.MakeSeed()

// Motion tells a screen that moves on from one that only blinks or shows the time.
type Motion struct {
	// rows is the last screen.
	rows []string
	// frames and shapes hold hashes of the last two different screens, with and without their digits.
	frames, shapes [2]uint64
}

// Take compares a screen with those before. Going back and forth between two pictures is a
// blink. A change of digits in a row or two is a clock, which counts only if clocksCount.
// Wide says that more rows have changed than an ornament takes.
func (m *Motion) Take(s Screen, clocksCount bool) (moved, wide bool) {
	changed := 0
	for i, row := range s.Lines {
		if i >= len(m.rows) || m.rows[i] != row {
			changed++
		}
	}
	m.rows = slices.Clone(s.Lines)
	frame := strings.Join(s.Lines, "\n")
	isNewFrame := remember(&m.frames, frame)
	isNewShape := remember(&m.shapes, strings.Map(dropDigitOrSpace, frame))
	wide = changed > ornamentRows
	return isNewShape || isNewFrame && (wide || clocksCount), wide
}

func dropDigitOrSpace(r rune) rune {
	if r >= '0' && r <= '9' || r == ' ' {
		return -1
	}
	return r
}

// remember reports whether a picture differs from the last two different ones.
func remember(recent *[2]uint64, picture string) bool {
	sum := maphash.String(seed, picture)
	isNew := sum != recent[0] && sum != recent[1]
	if sum != recent[0] {
		*recent = [2]uint64{sum, recent[0]}
	}
	return isNew
}
