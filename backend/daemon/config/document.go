package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	byteOrderMark = "\ufeff"
	// maxSize is some eighty times the default file, and keeps a wrong file from stalling the daemon.
	maxSize = 256 << 10
)

// document is a valid TOML text, with its values and where each one stands.
type document struct {
	bom        string
	text       string
	values     map[string]any
	statements []statement
}

// statement is a "key = value" or a [table] line. Offsets are into the document's text.
type statement struct {
	// path is the full key; its first depth parts come from the table above.
	path     []string
	depth    int
	isHeader bool

	start, valueStart, end int
	// comments are those inside a value of several lines.
	comments []string
}

func parse(content string) (*document, error) {
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		return nil, &syntaxError{1, "the file is in UTF-16; save it as UTF-8"}
	}
	if len(content) > maxSize {
		return nil, &syntaxError{1, fmt.Sprintf("the file is larger than %d KiB; shorten or delete it", maxSize>>10)}
	}
	text := strings.TrimPrefix(content, byteOrderMark)
	doc := &document{bom: content[:len(content)-len(text)], text: text}
	if err := toml.Unmarshal([]byte(text), &doc.values); err != nil {
		return nil, explain(text, err)
	}
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.Comment {
			continue
		}
		found := doc.locate(node, table)
		if found.isHeader {
			table = found.path
		}
		doc.statements = append(doc.statements, found)
	}
	return doc, nil
}

func (d *document) locate(node *unstable.Node, table []string) statement {
	s := statement{isHeader: node.Kind != unstable.KeyValue, start: -1}
	if !s.isHeader {
		s.path, s.depth = slices.Clone(table), len(table)
	}
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		s.path = append(s.path, string(key.Data))
		if s.start < 0 {
			s.start = int(key.Raw.Offset)
		}
		s.end = int(key.Raw.Offset + key.Raw.Length)
	}
	s.valueStart = len(d.text) - len(strings.TrimLeft(d.text[s.end:], " \t="))
	if !s.isHeader {
		s.end = int(node.Raw.Offset + node.Raw.Length)
		s.comments = commentsIn(node.Value())
	}
	return s
}

func commentsIn(node *unstable.Node) (comments []string) {
	if node.Kind == unstable.Comment {
		comments = append(comments, strings.TrimSpace(string(node.Data)))
	}
	for children := node.Children(); children.Next(); {
		comments = append(comments, commentsIn(children.Node())...)
	}
	return comments
}

// first returns the first statement at or below a top-level key; with entry, the one for that entry.
func (d *document) first(key, entry string) (statement, bool) {
	for _, s := range d.statements {
		if s.path[0] == key && (entry == "" || s.entry() == entry) {
			return s, true
		}
	}
	return statement{}, false
}

// entry is the statement's name within its top-level table.
func (s statement) entry() string { return strings.Join(s.path[1:], ".") }

// valueText is a statement's value as it is written.
func (d *document) valueText(s statement) string {
	if s.isHeader {
		return "a table"
	}
	return d.text[s.valueStart:s.end]
}

func (d *document) lineOf(s statement) int { return 1 + strings.Count(d.text[:s.start], "\n") }

func (d *document) lineStart(offset int) int { return strings.LastIndexByte(d.text[:offset], '\n') + 1 }

// nextLine is the offset just after the line that holds offset.
func (d *document) nextLine(offset int) int {
	if i := strings.IndexByte(d.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(d.text)
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
