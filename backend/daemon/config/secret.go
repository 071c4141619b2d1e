package config

import (
	"errors"
	"strings"
	"unicode"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/shellword"
)

// keyVariable is the setting into which people paste the key itself.
const keyVariable = "titleKeyVariable"

const (
	// No variable's name has a part of longPart characters, and few have one of shortPart.
	shortPart, longPart = 16, 30
	// maxCapitals is the share of capitals up to which a part reads as camelCase.
	maxCapitals = 0.3
)

// secretSetting matches the start of a line that sets titleKeyVariable, or a made-up name such as apiKey.
var secretSetting = lazyregexp.New(`(?i)^[^=:]*?(key([^s\s=:][\w-]*)?|token|secret)\b["']?\s*[=: ]`)

func checkKeyVariable(name string) error {
	if name == "" || shellword.IsVariableName(name) && !looksLikeKey(name) {
		return nil
	}
	return errors.New("give only the variable's name, such as OPENAI_API_KEY, and export the key under that name in your shell's start-up file")
}

// looksLikeKey reports whether a word has a long run of random characters, as API keys do.
func looksLikeKey(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' || r == '-' }) {
		digits, capitals := count(part, unicode.IsDigit), count(part, unicode.IsUpper)
		isJumbled := digits+capitals < len(part) && float64(capitals) > maxCapitals*float64(len(part))
		if len(part) >= longPart || len(part) >= shortPart && (digits > 2 || isJumbled) {
			return true
		}
	}
	return false
}

func count(text string, counts func(rune) bool) (n int) {
	for _, r := range text {
		if counts(r) {
			n++
		}
	}
	return n
}

func hideKeys(text string) string {
	return wordPattern().ReplaceAllStringFunc(text, func(word string) string {
		if looksLikeKey(word) {
			return "…"
		}
		return word
	})
}

// quoteLine is a line of the file as a message may show it.
func quoteLine(source string) string {
	if start := secretSetting().FindString(source); start != "" {
		return excerpt(start) + " …"
	}
	return excerpt(source)
}
