package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlDocument is a TOML text, and where its hooks stand.
type tomlDocument struct {
	text string
	// body is the offset after the BOM, if there is one.
	body int
	// hooks are the items of the top-level list "hooks", in order.
	hooks []tomlHook
	// inlineList is the offset after the bracket of `hooks = [`, or 0 if the hooks are not written that way.
	inlineList int
	// misshapen is the offset of a "hooks" that is not a list, or -1.
	misshapen int
}

// span is a part of a text.
type span struct{ start, end int }

// tomlHook is one hook. Its span is the header of a [[hooks]] table, or the whole of an inline table.
type tomlHook struct {
	span
	fields []tomlField
}

// tomlField is a `key = value` of a hook.
type tomlField struct {
	span
	key string
	// kind and value are the same however the value is quoted.
	kind  unstable.Kind
	value string
}

func parseTOML(text string) (*tomlDocument, error) {
	d := &tomlDocument{text: text, misshapen: -1}
	if strings.HasPrefix(text, byteOrderMark) {
		d.body = len(byteOrderMark)
	}
	data := []byte(text[d.body:])
	// The parser below knows only the grammar. Decoding also finds a key that is defined twice.
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		return nil, tomlFault(text, err)
	}
	var parser unstable.Parser
	parser.Reset(data)
	atTop, inHook := true, false
	for parser.NextExpression() {
		statement := parser.Expression()
		key, keySpan := d.keyOf(statement)
		if statement.Kind != unstable.KeyValue {
			atTop, inHook = false, statement.Kind == unstable.ArrayTable && slices.Equal(key, []string{"hooks"})
		}
		switch {
		case inHook && statement.Kind == unstable.ArrayTable:
			header := span{strings.LastIndex(text[:keySpan.start], "[["), d.after("]]", keySpan.end)}
			d.hooks = append(d.hooks, tomlHook{span: header})
		case inHook:
			last := &d.hooks[len(d.hooks)-1]
			last.fields = append(last.fields, d.field(statement))
		case key[0] != "hooks", !atTop && statement.Kind == unstable.KeyValue:
		case atTop && len(key) == 1 && statement.Value().Kind == unstable.Array:
			d.inlineList = d.after("[", keySpan.end)
			d.readInlineHooks(statement.Value())
		case d.misshapen < 0 && len(d.hooks) == 0:
			d.misshapen = keySpan.start
		}
	}
	return d, parser.Error()
}

func tomlFault(text string, err error) error {
	line := 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
	}
	cause := "it is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
	if lines := strings.Split(text, "\n"); line <= len(lines) && strings.HasPrefix(lines[line-1], "<<<<<<<") {
		cause = "it has an unresolved merge conflict"
	}
	return fmt.Errorf("line %d: %s", line, cause)
}

func (d *tomlDocument) readInlineHooks(list *unstable.Node) {
	for items := list.Children(); items.Next(); {
		if items.Node().Kind != unstable.InlineTable {
			continue
		}
		hook := tomlHook{span: d.spanOf(items.Node())}
		for fields := items.Node().Children(); fields.Next(); {
			field := d.field(fields.Node())
			hook.fields = append(hook.fields, field)
			hook.end = field.end
		}
		hook.end = d.skip(hook.end, whitespace+",") + len("}")
		d.hooks = append(d.hooks, hook)
	}
}

func (d *tomlDocument) field(pair *unstable.Node) tomlField {
	key, _ := d.keyOf(pair)
	return tomlField{d.spanOf(pair), strings.Join(key, "."), pair.Value().Kind, string(pair.Value().Data)}
}

// keyOf returns the parts of a dotted key, and where it stands.
func (d *tomlDocument) keyOf(statement *unstable.Node) (parts []string, whole span) {
	for key := statement.Key(); key.Next(); {
		part := d.spanOf(key.Node())
		if parts == nil {
			whole.start = part.start
		}
		whole.end = part.end
		parts = append(parts, string(key.Node().Data))
	}
	return parts, whole
}

func (d *tomlDocument) spanOf(n *unstable.Node) span {
	start := d.body + int(n.Raw.Offset)
	return span{start, start + int(n.Raw.Length)}
}

// after is the offset that follows the next token.
func (d *tomlDocument) after(token string, from int) int {
	return from + strings.Index(d.text[from:], token) + len(token)
}

// skip passes over comments, and the bytes in set.
func (d *tomlDocument) skip(at int, set string) int {
	for {
		at = len(d.text) - len(strings.TrimLeft(d.text[at:], set))
		if !strings.HasPrefix(d.text[at:], "#") {
			return at
		}
		at = d.lineEnd(at)
	}
}

// lineEnd is the offset of the line end after at, or the end of the text.
func (d *tomlDocument) lineEnd(at int) int {
	if length := strings.IndexAny(d.text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(d.text)
}

func (h tomlHook) field(key string) (tomlField, bool) {
	for _, field := range h.fields {
		if field.key == key {
			return field, true
		}
	}
	return tomlField{}, false
}

func (h tomlHook) value(key string) string {
	field, _ := h.field(key)
	return field.value
}

func (d *tomlDocument) owned() []tomlHook {
	return slices.DeleteFunc(slices.Clone(d.hooks), func(h tomlHook) bool { return !isMarked(h.value("command")) })
}

func (d *tomlDocument) hasOwned() bool { return len(d.owned()) > 0 }

func (d *tomlDocument) check(agentName string, file *SharedFile) error {
	if err := checkBOM(d.text, agentName, file); err != nil {
		return err
	}
	if d.misshapen >= 0 {
		return faultAt(d.text, d.misshapen, `"hooks" must be a list of tables, each under [[hooks]]`)
	}
	for _, hook := range d.owned() {
		// A setting that the user adds at the end of the file lands in the last table, which may be Heed's.
		if at := slices.IndexFunc(hook.fields, tomlField.isForeign); at >= 0 {
			cause := fmt.Sprintf("%q has become part of one of Heed's hooks, where %s does not take it; move it above them", hook.fields[at].key, agentName)
			return faultAt(d.text, hook.fields[at].start, cause)
		}
	}
	return nil
}
