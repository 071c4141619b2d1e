package hooks

import (
	"fmt"
	"path/filepath"
	"strings"
)

// sharedText is the parsed text of a SharedFile, in either of its formats.
type sharedText interface {
	// check says why the agent would not run hooks from this file, or why there is no safe place for them.
	check(agentName string, file *SharedFile) error
	// hasOwned reports whether any entry is Heed's.
	hasOwned() bool
	// compare returns the wanted entries that the file holds, and whether Heed's entries are exactly the wanted ones.
	compare(wanted []Entry) (current []PlacedEntry, isDone bool)
	// with returns the text with exactly the wanted entries, and notes in was what without must know.
	with(wanted []Entry, was *formerShape) (string, error)
	// without returns the text without Heed's entries and whatever only they needed.
	without(was formerShape) (string, error)
}

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

func parseShared(path, text string) (sharedText, error) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, faultAt(text, 0, "the file is in UTF-16; save it as UTF-8")
	}
	if isTOML(path) {
		return parseTOML(text)
	}
	return parse(text)
}

func isMarked(command string) bool {
	return strings.HasSuffix(strings.TrimRight(command, whitespace), "# "+Marker)
}

func faultAt(text string, offset int, cause string) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(text[:offset], "\n"), cause)
}

func checkBOM(text, agentName string, file *SharedFile) error {
	if !file.AllowsBOM && strings.HasPrefix(text, byteOrderMark) {
		return faultAt(text, 0, agentName+" ignores the whole file because of its byte order mark (BOM); save it as UTF-8 without one")
	}
	return nil
}

// newlineOf is the line end of a text's first line.
func newlineOf(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
