package messages

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
)

// maxLine is longer than any of the leaving commands.
const maxLine = 32

// leavingCommands lead to another conversation, or to an earlier point in this one.
var leavingCommands = strings.Fields("/clear /new /reset /resume /continue /fork /branch /side /rewind /undo /checkpoint /teleport /logout /exit /quit")

// enteredLines notices that the user has entered a line in an agent. A command such as /clear begins no turn,
// and without hooks nothing else tells of it. Enter alone, as in a menu, is no line.
type enteredLines struct {
	mu sync.Mutex
	// line is the start of what has been typed since the last Enter, with the keys that edited it.
	line []byte
	at   time.Time
}

// note takes input before it is written.
func (l *enteredLines) note(keys input.Keys, status func() monitor.Status) {
	if keys.Origin == input.FromHeed || !keys.HasKey() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	recallsLine := bytes.HasSuffix(keys.Bytes, []byte("A")) // the up arrow
	switch {
	case keys.Class == input.Cancel:
		l.line = nil
	case isBackspace(keys.Bytes):
		l.line = l.line[:max(len(l.line)-1, 0)]
	case keys.Class != input.Move || recallsLine:
		l.line = append(l.line, keys.Bytes[:min(len(keys.Bytes), maxLine-len(l.line))]...)
	}
	if keys.Class != input.Submit {
		return
	}
	line := string(bytes.TrimSpace(l.line))
	l.line = nil
	if now := status(); line != "" && now.Agent != nil && !keepsConversation(line) {
		l.at = time.Now()
	}
}

// forget is for keys that began no line, since they went to a menu.
func (l *enteredLines) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.line = nil
}

func isBackspace(key []byte) bool { return string(key) == "\x7f" || string(key) == "\b" }

// keepsConversation picks a command, such as /usage, that no menu can complete to one that leaves
// the conversation. If it begins a turn, the count of turns tells of that.
func keepsConversation(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	mayLeave := slices.ContainsFunc(leavingCommands, func(command string) bool { return abbreviates(word, command) })
	return strings.HasPrefix(word, "/") && !mayLeave && !strings.ContainsFunc(line, unicode.IsControl)
}

// abbreviates reports whether a word's letters all come in a command, in order, which is enough for a fuzzy menu.
func abbreviates(word, command string) bool {
	for _, letter := range word {
		var found bool
		if _, command, found = strings.Cut(command, string(letter)); !found {
			return false
		}
	}
	return true
}

// lastAt is when the last line was entered, or zero.
func (l *enteredLines) lastAt() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.at
}
