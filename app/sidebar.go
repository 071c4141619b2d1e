package app

import (
	"log"
	"path/filepath"

	"heed/backend/sys/store"
)

const sidebarFormat = 1

// SidebarLayout is how the user has left the sidebar. Only the page knows what a width or a group's name may be.
type SidebarLayout struct {
	Width  int      `json:"width"`
	Folded []string `json:"folded"`
}

// sidebarMemory keeps one window's layout. It is no setting, since it changes all day and each window has its own.
type sidebarMemory struct {
	file *store.File[SidebarLayout]
}

func newSidebarMemory(stateFolder string, windowNumber int) *sidebarMemory {
	path := filepath.Join(stateFolder, numbered("sidebar", windowNumber)+".json")
	return &sidebarMemory{store.NewFile[SidebarLayout](path, sidebarFormat)}
}

func (m *sidebarMemory) recall() SidebarLayout {
	saved, err := m.file.Load()
	if err != nil {
		log.Printf("the sidebar opens unfolded, at its default width: %v", err)
	}
	if saved.Folded == nil {
		saved.Folded = []string{}
	}
	return saved
}

// RecallSidebar returns the layout that this window starts with.
func (b *Bridge) RecallSidebar() SidebarLayout {
	return b.window.sidebar.recall()
}

// RememberSidebar keeps a layout for the next time that this window opens.
func (b *Bridge) RememberSidebar(layout SidebarLayout) error {
	return b.window.sidebar.file.Save(layout)
}
