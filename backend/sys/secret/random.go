package secret

import (
	"strings"
	"unicode"
)

const (
	// minRandomLength is the shortest run in which chance can be told from words.
	minRandomLength = 16
	// maxCapitals is the share of capitals up to which a run reads as camelCase.
	maxCapitals = 0.3
	// minWordLength is the mean length below which the pieces of a run are no words.
	minWordLength = 6
)

// LooksRandom reports whether a run of letters and digits is more likely a key than words.
func LooksRandom(run string) bool {
	return len(run) >= minRandomLength && (hasScatteredDigits(run) || hasJumbledCase(run))
}

// hasScatteredDigits passes over a name with one number in it, such as Sha256 or a date.
func hasScatteredDigits(run string) bool {
	numbers := strings.FieldsFunc(run, func(r rune) bool { return !unicode.IsDigit(r) })
	return len(numbers) > 1 && count(run, unicode.IsDigit) > 2
}

func hasJumbledCase(run string) bool {
	hasSmallLetters := strings.ContainsFunc(run, unicode.IsLower)
	manyCapitals := float64(count(run, unicode.IsUpper)) > maxCapitals*float64(len(run))
	return hasSmallLetters && manyCapitals && countWordBreaks(run)*minWordLength > len(run)
}

// countWordBreaks counts the places at which a number starts or ends, or a capital follows a small letter.
func countWordBreaks(run string) (breaks int) {
	for i := 1; i < len(run); i++ {
		before, after := rune(run[i-1]), rune(run[i])
		isNumberEdge := unicode.IsDigit(before) != unicode.IsDigit(after)
		isCamelHump := unicode.IsLower(before) && unicode.IsUpper(after)
		if isNumberEdge || isCamelHump {
			breaks++
		}
	}
	return breaks
}

func count(text string, counts func(rune) bool) (n int) {
	for _, r := range text {
		if counts(r) {
			n++
		}
	}
	return n
}
