// Package shellword builds command lines that sh, bash, zsh and fish all read
// the same way. The usual quoting libraries get fish's backslashes wrong.
package shellword

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Join quotes each word and joins them into a command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quote(word string) string {
	// zsh expands a leading = to a program's path.
	if word != "" && word[0] != '=' && !strings.ContainsFunc(word, isSpecial) {
		return word
	}
	var quoted strings.Builder
	isText := utf8.ValidString(word)
	for _, b := range []byte(word) {
		switch {
		case b == '\'' || b == '\\': // outside the quotes, every shell agrees on \' and \\
			fmt.Fprintf(&quoted, `'\%c'`, b)
		case b < ' ' && b != '\n' || b == '\x7f' || b >= utf8.RuneSelf && !isText: // a line editor would take these for keys, or drop them
			fmt.Fprintf(&quoted, `'"$(printf '\%03o')"'`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return "'" + quoted.String() + "'"
}

func isSpecial(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune("_-./:=@+,", r)
}
