package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFields is the TOML form of an Entry.
func (e Entry) tomlFields() []tomlField {
	fields := []tomlField{
		{key: "event", kind: unstable.String, value: e.Event},
		{key: "matcher", kind: unstable.String, value: e.Matcher},
		{key: "command", kind: unstable.String, value: e.Command},
		{key: "timeout", kind: unstable.Integer, value: strconv.Itoa(e.Timeout)},
	}
	return slices.DeleteFunc(fields, func(f tomlField) bool { return f.value == "" || f.kind == unstable.Integer && f.value == "0" })
}

// isForeign reports a key that Heed never writes.
func (f tomlField) isForeign() bool {
	return !slices.Contains([]string{"event", "matcher", "command", "timeout"}, f.key)
}

func (f tomlField) equals(other tomlField) bool {
	return f.key == other.key && f.kind == other.kind && f.value == other.value
}

func (f tomlField) String() string {
	if f.kind == unstable.String {
		return f.key + " = " + string(encode(f.value, "", "")) // A JSON string is a TOML string too.
	}
	return f.key + " = " + f.value
}

func (e Entry) tomlPairs(separator string) string {
	var pairs []string
	for _, field := range e.tomlFields() {
		pairs = append(pairs, field.String())
	}
	return strings.Join(pairs, separator)
}

func (e Entry) inlineTable() string { return "{ " + e.tomlPairs(", ") + " }" }

// tomlTables renders entries as [[hooks]] tables, with no line end after the last.
func tomlTables(entries []Entry, newline string) string {
	tables := make([]string, len(entries))
	for i, entry := range entries {
		tables[i] = "[[hooks]]" + newline + entry.tomlPairs(newline)
	}
	return strings.Join(tables, newline+newline)
}

// tomlPlan is the difference between the entries in a file and those that are wanted.
type tomlPlan struct {
	current []PlacedEntry
	updates []splice
	surplus []tomlHook
	missing []Entry
}

func (d *tomlDocument) plan(wanted []Entry) tomlPlan {
	p := tomlPlan{surplus: d.owned(), missing: slices.Clone(wanted)}
	for _, sameMatcher := range []bool{true, false} {
		p.missing = slices.DeleteFunc(p.missing, func(entry Entry) bool {
			at := slices.IndexFunc(p.surplus, func(h tomlHook) bool {
				return h.value("event") == entry.Event && (!sameMatcher || h.value("matcher") == entry.Matcher)
			})
			if at < 0 {
				return false
			}
			updates := d.update(p.surplus[at], entry)
			if len(updates) == 0 {
				p.current = append(p.current, PlacedEntry{Entry: entry})
			}
			p.updates = append(p.updates, updates...)
			p.surplus = slices.Delete(p.surplus, at, at+1)
			return true
		})
	}
	return p
}

func (d *tomlDocument) compare(wanted []Entry) ([]PlacedEntry, bool) {
	p := d.plan(wanted)
	return p.current, len(p.updates)+len(p.surplus)+len(p.missing) == 0
}

// update changes only the values that differ, so an agent that rewrites the file in its own style causes no edit.
func (d *tomlDocument) update(hook tomlHook, entry Entry) (splices []splice) {
	wanted := entry.tomlFields()
	for _, field := range wanted {
		switch present, found := hook.field(field.key); {
		case !found:
			end := d.lineEnd(hook.fields[len(hook.fields)-1].end)
			splices = append(splices, splice{end, end, newlineOf(d.text) + field.String()})
		case !present.equals(field):
			splices = append(splices, splice{present.start, present.end, field.String()})
		}
	}
	for _, present := range hook.fields {
		if !slices.ContainsFunc(wanted, func(field tomlField) bool { return field.key == present.key }) {
			splices = append(splices, d.removeLine(present.span, 1))
		}
	}
	if d.inlineList > 0 && len(splices) > 0 {
		return []splice{{hook.start, hook.end, entry.inlineTable()}}
	}
	return splices
}

