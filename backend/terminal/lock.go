package terminal

import "sync"

// The terminal's lock is held while output is parsed, so nothing on a key's way may
// take it. What such code needs done under the lock, it leaves for the next holder.

// lock takes the terminal's lock, and first does what was left for it.
func (t *Terminal) lock() {
	t.mu.Lock()
	for _, change := range t.deferred.take() {
		change()
	}
	t.adoptSize()
}

func (t *Terminal) unlock() { t.mu.Unlock() }

// later makes a change under the terminal's lock, without waiting for that. Changes
// keep their order, and come before any output that is read after the call.
func (t *Terminal) later(change func()) {
	if isFirst := t.deferred.add(change); isFirst {
		go func() {
			t.lock()
			defer t.unlock()
		}()
	}
}

// deferredChanges wait for the terminal's lock.
type deferredChanges struct {
	mu      sync.Mutex
	changes []func()
}

func (d *deferredChanges) add(change func()) (isFirst bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.changes = append(d.changes, change)
	return len(d.changes) == 1
}

func (d *deferredChanges) take() []func() {
	d.mu.Lock()
	defer d.mu.Unlock()
	changes := d.changes
	d.changes = nil
	return changes
}

// published is what can be asked of the journal without the terminal's lock.
type published struct {
	size                   Size
	modes                  Modes
	revision, mainRevision uint64
	// needsHistory is set once the screen that stands in for unloaded history may soon be trimmed.
	needsHistory bool
}

// publish follows every change to the journal.
func (t *Terminal) publish() {
	state := t.scanner.State()
	t.published.Store(&published{
		size:         state.Size,
		modes:        state.Modes,
		revision:     t.journal.End(),
		mainRevision: t.journal.MainRevision(),
		needsHistory: t.unloaded != nil && t.journal.IsHalfFull(),
	})
	t.publishLasting()
	for _, v := range t.views {
		if v.pacer.WantsOutput() {
			v.wake.raise()
		}
	}
}

// trimAndPublish follows an entry that did not come from the program.
func (t *Terminal) trimAndPublish() {
	t.journal.Trim(t.mayDrop)
	t.publish()
}
