// Package persist keeps the tabs and their scrollback on disk, and brings them back
// after a reboot or a killed daemon. It writes only after something has changed.
// What a tab's record holds is for session/record to say.
package persist

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/session/layout"
	"heed/backend/session/manager"
	"heed/backend/session/record"
	"heed/backend/sys/soon"
	"heed/backend/sys/store"
)

const (
	tabsVersion = 1
	// tabsDelay gathers a burst of changes into one write.
	tabsDelay = 250 * time.Millisecond
	// retryDelay spaces the attempts on a full disk.
	retryDelay = 5 * time.Second
)

type tabsFile struct {
	Tabs          []record.Tab `json:"tabs"`
	SelectedTabID string       `json:"selectedTabId"`
	// Appearance answers the colour queries of an agent that resumes before any window is back.
	Appearance api.Appearance `json:"appearance,omitzero"`
}

// Saver saves and restores the terminals of one manager.
type Saver struct {
	terminals  *manager.Manager
	report     func(problem string, cause error)
	file       *store.File[tabsFile]
	scrollback *scrollback
	soon       *soon.Task

	mu      sync.Mutex
	running bool
	// loaded is set if the file could be read, and so names every tab.
	loaded  bool
	written tabsFile
	// waiting holds the tabs that could not be opened. They stay in the file until they can.
	waiting []record.Tab
}

// New returns a saver that does nothing until Restore. Report raises a problem, or clears it with nil.
func New(folder string, terminals *manager.Manager, report func(problem string, cause error)) *Saver {
	s := &Saver{terminals: terminals, report: report, file: store.NewFile[tabsFile](filepath.Join(folder, "tabs.json"), tabsVersion)}
	s.scrollback = &scrollback{folder: filepath.Join(folder, "scrollback"), terminals: terminals, report: report}
	s.soon = soon.New(s.save)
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
		s.openWaiting()
	}
}

// SpareScrollback says whether the next Configure must leave the saved scrollback in place, even if it turns saving off.
func (s *Saver) SpareScrollback(spared bool) { s.scrollback.setSpared(spared) }

// Restore opens the saved tabs, and starts saving.
func (s *Saver) Restore() {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, err := s.file.Load()
	s.report("load-tabs", err)
	s.loaded = err == nil
	if s.loaded {
		s.scrollback.keepOnly(stored.Tabs)
	}
	s.terminals.SetAppearance(stored.Appearance)
	s.written = stored
	s.waiting = stored.Tabs
	s.running = true
	s.openWaiting()
	_ = s.terminals.ChangeTab(stored.SelectedTabID, api.TabChange{Selected: true}) // without that tab, the first is selected
}

// IsGone reports whether a terminal is certainly neither open nor kept for later.
func (s *Saver) IsGone(terminalID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	holdsIt := func(tab record.Tab) bool { return slices.Contains(layout.Terminals(tab.Root), terminalID) }
	return s.loaded && s.terminals.ByID(terminalID) == nil && !slices.ContainsFunc(s.waiting, holdsIt)
}

func (s *Saver) openWaiting() {
	var failed []record.Tab
	var problem error
	for _, tab := range s.waiting {
		if _, err := s.terminals.Restore(tab, math.MaxInt, s.scrollback.load); err != nil {
			failed = append(failed, tab)
			problem = fmt.Errorf("%d saved tabs could not be opened, and are kept for later: %w", len(failed), err)
		}
	}
	s.waiting = failed
	s.report("restore-tabs", problem)
}

func (s *Saver) save() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.running {
		return
	}
	current := tabsFile{Tabs: append(s.terminals.Records(), s.waiting...), SelectedTabID: s.terminals.Layout().SelectedTabID}
	current.Appearance = s.terminals.Appearance()
	current.Appearance.Renderer = "" // the next window may have another
	if reflect.DeepEqual(current, s.written) {
		return
	}
	switch err := s.file.Save(current); {
	case err == nil:
		s.written = current
		s.report("save-tabs", nil)
	case !errors.Is(err, store.ErrNewer): // which Restore has reported
		s.report("save-tabs", fmt.Errorf("the tabs cannot be saved: %w", err))
		s.soon.RunIn(retryDelay)
	}
}

// Stop saves everything one last time. Call it before the terminals end.
func (s *Saver) Stop() {
	s.save()
	s.mu.Lock()
	s.running = false
	s.mu.Unlock()
	_ = s.scrollback.stop()
}
