package hooks

import (
	"cmp"
	"slices"
	"strings"
)

const defaultIndent = "  "

// splice replaces the text from start to end.
type splice struct {
	start, end int
	text       string
}

// item is a value to add to a list or, with a key, to an object.
type item struct {
	key   string
	value any
}

// apply parses its result, so that a faulty edit can never reach the disk.
func (d *document) apply(splices []splice) (*document, error) {
	if len(splices) == 0 {
		return d, nil
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	// A splice may take the line end of a // comment with it, which then needs another.
	inComment := false
	write := func(part string) {
		if rest := strings.TrimLeft(part, " \t\r"); inComment && rest != "" {
			if inComment = false; rest[0] != '\n' {
				text.WriteString(d.newline())
			}
		}
		text.WriteString(part)
	}
	at := 0
	for _, s := range splices {
		write(d.text[at:s.start])
		if _, found := slices.BinarySearch(d.lineCommentEnds, s.start); found && at < s.start {
			inComment = true
		}
		write(s.text)
		at = s.end
	}
	write(d.text[at:])
	return parse(text.String())
}

// add appends items to a container, laid out like its last child.
func (d *document) add(container *node, items []item) []splice {
	if len(items) == 0 {
		return nil
	}
	tail := d.spaceBefore(container.end - 1)
	closesOwnLine := strings.Contains(d.text[tail:container.end], "\n")
	indent, spread := d.indentAt(container.start)+d.indentUnit(), closesOwnLine || !d.isOneLine()
	var splices []splice
	if n := len(container.children); n > 0 {
		last := container.children[n-1]
		splices = append(splices, splice{last.end, last.end, ","})
		if spread = closesOwnLine; d.startsLine(last.keyStart) {
			indent, spread = d.indentAt(last.keyStart), true
		}
	}
	parts := make([]string, len(items))
	for i, it := range items {
		if parts[i] = d.render(it, indent, spread); spread {
			parts[i] = d.newline() + indent + parts[i]
		}
	}
	added := splice{tail, tail, strings.Join(parts, ",")}
	if spread && !closesOwnLine && len(container.children) == 0 {
		added.end = container.end - 1
		added.text += d.newline() + d.indentAt(container.start)
	}
	return append(splices, added)
}

// replace puts a value where n stands.
func (d *document) replace(n *node, value any) splice {
	spread := strings.Contains(d.text[n.start:n.end], "\n")
	return splice{n.start, n.end, d.render(item{value: value}, d.indentAt(n.start), spread)}
}

// remove takes children out of a container, undoing what add did. If none is
// left, the container gets padding back before its closing bracket.
func (d *document) remove(container *node, gone func(*node) bool, padding string) []splice {
	lastKept := -1
	for i, child := range container.children {
		if !gone(child) {
			lastKept = i
		}
	}
	var splices []splice
	for i, child := range container.children {
		if gone(child) {
			splices = append(splices, splice{d.spaceBefore(child.keyStart), child.end, ""})
		}
		if comma := d.skip(child.end, whitespace); d.plain[comma] == ',' && (gone(child) || i == lastKept) {
			splices = append(splices, splice{comma, comma + 1, ""})
		}
	}
	if closing := container.end - 1; lastKept < 0 && len(splices) > 0 {
		splices = append(splices, splice{d.spaceBefore(closing), closing, padding})
	}
	return splices
}

// padding is the space before a container's closing bracket.
func (d *document) padding(container *node) string {
	return d.text[d.spaceBefore(container.end-1) : container.end-1]
}

func (d *document) render(it item, indent string, spread bool) string {
	unit, colon := d.indentUnit(), ": "
	if !spread {
		indent, unit, colon = "", "", ":"
	}
	text := strings.ReplaceAll(string(encode(it.value, indent, unit)), "\n", d.newline())
	if it.key == "" {
		return text
	}
	return string(encode(it.key, "", "")) + colon + text
}

func (d *document) spaceBefore(offset int) int {
	return len(strings.TrimRight(d.text[:offset], whitespace))
}

func (d *document) startsLine(offset int) bool {
	return strings.Contains(d.text[d.spaceBefore(offset):offset], "\n")
}

// indentAt is the indentation of the line that holds offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) indentUnit() string {
	for _, member := range d.root.children {
		if d.startsLine(member.keyStart) {
			return cmp.Or(strings.TrimPrefix(d.indentAt(member.keyStart), d.indentAt(d.root.start)), defaultIndent)
		}
	}
	return defaultIndent
}

func (d *document) isOneLine() bool {
	return len(d.root.children) > 0 && !strings.Contains(d.text[d.root.start:d.root.end], "\n")
}

func (d *document) newline() string { return newlineOf(d.text) }
