package app

import (
	"log"
	"path/filepath"

	"heed/backend/sys/store"
)

const (
	// The default fits a 1366x768 laptop once the window manager has shrunk it, and holds two 60-column panes.
	defaultWidth, defaultHeight = 1280, 780
	// Below this, dialogs no longer fit.
	minWidth, minHeight = 560, 360
	// insetPerWindow keeps a further window from covering the last one exactly.
	insetPerWindow = 48

	sizeFormat = 1
)

// size is the window's size when it is not maximised, and whether it is.
type size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// lastRun is what is kept of a window that has closed.
type lastRun struct {
	size

	// TerminalID is the terminal that it showed.
	TerminalID string `json:"terminalId,omitempty"`
}

// sizeMemory keeps that for the next window with the same number. The position is left to the window manager.
type sizeMemory struct {
	file   *store.File[lastRun]
	number int
}

func newSizeMemory(stateFolder string, number int) *sizeMemory {
	return &sizeMemory{store.NewFile[lastRun](filepath.Join(stateFolder, numbered("window", number)+".json"), sizeFormat), number}
}

func (m *sizeMemory) recall() lastRun {
	saved, err := m.file.Load()
	if err != nil {
		log.Printf("the window opens at its default size: %v", err)
	}
	if saved.Width < minWidth || saved.Height < minHeight || saved.Width > maxSide || saved.Height > maxSide {
		inset := (m.number - 1) * insetPerWindow
		saved.Width, saved.Height = defaultWidth-inset, defaultHeight-inset
	}
	return saved
}

func (m *sizeMemory) remember(now size, shown ...string) error {
	if now.Maximised {
		now = m.recall().size
		now.Maximised = true
	}
	run := lastRun{size: now}
	if len(shown) > 0 {
		run.TerminalID = shown[0]
	}
	return m.file.Save(run)
}
