package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	byteOrderMark = "\ufeff"
	whitespace    = " \t\r\n"
	// maxNesting is far deeper than any real settings file.
	maxNesting = 200
	// hookLevels is how far below "hooks" a handler's fields are: event, group, list, handler, field.
	hookLevels = 5
	// maxNodes bounds the memory for a file that is one huge table of hooks.
	maxNodes = 200000
	// maxDecoded is far larger than any entry of Heed's.
	maxDecoded = 64 << 10
)

// document is a JSON text, perhaps with comments and a BOM. Edits are splices
// of the text, so whatever they do not touch keeps its bytes.
type document struct {
	text string
	// plain is text with its BOM and comments blanked out: strict JSON with the same offsets.
	plain []byte
	// firstComment is an offset, or -1.
	firstComment int
	// lineCommentEnds holds the offset after the last visible byte of each // comment.
	lineCommentEnds []int
	// root is nil in a file with no value.
	root  *node
	nodes int
}

// node is where a value stands. Only the root and what is under "hooks" have their children listed.
type node struct {
	// key and keyStart are those of an object's member; in a list, keyStart is start.
	key                  string
	keyStart, start, end int
	children             []*node
}

func parse(text string) (*document, error) {
	d := &document{text: text, plain: []byte(text), firstComment: -1}
	if strings.HasPrefix(text, byteOrderMark) {
		copy(d.plain, "   ")
	}
	if err := d.blankComments(); err != nil {
		return nil, err
	}
	start := d.skip(0, whitespace)
	if start == len(text) {
		return d, nil
	}
	if !json.Valid(d.plain) {
		return nil, d.syntaxFault()
	}
	d.root = &node{keyStart: start, start: start, end: len(bytes.TrimRight(d.plain, whitespace))}
	if d.kind(d.root) != '{' {
		return nil, d.fault(start, "the file must hold one object, in { }")
	}
	if err := d.expand(d.root, 1); err != nil {
		return nil, err
	}
	if events := d.root.member("hooks"); events != nil {
		return d, d.expand(events, hookLevels)
	}
	return d, nil
}

// blankComments also holds the limit on nesting, since it passes over every bracket.
func (d *document) blankComments() error {
	depth := 0
	for i := 0; i < len(d.plain); i++ {
		switch d.plain[i] {
		case '"':
			i = d.stringEnd(i) - 1
		case '{', '[':
			if depth++; depth > maxNesting {
				return d.fault(i, fmt.Sprintf("it is nested more than %d deep", maxNesting))
			}
		case '}', ']':
			depth--
		case '/':
			if !d.blankComment(i) {
				return nil // The slash is a syntax error, which the parser will report.
			}
		}
	}
	return nil
}

func (d *document) blankComment(start int) bool {
	length := commentLength(d.text[start:])
	if length == 0 {
		return false
	}
	if d.firstComment < 0 {
		d.firstComment = start
	}
	if d.text[start+1] == '/' {
		d.lineCommentEnds = append(d.lineCommentEnds, d.spaceBefore(start+length))
	}
	copy(d.plain[start:], strings.Repeat(" ", length))
	return true
}

func (d *document) stringEnd(start int) int {
	for i := start + 1; i < len(d.plain); i++ {
		switch d.plain[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(d.plain)
}

func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		if end := strings.Index(body, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func (d *document) syntaxFault() error {
	err := json.Unmarshal(d.plain, new(json.RawMessage))
	at := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = max(int(syntax.Offset)-1, 0)
	}
	before := bytes.TrimRight(d.plain[:at], whitespace)
	switch {
	case strings.Contains(err.Error(), "unexpected end"):
		return d.fault(at, "the file ends too soon, as if it had been cut off")
	case strings.HasPrefix(d.text[at:], "<<<<<<<"):
		return d.fault(at, "it has an unresolved merge conflict")
	case bytes.HasSuffix(before, []byte(",")) && (d.plain[at] == '}' || d.plain[at] == ']'):
		return d.fault(len(before)-1, "JSON allows no comma after the last item")
	}
	return d.fault(at, "it is not valid JSON: "+err.Error())
}

// expand lists the children of n, to the given number of levels.
func (d *document) expand(n *node, levels int) error {
	if kind := d.kind(n); levels == 0 || kind != '{' && kind != '[' {
		return nil
	}
	for at := d.skip(n.start+1, whitespace); at < n.end-1; at = d.skip(at, whitespace+",") {
		if d.nodes++; d.nodes > maxNodes {
			return d.fault(at, fmt.Sprintf("it has more than %d settings and hook fields", maxNodes))
		}
		child := &node{keyStart: at, start: at}
		if d.kind(n) == '{' {
			keyEnd := d.stringEnd(at)
			_ = json.Unmarshal(d.plain[at:keyEnd], &child.key)
			child.start = d.skip(keyEnd, whitespace+":")
		}
		child.end = d.valueEnd(child.start)
		n.children = append(n.children, child)
		if err := d.expand(child, levels-1); err != nil {
			return err
		}
		at = child.end
	}
	return nil
}

// valueEnd relies on the text being valid.
func (d *document) valueEnd(at int) int {
	for depth := 0; ; at++ {
		switch c := d.plain[at]; {
		case c == '"':
			at = d.stringEnd(at) - 1
		case c == '{' || c == '[':
			depth++
		case depth == 0 && strings.IndexByte(whitespace+",}]", c) >= 0:
			return at
		case c == '}' || c == ']':
			depth--
		}
	}
}

func (d *document) skip(at int, set string) int {
	return len(d.plain) - len(bytes.TrimLeft(d.plain[at:], set))
}

// kind is the value's first byte, or 0 for no value.
func (d *document) kind(n *node) byte {
	if n == nil {
		return 0
	}
	return d.plain[n.start]
}

// value decodes n. It is nil for no node, and for one too large to be anything of Heed's.
func (d *document) value(n *node) (value any) {
	if n != nil && n.end-n.start <= maxDecoded {
		_ = json.Unmarshal(d.plain[n.start:n.end], &value)
	}
	return value
}

func (d *document) hasComments(n *node) bool {
	return d.text[n.keyStart:n.end] != string(d.plain[n.keyStart:n.end])
}

func (d *document) fault(offset int, cause string) error { return faultAt(d.text, offset, cause) }

// member returns the last member with that key, which is the one that parsers use, or nil.
func (n *node) member(key string) (found *node) {
	for _, child := range n.items() {
		if child.key == key {
			found = child
		}
	}
	return found
}

func (n *node) items() []*node {
	if n == nil {
		return nil
	}
	return n.children
}