func (d *tomlDocument) with(wanted []Entry, _ *formerShape) (_ string, err error) {
	if d, err = d.apply(d.plan(wanted).updates); err != nil {
		return "", err
	}
	if d, err = d.apply(d.additions(d.plan(wanted).missing)); err != nil {
		return "", err
	}
	return d.withoutHooks(d.plan(wanted).surplus)
}

// without needs no receipt, since each removal is the exact reverse of an addition.
func (d *tomlDocument) without(formerShape) (string, error) { return d.withoutHooks(d.owned()) }

func (d *tomlDocument) additions(missing []Entry) []splice {
	newline := newlineOf(d.text)
	switch {
	case len(missing) == 0:
		return nil
	case d.inlineList > 0:
		// TOML lets no [[hooks]] table extend an inline list. At its start, no comma of the user's has to change.
		var items strings.Builder
		for _, entry := range missing {
			items.WriteString(newline + defaultIndent + entry.inlineTable() + ",")
		}
		return []splice{{d.inlineList, d.inlineList, items.String()}}
	case len(d.text) == d.body:
		return []splice{{d.body, d.body, tomlTables(missing, newline) + newline}}
	}
	// Before the last line end, so that the file ends as it did.
	end := len(trimLineEnd(d.text))
	return []splice{{end, end, newline + newline + tomlTables(missing, newline)}}
}

// withoutHooks leaves comments, and any line that is not Heed's, where they are.
func (d *tomlDocument) withoutHooks(hooks []tomlHook) (string, error) {
	var splices []splice
	for _, hook := range hooks {
		if d.inlineList > 0 {
			splices = append(splices, d.removeItem(hook.span)...)
			continue
		}
		splices = append(splices, d.removeLine(hook.span, 2))
		for _, field := range hook.fields {
			if !field.isForeign() {
				splices = append(splices, d.removeLine(field.span, 1))
			}
		}
	}
	after, err := d.apply(splices)
	if err != nil {
		return "", err
	}
	if len(splices) > 0 && hooks[0].start == d.body {
		// The first table had no line ends before it, so those after it go.
		return d.text[:d.body] + strings.TrimLeft(after.text[d.body:], "\r\n"), nil
	}
	return after.text, nil
}

// removeLine takes out a statement, with up to so many line ends before it. A comment after it keeps the line.
func (d *tomlDocument) removeLine(statement span, lineEnds int) splice {
	end := len(d.text) - len(strings.TrimLeft(d.text[statement.end:], " \t"))
	if strings.HasPrefix(d.text[end:], "#") {
		return splice{statement.start, end, ""}
	}
	before := strings.TrimRight(d.text[:statement.start], " \t")
	for range lineEnds {
		before = trimLineEnd(before)
	}
	return splice{len(before), end, ""}
}

// removeItem takes an item out of an inline list, with its comma and its line.
func (d *tomlDocument) removeItem(item span) []splice {
	var comma []splice
	if at := d.skip(item.end, whitespace); d.text[at] == ',' {
		comma = []splice{{at, at + 1, ""}}
	}
	before := strings.TrimRight(d.text[:item.start], " \t")
	// The line end before it goes too, unless that may be a comment's.
	above := trimLineEnd(before)
	isAfterItem := slices.ContainsFunc(d.hooks, func(h tomlHook) bool { return h.end+len(",") == len(above) })
	if len(above) == d.inlineList || isAfterItem {
		before = above
	}
	return append(comma, splice{len(before), item.end, ""})
}

func trimLineEnd(text string) string {
	if rest, found := strings.CutSuffix(text, "\n"); found {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}

// apply parses its result, so that a faulty edit can never reach the disk.
func (d *tomlDocument) apply(splices []splice) (*tomlDocument, error) {
	if len(splices) == 0 {
		return d, nil
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	at := 0
	for _, s := range splices {
		text.WriteString(d.text[at:s.start] + s.text)
		at = s.end
	}
	return parseTOML(text.String() + d.text[at:])
}
