package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/lookup"
)

const (
	// maxWorkspaces keeps the list, which each of its events carries whole, small.
	maxWorkspaces = 1000
	// maxName is far more than the sidebar can show.
	maxName = 200
	// maxSetup keeps the list small too. A longer command belongs in a script.
	maxSetup = 2000
)

// Add stores a new workspace. Without a name it takes its folder's. A name that is
// in use is refused, except for a worktree, whose branch another repository may have too.
func (r *Registry) Add(record Record) (err error) {
	named := filepath.Clean(record.Folder)
	if record.Folder, err = realFolder(record.Folder); err != nil {
		return err
	}
	if named != record.Folder && realPath(named) == record.Folder {
		record.Path = named
	}
	record.Name = strings.TrimSpace(record.Name)
	if err := checkName(record.Name); err != nil {
		return err
	}
	return r.edit(func(records []Record) ([]Record, error) {
		if len(records) >= maxWorkspaces {
			return nil, apierr.Conflict("there are %d workspaces, which is the limit: remove one first", maxWorkspaces)
		}
		if record.Name == "" {
			record.Name = freeName(records, filepath.Base(record.namedFolder()))
		}
		if record.Worktree != nil || record.ParentID != "" {
			return append(records, record), nil
		}
		return append(records, record), checkNameIsFree(records, record.Name)
	})
}

// Change renames a workspace or sets its set-up command. An empty name gives it its folder's.
func (r *Registry) Change(id string, change api.WorkspaceChange) error {
	return r.edit(func(records []Record) ([]Record, error) {
		index := slices.IndexFunc(records, func(record Record) bool { return record.ID == id })
		if index < 0 {
			return nil, unknown(id)
		}
		record := &records[index]
		if change.Name != nil && strings.TrimSpace(*change.Name) != record.Name {
			record.Name = "" // its old name is free again
			name := cmp.Or(strings.TrimSpace(*change.Name), freeName(records, filepath.Base(record.namedFolder())))
			if err := checkNameIsFree(records, name); err != nil {
				return nil, err
			}
			record.Name = name
		}
		if change.Setup != nil {
			record.Setup = strings.TrimSpace(strings.ReplaceAll(*change.Setup, "\r\n", "\n"))
		}
		return records, cmp.Or(checkName(record.Name), checkSetup(record.Setup))
	})
}

// Remove forgets a workspace. Its worktrees stay, and move to the top level.
func (r *Registry) Remove(id string) error {
	return r.edit(func(records []Record) ([]Record, error) {
		for i := range records {
			if records[i].ParentID == id {
				records[i].ParentID = ""
			}
		}
		return slices.DeleteFunc(records, func(record Record) bool { return record.ID == id }), nil
	})
}

// Rewrite stores the workspaces again, after their file was deleted.
func (r *Registry) Rewrite() error {
	return r.edit(func(records []Record) ([]Record, error) { return records, nil })
}

// edit applies a change to a copy of the records, which counts only once it is on disk.
func (r *Registry) edit(change func([]Record) ([]Record, error)) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	records, err := change(slices.Clone(r.records))
	if err != nil {
		return err
	}
	return r.save(stored{Workspaces: records, Unfinished: r.unfinished, Merging: r.merging})
}

// save is called with editing held.
func (r *Registry) save(next stored) error {
	if err := r.file.Save(next); err != nil {
		return fmt.Errorf("the workspaces cannot be saved: %w", err)
	}
	r.unfinished = next.Unfinished
	r.merging = next.Merging
	r.update(func() { r.records = next.Workspaces })
	return nil
}

func realFolder(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", apierr.Invalid("a workspace's folder must be an absolute path, not %q", path)
	}
	switch err := lookup.Folder(path, lookup.LongPatience); {
	case errors.Is(err, fs.ErrNotExist):
		return "", apierr.Invalid("the folder %s does not exist", path)
	case errors.Is(err, syscall.ENOTDIR):
		return "", apierr.Invalid("%s is a file, not a folder", path)
	case err != nil:
		return "", apierr.Invalid("cannot open the folder %s: %w", path, err)
	}
	return lookup.RealPath(path)
}

// realPath takes a folder that is missing, or hangs, as it is named.
func realPath(folder string) string {
	resolved, _ := lookup.RealPath(folder)
	return cmp.Or(resolved, filepath.Clean(folder))
}

// freeName makes a name of text that no other workspace has.
func freeName(records []Record, text string) string {
	const roomForNumber = 5
	letters := slices.DeleteFunc([]rune(text), unicode.IsControl)
	base := string(letters[:min(len(letters), maxName-roomForNumber)])
	name := base
	for n := 2; slices.ContainsFunc(records, func(record Record) bool { return record.Name == name }); n++ {
		name = fmt.Sprintf("%s %d", base, n)
	}
	return name
}

func checkNameIsFree(records []Record, name string) error {
	for _, record := range records {
		if record.Name == name {
			return apierr.Conflict("the workspace of %s is already named %q: choose another name", record.Folder, name)
		}
	}
	return nil
}

func checkName(name string) error {
	if utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return apierr.Invalid("a workspace's name is one line of at most %d characters, with no control characters", maxName)
	}
	return nil
}

// checkSetup refuses what would act on the terminal that shows it.
func checkSetup(command string) error {
	isEscape := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if strings.ContainsFunc(command, isEscape) {
		return apierr.Invalid("a set-up command can hold no control characters but tabs and line ends")
	}
	if len(command) > maxSetup {
		return apierr.Invalid("a set-up command has at most %d bytes, not %d: put a longer one in a script", maxSetup, len(command))
	}
	return nil
}
