package persist

import (
	"log"
	"time"

	"heed/backend/session/record"
	"heed/backend/sys/process"
)

const (
	// fewTabs is how many shells can start together without the user noticing.
	fewTabs = 4
	// headStartTime is enough for a window to open and show a prompt.
	headStartTime = time.Second
)

// headStart leaves the processor to the window and the selected tab, while many saved tabs come back.
// The other tabs are open and show their history, but their shells are stopped before they read their start-up files.
type headStart struct {
	selectedTabID string
	// held is nil if no shell is to wait.
	held *process.Held
}

func newHeadStart(selectedTabID string, tabs int) headStart {
	h := headStart{selectedTabID: selectedTabID}
	if tabs > fewTabs {
		var err error
		if h.held, err = process.NewHeld(); err != nil {
			log.Printf("all saved tabs start at once: %v", err)
		}
	}
	return h
}

// holdFor returns the hold that a tab's shells join, or nil.
func (h headStart) holdFor(tab record.Tab) *process.Held {
	if tab.ID == h.selectedTabID {
		return nil
	}
	return h.held
}

// begin follows the last tab.
func (h headStart) begin() {
	if h.held != nil {
		time.AfterFunc(headStartTime, h.held.Release)
	}
}
