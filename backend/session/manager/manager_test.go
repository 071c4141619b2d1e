package manager

import (
	"testing"
	"testing/synctest"

	"heed/backend/session/facts"
)

func TestALookUpWaitsForATerminalThatIsOpening(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New(Options{})
		defer close(m.stopped)
		entry, found := m.newEntry(NewID(), facts.Launch{}, opening{}), make(chan *Entry, 1)
		if _, _, err := m.reserve([]*Entry{entry}); err != nil {
			t.Fatal(err)
		}
		go func() { found <- m.ByID(entry.ID) }()
		synctest.Wait()
		m.entries[entry.ID] = entry
		close(entry.listed)
		if <-found != entry {
			t.Error("its program's first report would have been refused")
		}
	})
}
