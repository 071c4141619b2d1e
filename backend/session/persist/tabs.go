// Package persist keeps the tabs and their scrollback on disk, and brings them back after
// a reboot or a stop. It writes only after something has changed.
// What a tab's record holds is for session/record to say.
package persist

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/session/layout"
	"heed/backend/session/manager"
	"heed/backend/session/record"
	"heed/backend/sys/guard"
	"heed/backend/sys/mapped"
	"heed/backend/sys/soon"
	"heed/backend/sys/store"
)

const (
	tabsVersion = 1
	// tabsDelay gathers a burst of changes into one write.
	tabsDelay = 250 * time.Millisecond
	// marksWriteRate, in bytes a second, spaces the writes for what changes with every turn. maxMarksDelay is the longest wait.
	marksWriteRate = 8_000
	maxMarksDelay  = time.Minute
	// retryDelay spaces the attempts on a full disk.
	retryDelay = 5 * time.Second
	// waitingKey's memo lists the saved tabs that could not be opened. The others are open, or have been closed.
	waitingKey = "waiting-tabs.1"
)

type tabsFile struct {
	Tabs          []record.Tab `json:"tabs"`
	SelectedTabID string       `json:"selectedTabId"`
	// Appearance answers the colour queries of an agent that resumes before any window is back.
	Appearance api.Appearance `json:"appearance,omitzero"`
	// Serial is that of the last line of the change log that the file holds.
	Serial int `json:"serial,omitempty"`
}

// Saver saves and restores the terminals of one manager.
type Saver struct {
	terminals  *manager.Manager
	report     func(problem string, cause error)
	path       string
	file       *store.File[tabsFile]
	changes    *changeLog
	scrollback *scrollback
	// soon runs after each change, and later when marks that had to wait are due.
	soon, later *soon.Task
	guard       *guard.Guard
	// isAnothers is set if the file is a newer Heed's, to which this one adds nothing.
	isAnothers atomic.Bool

	mu      sync.Mutex
	running bool
	// loaded is set if the file could be read, and so names every tab.
	loaded  bool
	written tabsFile
	// marksDue is when a change of marks alone is worth another write.
	marksDue time.Time
	// waiting holds the tabs that could not be opened. They stay in the file until they can.
	waiting []record.Tab
	// late are those of them that wait only for a folder, and openedLate is told of each that gets it.
	late       []lateTab
	openedLate func([]*manager.Entry)
}

// New returns a saver that does nothing until Restore. Report raises a problem, or clears it with nil.
func New(folder string, terminals *manager.Manager, report func(problem string, cause error)) *Saver {
	s := &Saver{terminals: terminals, report: report, path: filepath.Join(folder, "tabs.json")}
	s.guard = guard.New("the restoring of tabs", report)
	s.file = store.NewFile[tabsFile](s.path, tabsVersion)
	s.changes = &changeLog{path: filepath.Join(folder, "tabs.changes")}
	s.scrollback = &scrollback{folder: filepath.Join(folder, "scrollback"), terminals: terminals, report: report}
	s.soon, s.later = soon.New(s.saveIfDue), soon.New(s.saveIfDue)
	terminals.Subscribe(manager.Subscriber{
		LayoutChanged: func() { s.soon.RunIn(tabsDelay) },
		Output:        s.scrollback.printed,
		Changed: func(change manager.Change) {
			s.soon.RunIn(tabsDelay)
			if change.Closed {
				s.scrollback.forget(change.Entry.ID)
			} else if change.Previous.ID == "" {
				s.scrollback.printed(change.Entry)
			}
		},
	})
	return s
}

// Configure applies the settings, and tries again to open the tabs that a wrong one kept closed.
func (s *Saver) Configure(settings api.Settings) {
	s.scrollback.setEnabled(settings.SaveScrollback)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running {
		s.openWaiting(headStart{})
	}
}

// SpareScrollback says whether the next Configure must leave the saved scrollback in place, even if it turns saving off.
func (s *Saver) SpareScrollback(spared bool) { s.scrollback.setSpared(spared) }

// Restore takes over the terminals that live on from an earlier daemon, opens the other saved tabs, and starts saving.
// A tab whose folder is slow opens after it has returned, and openedLate then gets its terminals.
func (s *Saver) Restore(snapshots map[string]*mapped.Bytes, openedLate func([]*manager.Entry)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.openedLate = openedLate
	stored, err := s.file.Load()
	s.report("load-tabs", err)
	s.isAnothers.Store(errors.Is(err, store.ErrNewer))
	s.loaded, s.written = err == nil, stored
	stored = s.changes.replay(stored)
	s.terminals.SetAppearance(stored.Appearance)
	s.terminals.Adopt(manager.Inheritance{Snapshots: snapshots, History: s.scrollback.load})

	var waitingIDs []string
	isFirst := !s.terminals.Memos.Recall(waitingKey, &waitingIDs)
	s.waiting = slices.DeleteFunc(slices.Clone(stored.Tabs), func(tab record.Tab) bool {
		isOpen := slices.ContainsFunc(tab.Terminals, func(saved record.Terminal) bool { return s.terminals.ByID(saved.ID) != nil })
		return isOpen || !isFirst && !slices.Contains(waitingIDs, tab.ID)
	})
	if s.loaded && isFirst {
		s.scrollback.keepOnly(stored.Tabs)
	}
	s.running = true
	lead := newHeadStart(stored.SelectedTabID, len(s.waiting))
	s.openWaiting(lead)
	lead.begin()
	if isFirst {
		_ = s.terminals.ChangeTab(stored.SelectedTabID, api.TabChange{Selected: true}) // without that tab, the first is selected
	}
	s.terminals.ForgetTouched() // no client has asked for any of this
}

