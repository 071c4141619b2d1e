package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/sys/lookup"
	"heed/backend/sys/store"
)

// foldersOf lists an agent's usual folders: the present one, and those that an earlier environment named.
func (m *Manager) foldersOf(agent Agent, environ []string) []agentFolder {
	var folders []string
	for _, r := range m.receipts.usual(agent.key()) {
		if checkAnswers(r.Folder) == nil {
			folders = append(folders, r.Folder)
		}
	}
	if here, err := m.locate(agent, environ); err == nil && here.isPresent(environ) {
		folders = appendNew(folders, here.folder)
	}
	agentFolders := make([]agentFolder, len(folders))
	for i, folder := range folders {
		agentFolders[i] = agentFolder{agent, folder, m.receipts}
	}
	return agentFolders
}

// checkAnswers keeps one agent's folder on a dead mount from stopping the others' hooks.
func checkAnswers(folder string) error {
	if lookup.HangsFor(folder, lookup.LongPatience) {
		return fmt.Errorf("cannot open %s: %w", folder, lookup.ErrHangs)
	}
	return nil
}

// paths lists the files that installing writes.
func (f agentFolder) paths() []string {
	var paths []string
	if f.Target.Shared != nil {
		paths = append(paths, f.path(f.Target.Shared.Path))
	}
	for _, file := range f.Target.Files {
		paths = append(paths, f.path(file.Path))
	}
	return paths
}

// foundIn returns a file that holds Heed's hooks, even one that cannot be parsed, or "".
func foundIn(agentFolders []agentFolder) string {
	for _, f := range agentFolders {
		_, hasReceipt := f.receipts.at(f.key(), f.folder)
		for _, path := range f.paths() {
			if content, err := store.ReadUserFile(path); hasMarker(content) || err != nil && hasReceipt {
				return path
			}
		}
	}
	return ""
}

// fingerprint changes when the user edits one of the files, or changes who may write to it.
func fingerprint(agentFolders []agentFolder) string {
	var text strings.Builder
	for _, f := range agentFolders {
		for _, path := range f.paths() {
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
