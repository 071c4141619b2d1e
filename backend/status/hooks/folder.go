package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"heed/backend/api"
	"heed/backend/sys/store"
)

const (
	executableMode = 0o700
	ownerExecute   = 0o100
)

// agentFolder is one agent's configuration folder.
type agentFolder struct {
	Agent
	folder   string
	receipts *receiptBook
}

func (f agentFolder) path(relative string) string { return filepath.Join(f.folder, relative) }

func (f agentFolder) install() error {
	r, _ := f.receipts.at(f.key(), f.folder)
	if f.Target.Shared != nil {
		if err := f.installEntries(r); err != nil {
			return err
		}
	}
	// Looked over first, so that an extension of several files is not left half there.
	if _, err := f.inspectFiles(); err != nil {
		return err
	}
	for _, file := range f.Target.Files {
		if err := f.installFile(r, file); err != nil {
			return err
		}
	}
	for _, old := range slices.Clone(r.Files) {
		if !slices.ContainsFunc(f.Target.Files, func(file OwnFile) bool { return file.Path == old }) {
			if _, err := f.removeFile(old); err != nil {
				return err
			}
			r.Files = slices.DeleteFunc(r.Files, func(path string) bool { return path == old })
		}
	}
	return f.receipts.save()
}

func (f agentFolder) installEntries(r *receipt) error {
	path := f.path(f.Target.Shared.Path)
	return store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		doc, err := f.readEntries(content)
		if err != nil {
			return content, err
		}
		if _, isDone := doc.compare(f.Target.Shared.Entries); isDone {
			return content, nil
		}
		if !content.Exists {
			r.CreatedFile = store.Resolve(path)
			r.noteFolders(path)
		} else if !doc.hasOwned() {
			r.CreatedFile = ""
		}
		text, err := doc.with(f.Target.Shared.Entries, &r.Before)
		if err != nil {
			return content, fmt.Errorf("cannot add hooks to %s: %w", path, err)
		}
		if len(text) > store.MaxUserFile {
			return content, fmt.Errorf("cannot add hooks to %s: it would grow past %d MiB", path, store.MaxUserFile>>20)
		}
		r.Shared = f.Target.Shared.Path
		return store.Content{Data: []byte(text), Exists: true}, f.receipts.keep(r)
	})
}

// readEntries parses the shared file as the agent would.
func (f agentFolder) readEntries(content store.Content) (sharedText, error) {
	doc, err := parseShared(f.Target.Shared.Path, string(content.Data))
	if err == nil {
		err = doc.check(f.Name, f.Target.Shared)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %w", f.path(f.Target.Shared.Path), err)
	}
	return doc, nil
}

func (f agentFolder) installFile(r *receipt, file OwnFile) error {
	path := f.path(file.Path)
	err := store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		if err := file.checkOurs(path, content); err != nil || string(content.Data) == file.Content {
			return content, err
		}
		r.Files = appendNew(r.Files, file.Path)
		r.noteFolders(path)
		return store.Content{Data: []byte(file.Content), Exists: true}, f.receipts.keep(r)
	})
	if err == nil && file.lacksMode(path) {
		err = os.Chmod(path, executableMode)
	}
	return err
}

// lacksMode reports a file that the agent must run, and cannot.
func (o OwnFile) lacksMode(path string) bool {
	info, err := os.Stat(path)
	return o.Executable && err == nil && info.Mode()&ownerExecute == 0
}

// checkOurs lets an empty file pass, which holds nothing to lose, unless the agent fixes its name, as it does an executable's.
func (o OwnFile) checkOurs(path string, content store.Content) error {
	isTaken := len(content.Data) > 0 || content.Exists && o.Executable
	if isTaken && !hasMarker(content) {
		return fmt.Errorf("%s is not Heed's file, so it is left alone; rename it to make room", path)
	}
	return nil
}

func hasMarker(content store.Content) bool { return bytes.Contains(content.Data, []byte(Marker)) }

func (f agentFolder) uninstall() error {
	r, hasReceipt := f.receipts.at(f.key(), f.folder)
	shared, files, folders := r.Shared, slices.Clone(r.Files), slices.Clone(r.CreatedFolders)
	if f.Target.Shared != nil {
		shared = f.Target.Shared.Path
	}
	for _, file := range f.Target.Files {
		files = appendNew(files, file.Path)
	}
	var failures []error
	if shared != "" {
		failures = append(failures, removeEntries(f.path(shared), r))
	}
	for _, file := range files {
		removed, err := f.removeFile(file)
		failures = append(failures, err)
		for folder := filepath.Dir(file); removed && !hasReceipt && folder != "."; folder = filepath.Dir(folder) {
			folders = append(folders, f.path(folder))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		if syscall.Rmdir(folder) != nil { // One that has gained other files stays.
			f.receipts.passOn(folder)
		}
	}
	return f.receipts.drop(r)
}

func removeEntries(path string, r *receipt) error {
	return store.EditUserFile(path, func(content store.Content) (store.Content, error) {
		if !hasMarker(content) {
			return content, nil
		}
		doc, err := parseShared(path, string(content.Data))
		text := ""
		if err == nil {
			text, err = doc.without(r.Before)
		}
		if err != nil {
			return content, fmt.Errorf("cannot remove Heed's hooks from %s, %w", path, err)
		}
		return store.Content{Data: []byte(text), Exists: text != "" || r.CreatedFile != store.Resolve(path)}, nil
	})
}

func (f agentFolder) removeFile(relative string) (removed bool, err error) {
	err = store.EditUserFile(f.path(relative), func(content store.Content) (store.Content, error) {
		if removed = hasMarker(content); removed {
			return store.Content{}, nil
		}
		return content, nil
	})
	return removed, err
}

// inspect says how the hooks stand. It writes nothing.
func (f agentFolder) inspect() (api.HookState, error) {
	if f.Target.Shared == nil {
		return f.inspectFiles()
	}
	path := f.path(f.Target.Shared.Path)
	content, err := store.ReadUserFile(path)
	if err != nil {
		return api.HookError, err
	}
	doc, err := f.readEntries(content)
	if err != nil {
		return api.HookError, err
	}
	switch current, isDone := doc.compare(f.Target.Shared.Entries); {
	case !doc.hasOwned():
		return api.HookNotInstalled, nil
	case !isDone:
		return api.HookOutdated, nil
	case f.Target.Trusted != nil && !f.Target.Trusted(Installation{Folder: f.folder, Path: path, Entries: current}):
		return api.HookNeedsTrust, nil
	}
	return api.HookInstalled, nil
}

func (f agentFolder) inspectFiles() (api.HookState, error) {
	present, current := 0, 0
	for _, file := range f.Target.Files {
		content, err := store.ReadUserFile(f.path(file.Path))
		if err == nil {
			err = file.checkOurs(f.path(file.Path), content)
		}
		if err != nil {
			return api.HookError, err
		}
		if hasMarker(content) {
			present++
		}
		if string(content.Data) == file.Content && !file.lacksMode(f.path(file.Path)) {
			current++
		}
	}
	switch {
	case present == 0:
		return api.HookNotInstalled, nil
	case current < len(f.Target.Files):
		return api.HookOutdated, nil
	}
	return api.HookInstalled, nil
}
