package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/sys/store"
)

// sites lists the folders that may hold an agent's hooks: the present one, and those that an earlier environment named.
func (m *Manager) sites(agent Agent, environ []string) []site {
	var folders []string
	for _, r := range m.ledger.of(agent.ID) {
		folders = append(folders, r.Folder)
	}
	if here, err := m.locate(agent, environ); err == nil && here.isPresent(environ) {
		folders = appendNew(folders, here.folder)
	}
	sites := make([]site, len(folders))
	for i, folder := range folders {
		sites[i] = site{agent, folder, m.ledger}
	}
	return sites
}

// paths lists the files that installing writes.
func (s site) paths() []string {
	var paths []string
	if s.Target.Shared != nil {
		paths = append(paths, s.path(s.Target.Shared.Path))
	}
	for _, file := range s.Target.Files {
		paths = append(paths, s.path(file.Path))
	}
	return paths
}

// foundIn returns a file that holds Heed's hooks, even one that cannot be parsed, or "".
func foundIn(sites []site) string {
	for _, s := range sites {
		_, hasReceipt := s.ledger.at(s.ID, s.folder)
		for _, path := range s.paths() {
			if content, err := store.ReadUserFile(path); hasMarker(content) || err != nil && hasReceipt {
				return path
			}
		}
	}
	return ""
}

// stamp changes when the user edits one of the files, or changes who may write to it.
func stamp(sites []site) string {
	var text strings.Builder
	for _, s := range sites {
		for _, path := range s.paths() {
			path = store.Resolve(path)
			if file, err := os.Stat(path); err == nil {
				fmt.Fprintln(&text, path, file.Mode(), file.Size(), file.ModTime())
			}
			if folder, err := os.Stat(filepath.Dir(path)); err == nil {
				fmt.Fprintln(&text, folder.Mode())
			}
		}
	}
	return text.String()
}
