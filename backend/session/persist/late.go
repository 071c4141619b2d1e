package persist

import (
	"slices"
	"time"

	"heed/backend/session/manager"
	"heed/backend/session/record"
	"heed/backend/sys/lookup"
)

// folderPatience is how long a saved tab's folder may keep the tabs after it waiting.
const folderPatience = 200 * time.Millisecond

// lateTab is a saved tab whose folder is slow to answer.
type lateTab struct {
	id string
	// index is its place among the tabs, once those that are late before it have opened.
	index int
}

func foldersAnswer(tab record.Tab, patience time.Duration) bool {
	return !slices.ContainsFunc(tab.Terminals, func(saved record.Terminal) bool { return lookup.HangsFor(saved.Cwd, patience) })
}

// putOff reports whether a tab is late. If so, it opens when its folders have answered, or have been given up on.
func (s *Saver) putOff(tab record.Tab) bool {
	if s.placeAmongLate(tab) >= 0 {
		return true
	}
	if foldersAnswer(tab, folderPatience) {
		return false
	}
	s.late = append(s.late, lateTab{id: tab.ID, index: len(s.terminals.Layout().Tabs) + len(s.late)})
	go s.guard.Run(func() {
		haveAnswered := foldersAnswer(tab, lookup.LongPatience)
		if panes := s.openLate(tab); haveAnswered {
			s.openedLate(panes)
		}
	})
	return true
}

func (s *Saver) placeAmongLate(tab record.Tab) int {
	return slices.IndexFunc(s.late, func(late lateTab) bool { return late.id == tab.ID })
}

func (s *Saver) openLate(tab record.Tab) []*manager.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.placeAmongLate(tab)
	index := s.late[at].index - at
	s.late = slices.Delete(s.late, at, at+1)
	if !s.running {
		return nil
	}
	if _, err := s.terminals.Restore(tab, index, s.scrollback.load, nil); err != nil {
		s.reportWaiting(err)
		return nil
	}
	s.setWaiting(slices.DeleteFunc(slices.Clone(s.waiting), func(other record.Tab) bool { return other.ID == tab.ID }))
	panes, _ := s.terminals.Panes(tab.ID)
	return panes
}
