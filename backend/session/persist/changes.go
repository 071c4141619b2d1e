package persist

import (
	"bytes"
	"encoding/json"
	"os"
	"sync"

	"heed/backend/session/record"
	"heed/backend/sys/store"
)

const changesVersion = 1

// changeLog makes a client's change durable before it is answered, without writing every other tab again.
// It is a file of JSON lines, which lasts until tabs.json has caught up with it.
type changeLog struct {
	path string

	mu sync.Mutex
	// serial numbers the latest change. Tabs.json names the last one that it holds.
	serial int
}

type changeLine struct {
	Version int `json:"version"`
	Serial  int `json:"serial"`
	record.Changes
}

// replay applies the changes that the stored tabs lack.
func (l *changeLog) replay(stored tabsFile) tabsFile {
	l.mu.Lock()
	defer l.mu.Unlock()
	data, _ := os.ReadFile(l.path) // there is one only after a sudden end
	stored = applyChanges(stored, data)
	l.serial = stored.Serial
	return stored
}

// applyChanges skips a line that a crash has cut short, since that change was never answered.
func applyChanges(stored tabsFile, lines []byte) tabsFile {
	for line := range bytes.Lines(lines) {
		var change changeLine
		if json.Unmarshal(line, &change) == nil && change.Version == changesVersion && change.Serial > stored.Serial {
			stored.Tabs = change.ApplyTo(stored.Tabs)
			stored.SelectedTabID, stored.Serial = change.SelectedTabID, change.Serial
		}
	}
	return stored
}

// add calls take under the lock, so that the lines are in the order of what they describe.
func (l *changeLog) add(take func() record.Changes) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes := take()
	if len(changes.Placed)+len(changes.Closed) == 0 { // another request's line has this one's change too
		return nil
	}
	l.serial++
	line, err := json.Marshal(changeLine{Version: changesVersion, Serial: l.serial, Changes: changes})
	if err != nil {
		return err
	}
	return store.Append(l.path, append([]byte{'\n'}, line...)) // the line before may have been cut short
}

func (l *changeLog) latest() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.serial
}

// removeUpTo removes the file if it has no later change.
func (l *changeLog) removeUpTo(serial int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.serial == serial {
		_ = os.Remove(l.path)
	}
}
