package hooks

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

// standard reads a text with a parser that is not the editor's own.
func standard(text string) ([]byte, error) {
	return hujson.Standardize([]byte(strings.TrimPrefix(text, byteOrderMark) + "\n"))
}

// checkInstalled holds the editor to its promise: the wanted entries are there, and nothing but space has gone.
func checkInstalled(t *testing.T, before, after string, wanted []Entry) {
	t.Helper()
	plain, err := standard(after)
	if err != nil {
		t.Fatalf("%v in\n%s", err, after)
	}
	var file, events map[string]json.RawMessage
	if json.Unmarshal(plain, &file) != nil || json.Unmarshal(file["hooks"], &events) != nil {
		t.Fatalf("no hooks in\n%s", after)
	}
	for _, entry := range wanted {
		var list bytes.Buffer
		if json.Compact(&list, events[entry.Event]) != nil || !bytes.Contains(list.Bytes(), encode(entry.group(), "", "")) {
			t.Errorf("%s is missing from\n%s", entry.Event, after)
		}
	}
	rest := after
	for _, word := range strings.FieldsFunc(before, func(r rune) bool { return strings.ContainsRune(whitespace+"{}[]/", r) }) {
		at := strings.Index(rest, word)
		if at < 0 {
			t.Fatalf("%q is gone from\n%s", word, after)
		}
		rest = rest[at+len(word):]
	}
}

func edit(t *testing.T, text string, wanted []Entry, was *formerShape) string {
	t.Helper()
	doc, err := parse(text)
	if err == nil && wanted == nil {
		text, err = doc.without(*was)
	} else if err == nil {
		text, err = doc.with(wanted, was)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEntriesFollowTheLayoutOfTheFile(t *testing.T) {
	const inline = `{"hooks":[{"type":"command","command":"c # ` + Marker + `"}]}`
	spread := func(newline, indent, unit string) string {
		var text bytes.Buffer
		_ = json.Indent(&text, []byte(inline), indent, unit)
		return strings.ReplaceAll("\n"+indent+text.String(), "\n", newline)
	}
	for before, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"Stop":[` + inline + `]}}`,
		"":        "{\n  \"hooks\": {\n    \"Stop\": [" + spread("\n", "      ", "  ") + "\n    ]\n  }\n}\n",
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}":          "{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [" + spread("\r\n", "\t\t\t", "\t") + "\r\n\t\t]\r\n\t}\r\n}",
		"{\n    \"hooks\": {\"Stop\": [\n        {} // why\n    ]}\n}": "{\n    \"hooks\": {\"Stop\": [\n        {}, // why" + spread("\n", "        ", "    ") + "\n    ]}\n}",
	} {
		if got := edit(t, before, []Entry{{Event: "Stop", Command: "c # " + Marker}}, &formerShape{}); got != want {
			t.Errorf("%q became\n%s\nwant\n%s", before, got, want)
		}
	}
}

func TestCommentsAmongHeedsEntriesOutliveThem(t *testing.T) {
	const ours = `{"hooks": [{"command": "c # ` + Marker + `"}]}`
	for before, want := range map[string]string{
		`{"hooks": {"Stop": [/* a */ ` + ours + `]}}`:                   `{"hooks": {"Stop": [/* a */]}}`,
		"{\"hooks\": {\"Stop\": [ // a\n" + ours + "]}}":                "{\"hooks\": {\"Stop\": [ // a\n]}}",
		"{\"hooks\": {\"Stop\": [ // a\n" + ours + ", {}]}}":            "{\"hooks\": {\"Stop\": [ // a\n {}]}}",
		"{\"hooks\": {\"Stop\": [{}, " + ours + " // a\n]}}":            "{\"hooks\": {\"Stop\": [{} // a\n]}}",
		"{\"hooks\": {\"Stop\": [" + ours + ", // a\n" + ours + "\n]}}": "{\"hooks\": {\"Stop\": [ // a\n]}}",
	} {
		if got := edit(t, before, nil, &formerShape{}); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func FuzzEditor(f *testing.F) {
	for _, name := range samples(f, "*.json") {
		f.Add(sample(f, name))
	}
	for _, seed := range []string{
		" \n", "// only", "\ufeff", "{ }", "{ /* a */ }", "{ // a\n}", "{\"a\": 1 // b\n}// c", "{\n\"a\": \"//\" /* b */ }",
		`{"hooks": {"enabled": true, "disabled": ["x"], "Stop": [ /* a */ ], "Notification": [1, {"hooks": 2}]}}`,
		"{\"hooks\": {\"Stop\": [ // a\r\n ]\r\n}}", `{"hooks":{"Stop":[{"hooks":[{"command":"# ` + Marker + `"}, 1]}]}}`,
	} {
		f.Add(seed)
	}
	file := &SharedFile{Entries: usualEntries("a"), AllowsBOM: true, AllowsComments: true}
	f.Fuzz(func(t *testing.T, before string) {
		doc, err := parse(before)
		if err != nil || doc.check("A", file) != nil {
			return
		}
		var was formerShape
		after := edit(t, before, file.Entries, &was)
		if again := edit(t, after, file.Entries, &was); again != after {
			t.Errorf("a second install changed\n%s\nto\n%s", after, again)
		}
		restored := edit(t, after, nil, &was)
		if len(doc.owned()) > 0 {
			return
		}
		if _, err := standard(before); err == nil || doc.root == nil && doc.firstComment < 0 {
			checkInstalled(t, before, after, file.Entries)
		}
		if restored != before {
			t.Errorf("%q came back as %q", before, restored)
		}
	})
}
