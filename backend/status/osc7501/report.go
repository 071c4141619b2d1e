// Package osc7501 reads the Program Status Protocol, by which a program tells its
// terminal what it is doing. It does no I/O, and knows nothing of turns or agents.
package osc7501

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of the Program Status Protocol, in bytes where they are sizes.
const (
	maxReport  = 4096
	maxID      = 128
	maxName    = 32 // an app, or one part of an id
	maxIDDepth = 8
	maxTitle   = 192
	maxMessage = 2048
)

// State is the state in an OSC 7501 report.
type State string

// The report states.
const (
	Idle    State = "idle"
	Working State = "working"
	Blocked State = "blocked"
	Done    State = "done"
	Error   State = "error"
	Clear   State = "clear"
)

// Report is one OSC 7501 report. Its progress is not kept, since Heed shows none.
type Report struct {
	State State `json:"state"`
	Kind  Kind  `json:"kind,omitempty"`
	// ID is empty for the root record.
	ID      string `json:"id,omitempty"`
	App     string `json:"app,omitempty"`
	Title   string `json:"title,omitempty"`
	Message string `json:"message,omitempty"`
}

// Parse reads the body of an OSC 7501 sequence. An error discards the whole report.
func Parse(body string) (Report, error) {
	if len(body) > maxReport {
		return Report{}, fmt.Errorf("longer than %d bytes", maxReport)
	}
	report, hasID := readPairs(body)
	known := []State{Idle, Working, Blocked, Done, Error, Clear}
	switch {
	case !slices.Contains(known, report.State):
		return Report{}, errors.New("no known state")
	case hasID && !validID(report.ID):
		return Report{}, errors.New("bad id")
	case len(report.App) > maxName:
		return Report{}, fmt.Errorf("app is longer than %d bytes", maxName)
	}
	if !validName(report.App) {
		report.App = ""
	}
	if report.State != Blocked || report.Kind.Describe() == "" {
		report.Kind = ""
	}
	var err error
	if report.Title, err = decodeText(report.Title, maxTitle); err != nil {
		return Report{}, fmt.Errorf("title %w", err)
	}
	if report.Message, err = decodeText(report.Message, maxMessage); err != nil {
		return Report{}, fmt.Errorf("msg %w", err)
	}
	return report, nil
}

// readPairs keeps the last of repeated keys, and skips unknown keys and malformed pairs.
func readPairs(body string) (report Report, hasID bool) {
	for pair := range strings.SplitSeq(body, ":") {
		key, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			continue
		}
		value = strings.TrimSpace(value)
		switch strings.TrimSpace(key) {
		case "state":
			report.State = State(value)
		case "kind":
			report.Kind = Kind(value)
		case "id":
			report.ID, hasID = value, true
		case "app":
			report.App = value
		case "title":
			report.Title = value
		case "msg":
			report.Message = value
		}
	}
	return report, hasID
}

// Kind is what a blocked program waits for: permission, question, auth or empty.
type Kind string

// Describe words a request of which only the kind is known.
func (k Kind) Describe() string {
	switch k {
	case "permission":
		return "Needs permission"
	case "question":
		return "Has a question"
	case "auth":
		return "Needs a login"
	}
	return ""
}

func validID(id string) bool {
	parts := strings.Split(id, "/")
	return len(id) <= maxID && len(parts) <= maxIDDepth &&
		!slices.ContainsFunc(parts, func(part string) bool { return !validName(part) })
}

func validName(name string) bool {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.+-", r)
	}
	return name != "" && len(name) <= maxName && !strings.ContainsFunc(name, foreign)
}

func decodeText(encoded string, limit int) (string, error) {
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	switch {
	case err != nil:
		return "", errors.New("is not base64")
	case len(text) > limit:
		return "", fmt.Errorf("is longer than %d bytes", limit)
	case !utf8.Valid(text) || strings.ContainsFunc(string(text), unicode.IsControl):
		return "", errors.New("is not plain UTF-8 text")
	}
	return string(text), nil
}
