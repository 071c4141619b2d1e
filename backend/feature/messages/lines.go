package messages

import (
	"bytes"
	"sync"
	"time"

	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
)

// maxLine is longer than any command that an agent's provider names.
const maxLine = 32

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
	case keys.Class != input.Move || recallsLine:
		l.line = append(l.line, keys.Bytes[:min(len(keys.Bytes), maxLine-len(l.line))]...)
	}
	if keys.Class != input.Submit {
		return
	}
	line := string(bytes.TrimSpace(l.line))
	l.line = nil
	if now := status(); line != "" && now.Agent != nil && !now.Agent.Limits.IsInquiry(line) {
		l.at = time.Now()
	}
}

// lastAt is when the last line was entered, or zero.
func (l *enteredLines) lastAt() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.at
}
