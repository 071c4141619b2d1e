package terminal

import (
	"fmt"

	"heed/backend/terminal/journal"
	"heed/backend/terminal/pace"
	"heed/backend/terminal/screen"
)

// A terminal with saved history opens with only the last screen of that, so that hundreds can
// open at once. The output that led to the screen takes its place when someone needs it.

// restore puts the last screen of saved history in a new journal.
func (t *Terminal) restore(history *savedHistory) {
	t.replay(history.screen)
	t.journal.EndStandIn()
	t.unloaded = history.data
	t.saved = savePoint{
		place:        t.journal.Place(),
		mainRevision: t.journal.MainRevision(),
		extent:       t.follower.parseAll().Extent(),
		fileBytes:    len(history.data),
		firstBytes:   history.entries[0].outputBytes,
		owesRest:     true,
	}
	for _, entry := range history.entries[1:] {
		t.saved.addedBytes = min(t.saved.addedBytes+entry.weight(), maxHistoryBytes)
	}
}

func (t *Terminal) replay(chunks []journal.Chunk) {
	for _, chunk := range chunks {
		t.recordSize(chunk.Size)
		t.inject(chunk.Data)
		t.trimAndPublish()
	}
}

// startBelow follows saved history with the state of a new terminal, and the cursor on the first free line.
func (t *Terminal) startBelow(size Size, divider string) {
	t.inject(append(t.scanner.State().Undo(), "\x1b]2;\a"...))
	if used := len(screen.TrimBlank(t.follower.parseAll().Snapshot().Lines)); used > 0 {
		t.inject(fmt.Appendf(nil, "\x1b[%dH\r\n", used))
	} else {
		t.inject([]byte("\x1b[H"))
	}
	t.recordSize(size)
	if divider != "" {
		t.notice("── " + divider + " ──")
	}
}

// loadHistory puts all of the saved history in the journal, unless it is there. It takes the lock only briefly.
func (t *Terminal) loadHistory() {
	t.loadOnce.Do(func() {
		t.lock()
		unloaded, scrollback := t.unloaded, t.scrollback
		t.unlock()
		history, err := parseHistory(unloaded)
		if history == nil || err != nil {
			return
		}
		older := history.play(scrollback)

		t.lock()
		defer t.unlock()
		t.unloaded = nil
		if older == nil || !t.journal.ReplaceStandIn(older.journal) {
			return
		}
		// The older screen also has the rows that a resize can bring back, which matters until others have followed.
		if t.journal.SinceStandIn() <= pace.MaxBacklog {
			older.follower.reader.MoveTo(t.journal)
			older.follower.screen.OnRebuild(t.follower.onRebuild)
			t.follower.reader, t.follower.screen = older.follower.reader, older.follower.screen
		}
		t.trimAndPublish()
	})
}

// play returns a terminal with no pty that shows the history, or nil if none of that can be read.
func (h *savedHistory) play(scrollback int) (older *Terminal) {
	room := maxHistoryBytes
	for _, entry := range h.entries {
		chunks, _ := unzipChunks(entry.output, room) // it had a right checksum, so only an edit can make this fail
		for _, chunk := range chunks {
			room -= recordHeader + len(chunk.Data)
		}
		if older == nil && len(chunks) > 0 {
			older = blankTerminal(Options{Size: chunks[0].Size, Scrollback: scrollback})
			older.journal.ArchiveAll()
		}
		if older != nil {
			older.replay(chunks)
		}
	}
	if older != nil {
		older.follower.parseAll()
	}
	return older
}
