package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"

	"heed/backend/api"
	"heed/backend/sys/store"
)

// site is one agent's configuration folder.
type site struct {
	Agent
	folder string
	ledger *ledger
}

func (s site) path(relative string) string { return filepath.Join(s.folder, relative) }

func (s site) install() error {
	r, _ := s.ledger.at(s.ID, s.folder)
	if s.Target.Shared != nil {
		if err := s.installEntries(r); err != nil {
			return err
		}
	}
	// Looked over first, so that an extension of several files is not left half there.
	if _, err := s.inspectFiles(); err != nil {
		return err
	}
	for _, file := range s.Target.Files {
		if err := s.installFile(r, file); err != nil {
			return err
		}
	}
	for _, old := range slices.Clone(r.Files) {
		if !slices.ContainsFunc(s.Target.Files, func(file OwnFile) bool { return file.Path == old }) {
			if _, err := s.removeFile(old); err != nil {
				return err
			}
			r.Files = slices.DeleteFunc(r.Files, func(path string) bool { return path == old })
		}
	}
	return s.ledger.save()
}

func (s site) installEntries(r *receipt) error {
	path := s.path(s.Target.Shared.Path)
	return store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		doc, err := s.readEntries(content)
		if err != nil || doc.plan(s.Target.Shared.Entries).isDone() {
			return content, err
		}
		if !content.Exists {
			r.CreatedFile = store.Resolve(path)
			r.noteFolders(path)
		} else if len(doc.owned()) == 0 {
			r.CreatedFile = ""
		}
		if doc, err = install(doc, s.Target.Shared.Entries, &r.Origin); err != nil {
			return content, fmt.Errorf("cannot add hooks to %s: %w", path, err)
		}
		if len(doc.text) > store.MaxUserFile {
			return content, fmt.Errorf("cannot add hooks to %s: it would grow past %d MiB", path, store.MaxUserFile>>20)
		}
		r.Shared = s.Target.Shared.Path
		return store.Content{Data: []byte(doc.text), Exists: true}, s.ledger.keep(r)
	})
}

// readEntries parses the shared file as the agent would.
func (s site) readEntries(content store.Content) (*document, error) {
	doc, err := parse(string(content.Data))
	if err == nil {
		err = doc.check(s.Name, s.Target.Shared)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %w", s.path(s.Target.Shared.Path), err)
	}
	return doc, nil
}

func (s site) installFile(r *receipt, file OwnFile) error {
	path := s.path(file.Path)
	return store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		if err := checkOurs(path, content); err != nil || string(content.Data) == file.Content {
			return content, err
		}
		r.Files = appendNew(r.Files, file.Path)
		r.noteFolders(path)
		return store.Content{Data: []byte(file.Content), Exists: true}, s.ledger.keep(r)
	})
}

// checkOurs lets an empty file pass, which holds nothing to lose.
func checkOurs(path string, content store.Content) error {
	if len(content.Data) > 0 && !hasMarker(content) {
		return fmt.Errorf("%s is not Heed's file, so it is left alone; rename it to make room", path)
	}
	return nil
}

func hasMarker(content store.Content) bool { return bytes.Contains(content.Data, []byte(Marker)) }

func (s site) uninstall() error {
	r, hasReceipt := s.ledger.at(s.ID, s.folder)
	shared, files, folders := r.Shared, slices.Clone(r.Files), slices.Clone(r.CreatedFolders)
	if s.Target.Shared != nil {
		shared = s.Target.Shared.Path
	}
	for _, file := range s.Target.Files {
		files = appendNew(files, file.Path)
	}
	var failures []error
	if shared != "" {
		failures = append(failures, removeEntries(s.path(shared), r))
	}
	for _, file := range files {
		removed, err := s.removeFile(file)
		failures = append(failures, err)
		for folder := filepath.Dir(file); removed && !hasReceipt && folder != "."; folder = filepath.Dir(folder) {
			folders = append(folders, s.path(folder))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		_ = syscall.Rmdir(folder) // One that has gained other files stays.
	}
	return s.ledger.drop(r)
}

func removeEntries(path string, r *receipt) error {
	return store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		if !hasMarker(content) {
			return content, nil
		}
		doc, err := parse(string(content.Data))
		text := ""
		if err == nil {
			text, err = uninstall(doc, r.Origin)
		}
		if err != nil {
			return content, fmt.Errorf("cannot remove Heed's hooks from %s, %w", path, err)
		}
		return store.Content{Data: []byte(text), Exists: text != "" || r.CreatedFile != store.Resolve(path)}, nil
	})
}

func (s site) removeFile(relative string) (removed bool, err error) {
	err = store.EditUserFile(s.path(relative), func(content store.Content) (store.Content, error) {
		if removed = hasMarker(content); removed {
			return store.Content{}, nil
		}
		return content, nil
	})
	return removed, err
}

// inspect says how the hooks stand. It writes nothing.
func (s site) inspect() (api.HookState, error) {
	if s.Target.Shared == nil {
		return s.inspectFiles()
	}
	path := s.path(s.Target.Shared.Path)
	content, err := store.ReadUserFile(path)
	if err != nil {
		return api.HookError, err
	}
	doc, err := s.readEntries(content)
	if err != nil {
		return api.HookError, err
	}
	switch p := doc.plan(s.Target.Shared.Entries); {
	case len(doc.owned()) == 0:
		return api.HookNotInstalled, nil
	case !p.isDone():
		return api.HookOutdated, nil
	case s.Target.Trusted != nil && !s.Target.Trusted(Installation{Folder: s.folder, Path: path, Entries: p.current}):
		return api.HookNeedsTrust, nil
	}
	return api.HookInstalled, nil
}

func (s site) inspectFiles() (api.HookState, error) {
	present, current := 0, 0
	for _, file := range s.Target.Files {
		content, err := store.ReadUserFile(s.path(file.Path))
		if err == nil {
			err = checkOurs(s.path(file.Path), content)
		}
		if err != nil {
			return api.HookError, err
		}
		if hasMarker(content) {
			present++
		}
		if string(content.Data) == file.Content {
			current++
		}
	}
	switch {
	case present == 0:
		return api.HookNotInstalled, nil
	case current < len(s.Target.Files):
		return api.HookOutdated, nil
	}
	return api.HookInstalled, nil
}
