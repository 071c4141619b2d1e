package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// set returns the document with one setting changed and every other byte kept.
func (d *document) set(key string, value any) (*document, error) {
	at, found := d.first(key, "")
	table, isTable := value.(map[string]string)
	switch {
	case found && !at.isHeader && len(at.path) == 1 && isOwnColours(key):
		return d.splice(d.lineStart(at.start), at.end, d.asComment(at)+d.newline()+key+" = "+render(value))
	case found && !at.isHeader && len(at.path) == 1:
		return d.replaceValue(at, value)
	case isColourTable(key):
		return d.setColours(key, table)
	case isTable:
		return d.setTable(key, table)
	}
	return d.insertLine(d.placeFor(key), key+" = "+render(value))
}

func (d *document) replaceValue(at statement, value any) (*document, error) {
	start := d.lineStart(at.start)
	var rescued strings.Builder
	for _, comment := range at.comments {
		rescued.WriteString(comment + d.newline())
	}
	return d.splice(start, at.end, rescued.String()+d.text[start:at.valueStart]+render(value))
}

// placeFor is where a new top-level key goes: below its commented-out default
// if the file has one, and otherwise after the last top-level key.
func (d *document) placeFor(key string) int {
	afterLast, limit := 0, len(d.text)
	for _, s := range d.statements {
		if s.isHeader {
			limit = d.lineStart(s.start)
			break
		}
		afterLast = d.nextLine(s.end)
	}
	if at, ok := d.commentedOut(key+" =", limit); ok {
		return d.nextLine(at)
	}
	if afterLast == 0 && limit == len(d.text) {
		return limit
	}
	return afterLast
}

// commentedOut finds a comment line before limit that starts with prefix.
func (d *document) commentedOut(prefix string, limit int) (int, bool) {
	at := strings.Index("\n"+d.text[:limit], "\n# "+prefix)
	inValue := slices.ContainsFunc(d.statements, func(s statement) bool { return s.start <= at && at < s.end })
	return at, at >= 0 && !inValue
}

// setTable changes a table entry by entry, so that the comments among them stay.
func (d *document) setTable(key string, wanted map[string]string) (_ *document, err error) {
	table, _ := d.values[key].(map[string]any)
	current, _ := entriesOf(key, table)
	for _, name := range sortedKeys(current) {
		value, stays := wanted[name]
		at, found := d.first(key, name)
		switch {
		case !found:
		case !stays:
			d, err = d.remove(at)
		case value != current[name]:
			d, err = d.replaceValue(at, value)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range sortedKeys(wanted) {
		if _, present := current[name]; present {
			continue
		}
		if bad, found := d.first(key, name); found && !bad.isHeader && name != "" {
			d, err = d.replaceValue(bad, wanted[name])
		} else {
			d, err = d.addEntry(key, render(name)+" = "+render(wanted[name]))
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *document) addEntry(key, line string) (*document, error) {
	for _, s := range slices.Backward(d.statements) {
		switch {
		case s.path[0] != key:
		case s.isHeader && len(s.path) == 1, s.depth == 1:
			return d.insertLine(d.nextLine(s.end), line)
		case !s.isHeader && s.depth == 0:
			return d.insertLine(d.nextLine(s.end), key+"."+line)
		}
	}
	return d.insertLine(len(d.text), d.newline()+"["+key+"]"+d.newline()+line)
}

func (d *document) remove(at statement) (*document, error) {
	end := d.nextLine(at.end)
	comment := strings.TrimLeft(d.text[at.end:end], " \t\r\n")
	return d.splice(d.lineStart(at.start), end, comment)
}

func (d *document) insertLine(offset int, line string) (*document, error) {
	if offset > 0 && d.text[offset-1] != '\n' {
		line = d.newline() + line
	}
	return d.splice(offset, offset, line+d.newline())
}

func (d *document) splice(start, end int, text string) (*document, error) {
	return parse(d.bom + d.text[:start] + text + d.text[end:])
}

func (d *document) newline() string {
	if strings.HasSuffix(d.text[:d.nextLine(0)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// render writes a setting's value as TOML, on one line.
func render(value any) string {
	var parts []string
	switch value := value.(type) {
	case []string:
		for _, item := range value {
			parts = append(parts, render(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]string:
		for _, name := range sortedKeys(value) {
			parts = append(parts, render(name)+" = "+render(value[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	// JSON's numbers and strings are also TOML's, but for a bare DEL.
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\x7f", `\u007f`)
}
