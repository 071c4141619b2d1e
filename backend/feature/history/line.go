package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"strconv"
	"time"
	"unicode/utf8"
)

// A line of a file is "CHECKSUM KIND KEY ORIGIN JSON". All but the JSON are of fixed width, and the checksum
// covers the rest of the line. A turn's JSON is an api.Turn, so that a search can send it as it is.
// Its ORIGIN is the KEY of an earlier line in the same file, which says how to resume the conversation.
const (
	sumWidth = 8
	keyWidth = 16
	kindAt   = sumWidth + 1
	keyAt    = kindAt + 2
	originAt = keyAt + keyWidth + 1
	bodyAt   = originAt + keyWidth + 1
)

// The kinds of line. A revision is a turn that replaces any earlier line with its key.
const (
	kindTurn     = 't'
	kindRevision = 'r'
	kindOrigin   = 'o'
)

// key is in hex.
type key [keyWidth]byte

const noOrigin = "----------------"

func keyOf(data []byte) key {
	hash := fnv.New64a()
	_, _ = hash.Write(data) // it cannot fail
	return key(fmt.Appendf(nil, "%016x", hash.Sum64()))
}

func turnKey(terminalID string, startedAt time.Time) key {
	return keyOf(fmt.Appendf(nil, "%s %d", terminalID, startedAt.UnixNano()))
}

// line has no line end, and is longer than bodyAt.
type line []byte

func appendLine(data []byte, kind byte, id key, origin string, body []byte) []byte {
	rest := fmt.Appendf(nil, "%c %s %s %s", kind, id[:], origin, body)
	return fmt.Appendf(data, "%08x %s\n", crc32.ChecksumIEEE(rest), rest)
}

// cutLines appends the whole lines of a file, and reports whether any was too short to be one.
func cutLines(lines []line, data []byte) (all []line, isDamaged bool) {
	for {
		end := bytes.IndexByte(data, '\n')
		switch {
		case end < 0:
			return lines, isDamaged
		case end > bodyAt:
			lines = append(lines, data[:end])
		default:
			isDamaged = true
		}
		data = data[end+1:]
	}
}

func (l line) key() key     { return key(l[keyAt:]) }
func (l line) origin() key  { return key(l[originAt:]) }
func (l line) body() []byte { return l[bodyAt:] }
func (l line) kind() byte   { return l[kindAt] }

func (l line) isSound() bool {
	sum, err := strconv.ParseUint(string(l[:sumWidth]), 16, 32)
	return err == nil && uint32(sum) == crc32.ChecksumIEEE(l[kindAt:])
}

// encode leaves <, > and & as they are, since they are common in code, and each would take six bytes.
func encode(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // turns, origins and texts can always be encoded
	return bytes.TrimSuffix(data.Bytes(), []byte("\n"))
}

func inJSON(character rune) []byte {
	quoted := encode(string(character))
	return quoted[1 : len(quoted)-1]
}

func inUTF8(character rune) []byte { return utf8.AppendRune(nil, character) }

// longestEscape is the length of one such as \u001b.
const longestEscape = 6

// matcher looks for a text in the prompt and the reply of stored turns, without decoding them.
type matcher struct{ encoded, plain *pattern }

func newMatcher(text string, sample []byte) *matcher {
	return &matcher{encoded: newPattern(text, inJSON, sample), plain: newPattern(text, inUTF8, sample)}
}

func (m *matcher) matches(turn []byte) bool {
	if m.encoded.index(turn) < 0 {
		return false
	}
	// Within a JSON text every quote is escaped, so these can only be the names of fields.
	_, rest, _ := bytes.Cut(turn, []byte(`,"prompt":`))
	prompt, rest, _ := bytes.Cut(rest, []byte(`,"reply":`))
	reply, _, _ := bytes.Cut(rest, []byte(`,"outcome":`))
	return m.isIn(prompt) || m.isIn(reply)
}

// isIn takes a JSON text with its quotes.
func (m *matcher) isIn(quoted []byte) bool {
	if len(quoted) < len(`""`) {
		return false
	}
	inner := quoted[1 : len(quoted)-1]
	at := m.encoded.index(inner)
	if at < 0 {
		return false
	}
	if before := inner[max(0, at-longestEscape+1):at]; !bytes.HasSuffix(before, []byte(`\`)) && !bytes.Contains(before, []byte(`\u`)) {
		return true
	}
	// The match may begin inside an escape, as "now" does in "\now".
	var text string
	return json.Unmarshal(quoted, &text) == nil && m.plain.index([]byte(text)) >= 0
}
