package lookup

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A name may hold bytes that are not UTF-8, which JSON cannot carry, and control characters,
// which an escape sequence cannot. On its way through either, each becomes U+FFFD: the path is spoiled.

// Mend returns the path that a spoiled one stands for, if exactly one fits. Any other path comes back as it is.
func Mend(path string) string {
	whole, _, isSpoiled := strings.Cut(path, string(unicode.ReplacementChar))
	if !isSpoiled || !filepath.IsAbs(path) {
		return path
	}
	parent := path[:strings.LastIndexByte(whole, '/')+1]
	name, rest, hasRest := strings.Cut(path[len(parent):], "/")
	name, err := Ask("name "+name, parent, Patience, func(folder string) string { return onlyFit(folder, name) })
	if err != nil || name == "" {
		return path
	}
	if !hasRest {
		return parent + name
	}
	return Mend(parent + name + "/" + rest)
}

// onlyFit returns the one name in a folder that is spoiled alike, or "" if there is none, or another that may be meant.
func onlyFit(folder, spoiled string) (fit string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if spoil(entry.Name()) != spoil(spoiled) {
			continue
		}
		if fit != "" || strings.Contains(entry.Name(), string(unicode.ReplacementChar)) {
			return ""
		}
		fit = entry.Name()
	}
	return fit
}

func spoil(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r // it is U+FFFD for a byte that is not UTF-8
	}, name)
}
