package hooks

import (
	"bytes"
	"encoding/json"
)

// group and handler are the JSON form of an Entry.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type           string `json:"type"`
	Name           string `json:"name,omitempty"`
	Command        string `json:"command"`
	CommandWindows string `json:"commandWindows,omitempty"`
	Timeout        int    `json:"timeout,omitempty"`
}

func (e Entry) handler() handler {
	return handler{Type: "command", Name: e.Name, Command: e.Command, CommandWindows: e.CommandWindows, Timeout: e.Timeout}
}

func (e Entry) group() group {
	return group{Matcher: e.Matcher, Hooks: []handler{e.handler()}}
}

// Document renders entries as a whole file in the shape of a SharedFile, for use as an OwnFile.
func Document(entries []Entry) string {
	return JSON(map[string]any{"hooks": groupsByEvent(entries)})
}

func groupsByEvent(entries []Entry) map[string][]group {
	groups := map[string][]group{}
	for _, entry := range entries {
		groups[entry.Event] = append(groups[entry.Event], entry.group())
	}
	return groups
}

// JSON renders the content of an OwnFile in any other shape.
func JSON(value any) string {
	return string(encode(value, "", "  ")) + "\n"
}

// encode leaves > and & readable. It is given only values that always encode.
func encode(value any, prefix, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}
