package config

import (
	"fmt"
	"strings"
	"unicode"

	"heed/backend/feature/colours"
	"heed/backend/sys/text"
)

const (
	// maxTypos is the edit distance up to which a name counts as a misspelling.
	maxTypos = 2
	// minFragment keeps a letter or two from matching half of the names.
	minFragment = 4
	// maxExcerpt keeps a message to a line or two.
	maxExcerpt = 80
)

// suggest tells the user what to do about an unknown key.
func suggest(key string) string {
	if colours.IsEntry(key) {
		return "a colour goes below [darkColors] or [lightColors]"
	}
	if name := nearest(key); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "`heed config get` lists them"
}

// nearest names the setting that a key was probably meant to be, or is empty.
func nearest(key string) string {
	typed := strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(excerpt(key)))
	best, bestDistance := "", maxTypos+2
	for _, name := range Names() {
		known := strings.ToLower(name)
		distance := text.EditDistance(typed, known)
		if distance > maxTypos {
			overlaps := strings.Contains(known, typed) || strings.Contains(typed, known)
			if len(typed) < minFragment || !overlaps {
				continue
			}
			distance = maxTypos + 1
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	return best
}

// excerpt quotes from the file in one line, without anything that looks like a key.
// A control character shows as a question mark, since it may be the mistake.
func excerpt(written string) string {
	return text.Line(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return '?'
		}
		return r
	}, hideKeys(written)), maxExcerpt)
}
