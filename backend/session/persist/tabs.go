// Package persist keeps the tabs and their scrollback on disk, and brings them back
// after a reboot or a killed daemon. It writes only after something has changed.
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
	Tabs          []manager.TabRecord `json:"tabs"`
	SelectedTabID string              `json:"selectedTabId"`
	// Appearance answers the colour queries of an agent that resumes before any window is back.
	Appearance api.Appearance `json:"appearance,omitzero"`
}

// Keeper saves and restores the terminals of one manager.
type Keeper struct {
	terminals  *manager.Manager
	report     func(problem string, cause error)
	file       *store.File[tabsFile]
	scrollback *scrollback
	soon       *delayed

	mu      sync.Mutex
	running bool
	// loaded is set if the file could be read, and so names every tab.
	loaded  bool
	written tabsFile
	// waiting holds the tabs that could not be opened. They stay in the file until they can.
	waiting []manager.TabRecord
}

// New returns a keeper that does nothing until Restore. Report raises a problem, or clears it with nil.
func New(folder string, terminals *manager.Manager, report func(problem string, cause error)) *Keeper {
	k := &Keeper{terminals: terminals, report: report, file: store.NewFile[tabsFile](filepath.Join(folder, "tabs.json"), tabsVersion)}
	k.scrollback = &scrollback{folder: filepath.Join(folder, "scrollback"), terminals: terminals, report: report}
	k.soon = &delayed{run: k.save}
	terminals.Subscribe(manager.Subscriber{
		LayoutChanged: func() { k.soon.after(tabsDelay) },
		Output:        k.scrollback.printed,
		Changed: func(change manager.Change) {
			k.soon.after(tabsDelay)
			if change.Closed {
				k.scrollback.forget(change.Entry.ID)
			}
		},
	})
	return k
}

// Configure applies the settings, and tries again to open the tabs that a wrong one kept closed.
func (k *Keeper) Configure(settings api.Settings) {
	k.scrollback.setEnabled(settings.SaveScrollback)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.running {
		k.openWaiting()
	}
}

// Restore opens the saved tabs, and starts saving.
func (k *Keeper) Restore() {
	k.mu.Lock()
	defer k.mu.Unlock()
	stored, err := k.file.Load()
	k.report("load-tabs", err)
	if k.loaded = err == nil; k.loaded {
		k.scrollback.keepOnly(stored.Tabs)
	}
	k.terminals.SetAppearance(stored.Appearance)
	k.running, k.written, k.waiting = true, stored, stored.Tabs
	k.openWaiting()
	_ = k.terminals.ChangeTab(stored.SelectedTabID, api.TabChange{Selected: true}) // without that tab, the first is selected
}

// IsGone reports whether a terminal is certainly neither open nor kept for later.
func (k *Keeper) IsGone(terminalID string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	holdsIt := func(tab manager.TabRecord) bool { return slices.Contains(layout.Terminals(tab.Root), terminalID) }
	return k.loaded && k.terminals.ByID(terminalID) == nil && !slices.ContainsFunc(k.waiting, holdsIt)
}

func (k *Keeper) openWaiting() {
	var failed []manager.TabRecord
	var problem error
	for _, record := range k.waiting {
		if _, err := k.terminals.Restore(record, math.MaxInt, k.scrollback.load); err != nil {
			failed = append(failed, record)
			problem = fmt.Errorf("%d saved tabs could not be opened, and are kept for later: %w", len(failed), err)
		}
	}
	k.waiting = failed
	k.report("restore-tabs", problem)
}

func (k *Keeper) save() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.running {
		return
	}
	current := tabsFile{Tabs: append(k.terminals.Records(), k.waiting...), SelectedTabID: k.terminals.Layout().SelectedTabID}
	current.Appearance = k.terminals.Appearance()
	current.Appearance.Renderer = "" // the next window may have another
	if reflect.DeepEqual(current, k.written) {
		return
	}
	switch err := k.file.Save(current); {
	case err == nil:
		k.written = current
		k.report("save-tabs", nil)
	case !errors.Is(err, store.ErrNewer): // which Restore has reported
		k.report("save-tabs", fmt.Errorf("the tabs cannot be saved: %w", err))
		k.soon.after(retryDelay)
	}
}

// Stop saves everything one last time. Call it before the terminals end.
func (k *Keeper) Stop() {
	k.save()
	k.mu.Lock()
	k.running = false
	k.mu.Unlock()
	k.scrollback.stop()
}
