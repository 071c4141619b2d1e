package terminal

import (
	"heed/backend/terminal/codec"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// minAddedBytes is how much output any file takes before it is written anew.
const minAddedBytes = 1 << 20

// Occasion says how much has to have changed for a save. Each includes those before it.
type Occasion int

const (
	// AfterKeys saves what follows a key.
	AfterKeys Occasion = iota
	// WhileBusy saves new lines, but not changes within lines, such as a spinner's.
	WhileBusy
	// AtRest saves changes within lines too, but only once, or else a slow clock would write for ever.
	AtRest
	// AtEnd saves any change.
	AtEnd
)

// savePoint is what a terminal's file holds.
type savePoint struct {
	place        journal.Place
	mainRevision uint64
	extent       screen.Extent
	keys         uint64
	// fileBytes is zero if there is no file to add to.
	fileBytes int
	// firstBytes is the output in the file's first entry, and addedBytes the weight of the others.
	firstBytes, addedBytes int
	// owesRest is set until a save AtRest has found nothing but changes within lines.
	owesRest bool
}

func (p *savePoint) transfer(c *codec.Codec) {
	p.place.Transfer(c)
	c.Uint64(&p.mainRevision, &p.extent.Scrolled, &p.keys)
	c.Int(&p.extent.Used, &p.fileBytes, &p.firstBytes, &p.addedBytes)
	c.Bool(&p.owesRest)
}

// isOverlong bounds a file to twice the output in its first entry, or that and minAddedBytes.
func (p *savePoint) isOverlong() bool { return p.addedBytes > max(p.firstBytes, minAddedBytes) }

// HistoryUpdate brings a terminal's file up to date. The result is for Options.History.
type HistoryUpdate struct {
	Data []byte
	// IsWhole says that Data replaces the file. Otherwise it is appended.
	IsWhole bool

	after savePoint
}

// UnsavedHistory returns what to write to a file that is now so long, or nil if the occasion calls for
// nothing. A file that is not as the terminal left it is replaced. Only one update may be under way.
func (t *Terminal) UnsavedHistory(fileBytes int, occasion Occasion) *HistoryUpdate {
	update, isDue := t.planSave(fileBytes, occasion)
	if !isDue {
		return nil
	}
	if update.Data == nil {
		t.fill(update)
	}
	return update
}

// MarkSaved says that an update is on disk.
func (t *Terminal) MarkSaved(update *HistoryUpdate) {
	t.lock()
	defer t.unlock()
	t.saved = update.after
}

// SavedHistory returns the main screen and its scrollback for Options.History. It is bounded as the journal is.
func (t *Terminal) SavedHistory() []byte {
	update := &HistoryUpdate{IsWhole: true}
	t.fill(update)
	return update.Data
}

func (t *Terminal) planSave(fileBytes int, occasion Occasion) (update *HistoryUpdate, isDue bool) {
	t.lock()
	defer t.unlock()
	saved, keys := t.saved, t.keys.Load()
	isIntact := fileBytes > 0 && fileBytes == saved.fileBytes
	// All that such a terminal has added is a divider and a prompt, and the next start adds them again.
	addsNothing := t.isRestored && keys == 0
	switch {
	case isClosed(t.detaching):
		return nil, false
	case addsNothing && !isIntact && t.unloaded != nil:
		saved.fileBytes = len(t.unloaded)
		return &HistoryUpdate{Data: t.unloaded, IsWhole: true, after: saved}, true
	case isIntact && (addsNothing || saved.mainRevision == t.journal.MainRevision()):
		return nil, false
	}
	hasNews := !isIntact || keys != saved.keys || (occasion >= WhileBusy && t.follower.parseAll().Extent() != saved.extent)
	update = &HistoryUpdate{IsWhole: !isIntact || saved.isOverlong(), after: saved}
	update.after.keys, update.after.owesRest = keys, hasNews
	return update, hasNews || occasion == AtEnd || (occasion == AtRest && saved.owesRest)
}

// fill zips without the lock.
func (t *Terminal) fill(update *HistoryUpdate) {
	if update.IsWhole {
		t.loadHistory()
	}
	unpack, mainScreen := t.copyHistory(update)
	entry, after := newEntry(unpack(), mainScreen), &update.after
	if update.IsWhole {
		update.Data = entry.appendTo(historyHeader())
		after.fileBytes, after.firstBytes, after.addedBytes = len(update.Data), entry.outputBytes, 0
	} else {
		update.Data = entry.appendTo(nil)
		after.fileBytes += len(update.Data)
		after.addedBytes += entry.weight()
	}
}

func (t *Terminal) copyHistory(update *HistoryUpdate) (unpack func() []journal.Chunk, mainScreen journal.Chunk) {
	t.lock()
	defer t.unlock()
	after := &update.after
	if update.IsWhole = update.IsWhole || !t.journal.Holds(after.place); update.IsWhole {
		unpack = t.journal.HistoryToSave(t.scrollback)
	} else {
		unpack = t.journal.HistorySince(after.place, t.scrollback)
	}
	after.place, after.mainRevision, after.extent = t.journal.Place(), t.journal.MainRevision(), t.follower.parseAll().Extent()
	return unpack, t.mainScreen()
}

// mainScreen returns output that gives a new terminal the main screen's text, its cursor and the present state.
func (t *Terminal) mainScreen() journal.Chunk {
	state := t.scanner.State()
	onMain := *state
	onMain.Alternate = false
	out := t.follower.parseAll().ReplayScreen()
	out = append(out, onMain.Resume(vt.State{})...)
	return journal.Chunk{Size: state.Size, Data: append(out, state.Restore(onMain)...)}
}
