package manager

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"heed/backend/api/apierr"
)

// maxNameLength is far more than a tab can show.
const maxNameLength = 200

// CheckName refuses a name that a tab could not show.
func CheckName(name string) error {
	if length := utf8.RuneCountInString(name); length > maxNameLength {
		return apierr.Invalid("a name has at most %d characters, not %d", maxNameLength, length)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return apierr.Invalid("the name %q holds a control character", name)
	}
	return nil
}

// NewID returns a random id that is short enough to type.
func NewID() string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	return hex.EncodeToString(random[:])
}

// IsID reports whether text has the form of an id, and so is safe as the name of a file.
func IsID(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && text != ""
}
