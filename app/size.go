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

	sizeFormat = 1
)

// size is the window's size when it is not maximised, and whether it is.
type size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// sizeMemory keeps the size between runs. The position is left to the window manager.
type sizeMemory struct {
	file *store.File[size]
}

func newSizeMemory(stateFolder string) *sizeMemory {
	return &sizeMemory{store.NewFile[size](filepath.Join(stateFolder, "window.json"), sizeFormat)}
}

func (m *sizeMemory) recall() size {
	saved, err := m.file.Load()
	if err != nil {
		log.Printf("the window opens at its default size: %v", err)
	}
	if saved.Width < minWidth || saved.Height < minHeight || saved.Width > maxSide || saved.Height > maxSide {
		saved.Width, saved.Height = defaultWidth, defaultHeight
	}
	return saved
}

func (m *sizeMemory) remember(now size) error {
	if now.Maximised {
		now = m.recall()
		now.Maximised = true
	}
	return m.file.Save(now)
}