// IsGone reports whether a terminal is certainly neither open nor kept for later.
func (s *Saver) IsGone(terminalID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	holdsIt := func(tab record.Tab) bool { return slices.Contains(layout.Terminals(tab.Root), terminalID) }
	return s.loaded && !s.terminals.Remembers(terminalID) && !slices.ContainsFunc(s.waiting, holdsIt)
}

func (s *Saver) openWaiting(lead headStart) {
	var left []record.Tab
	var failure error
	for _, tab := range s.waiting {
		if s.putOff(tab) {
			left = append(left, tab)
		} else if _, err := s.terminals.Restore(tab, math.MaxInt, s.scrollback.load, lead.holdFor(tab)); err != nil {
			left, failure = append(left, tab), err
		}
	}
	s.setWaiting(left)
	s.reportWaiting(failure)
}

func (s *Saver) setWaiting(tabs []record.Tab) {
	s.waiting = tabs
	ids := []string{}
	for _, tab := range tabs {
		ids = append(ids, tab.ID)
	}
	s.terminals.Memos.Keep(waitingKey, ids)
}

func (s *Saver) reportWaiting(failure error) {
	if failure != nil {
		failure = fmt.Errorf("%d saved tabs could not be opened, and are kept for later: %w", len(s.waiting)-len(s.late), failure)
	}
	s.report("restore-tabs", failure)
}

// Commit returns once the tabs that clients have changed are on disk. If they cannot be, that is a problem, and they stay open.
func (s *Saver) Commit() {
	if s.isAnothers.Load() {
		s.terminals.ForgetTouched()
		return
	}
	if err := s.changes.add(s.terminals.TakeTouched); err != nil {
		s.report("save-tabs", fmt.Errorf("the tabs cannot be saved: %w", err))
	}
	s.soon.RunIn(tabsDelay)
}

func (s *Saver) saveIfDue() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.running {
		return
	}
	current := s.current()
	if wait := time.Until(s.marksDue); wait > 0 && reflect.DeepEqual(current.withoutMarks(), s.written.withoutMarks()) {
		if !reflect.DeepEqual(current, s.written) {
			s.later.RunIn(wait)
		}
		return
	}
	if s.save(current) != nil {
		s.soon.RunIn(retryDelay)
	}
}

func (s *Saver) current() tabsFile {
	current := tabsFile{Serial: s.changes.latest()} // first, so that the tabs hold every change up to it
	current.Tabs, current.SelectedTabID = append(s.terminals.Records(), s.waiting...), s.terminals.Layout().SelectedTabID
	current.Appearance = s.terminals.Appearance()
	current.Appearance.Renderer = "" // the next window may have another
	return current
}

func (f tabsFile) withoutMarks() tabsFile {
	f.Tabs = slices.Clone(f.Tabs)
	for i, tab := range f.Tabs {
		f.Tabs[i] = tab.WithoutMarks()
	}
	return f
}

func (s *Saver) save(current tabsFile) error {
	if reflect.DeepEqual(current, s.written) {
		return nil
	}
	err := s.file.Save(current)
	switch {
	case errors.Is(err, store.ErrNewer): // which Restore has reported
		return nil
	case err != nil:
		err = fmt.Errorf("the tabs cannot be saved: %w", err)
	default:
		s.written = current
		s.isAnothers.Store(false)
		s.changes.removeUpTo(current.Serial)
		if info, err := os.Stat(s.path); err == nil {
			s.marksDue = time.Now().Add(min(time.Duration(info.Size())*time.Second/marksWriteRate, maxMarksDelay))
		}
	}
	s.report("save-tabs", err)
	return err
}

// Rewrite saves the tabs and their scrollback again, after their files were deleted.
func (s *Saver) Rewrite() {
	s.mu.Lock()
	s.written = tabsFile{}
	s.mu.Unlock()
	s.saveIfDue()
	s.scrollback.rewriteAll()
}

// HandOver leaves what is unsaved to the next daemon.
func (s *Saver) HandOver() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = false
	s.scrollback.leave()
}

// Stop saves everything one last time, and says what it could not. Call it before the terminals end.
func (s *Saver) Stop() error {
	s.mu.Lock()
	err := s.save(s.current())
	s.running = false
	s.mu.Unlock()
	return errors.Join(err, s.scrollback.stop())
}
