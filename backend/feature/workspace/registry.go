package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
	"heed/backend/sys/store"
)

const formatVersion = 1

// Record is what is stored of a workspace.
type Record struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Folder is a real path, with no symbolic link in it.
	Folder string `json:"folder"`
	// Path is the folder as the user named it, if that was through a link. It is what they are shown.
	Path     string `json:"path,omitempty"`
	Setup    string `json:"setup,omitempty"`
	ParentID string `json:"parentId,omitempty"`
	// Worktree is set when Heed made the folder. A record with a parent and without this is another tool's worktree.
	Worktree *git.Worktree `json:"worktree,omitempty"`
}

func (r Record) namedFolder() string { return cmp.Or(r.Path, r.Folder) }

type stored struct {
	Workspaces []Record     `json:"workspaces"`
	Unfinished []Unfinished `json:"unfinished,omitempty"`
	// Merging lists the git folders of the repositories in which a merge is under way.
	Merging []string `json:"merging,omitempty"`
}

// Registry is the list of workspaces, on disk too, with their marks and branches. It is safe for concurrent use.
type Registry struct {
	file     *store.File[stored]
	publish  func([]api.Workspace)
	realPath func(string) string

	// editing is held across a write to the disk, for which mu, and so the terminals, must not wait.
	editing    sync.Mutex
	unfinished []Unfinished
	merging    []string

	mu       sync.Mutex
	records  []Record
	members  map[string]member
	branches map[string]string
	// standings and others are by workspace id.
	standings map[string]git.Standing
	others    map[string]*[]api.OtherWorktree
	// beingMerged holds ids of workspaces and of other worktrees.
	beingMerged map[string]bool
	shown       []api.Workspace
}

// FileIn is where the workspaces are stored.
func FileIn(paths store.Paths) string { return filepath.Join(paths.State, "workspaces.json") }

// Open loads the workspaces at path. The registry is usable, and empty, even with an error.
// Publish gets the list each time that it differs, in order, and must not call back.
func Open(path string, publish func([]api.Workspace)) (*Registry, error) {
	return open(path, publish, git.RealPath)
}

func open(path string, publish func([]api.Workspace), realPath func(string) string) (*Registry, error) {
	r := &Registry{
		file:        store.NewFile[stored](path, formatVersion),
		publish:     publish,
		realPath:    realPath,
		members:     map[string]member{},
		beingMerged: map[string]bool{},
	}
	loaded, err := r.file.Load()
	r.unfinished = loaded.Unfinished
	r.merging = loaded.Merging
	for i, record := range loaded.Workspaces {
		loaded.Workspaces[i].Folder, loaded.Workspaces[i].Path = lookup.Mend(record.Folder), lookup.Mend(record.Path)
	}
	r.update(func() { r.records = loaded.Workspaces })
	return r, err
}

// List returns the workspaces in the order in which they were added.
func (r *Registry) List() []api.Workspace {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]api.Workspace{}, r.shown...)
}

// Describe returns the workspace with this id, and whether there is one.
func (r *Registry) Describe(id string) (api.Workspace, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, workspace := range r.shown {
		if workspace.ID == id {
			return workspace, true
		}
	}
	return api.Workspace{}, false
}

// Has reports whether there is a workspace with this id.
func (r *Registry) Has(id string) bool {
	_, exists := r.Describe(id)
	return exists
}

// Records returns what is stored of each workspace, in the order of List.
func (r *Registry) Records() []Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.records)
}

// Folders lists the real paths of the workspaces' folders.
func (r *Registry) Folders() []string {
	var folders []string
	for _, record := range r.Records() {
		folders = append(folders, record.Folder)
	}
	return folders
}

// Find resolves an id, a name or a unique prefix of an id, in that order.
func (r *Registry) Find(reference string) (Record, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, differs := range []func(Record) bool{
		func(record Record) bool { return record.ID != reference },
		func(record Record) bool { return record.Name != reference },
		func(record Record) bool { return reference == "" || !strings.HasPrefix(record.ID, reference) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(r.records), differs); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return Record{}, apierr.Invalid("%q matches %d workspaces: use an id, such as %s for %s or %s for %s",
				reference, len(found), found[0].ID, found[0].Folder, found[1].ID, found[1].Folder)
		}
	}
	return Record{}, unknown(reference)
}

func unknown(reference string) error {
	return apierr.NotFound("no workspace has the id or name %q", reference)
}

// Observe takes a terminal's present status into account. A folder that does not answer in time is taken as it is named.
func (r *Registry) Observe(terminal api.Terminal) {
	r.mu.Lock()
	before := r.members[terminal.ID]
	r.mu.Unlock()
	now := member{workspaceID: terminal.WorkspaceID, cwd: terminal.Cwd, folder: before.folder, mark: api.MarkOf(terminal.Activity)}
	if now.cwd != before.cwd {
		resolved, _ := lookup.Ask("real path", now.cwd, lookup.Patience, r.realPath)
		now.folder = cmp.Or(resolved, filepath.Clean(now.cwd))
	}
	if now != before {
		r.update(func() { r.members[terminal.ID] = now })
	}
}

// Forget drops a closed terminal.
func (r *Registry) Forget(terminalID string) { r.update(func() { delete(r.members, terminalID) }) }

// SetBranches gives the branch of each folder.
func (r *Registry) SetBranches(branches map[string]string) {
	r.update(func() { r.branches = branches })
}

// ShowMerging tells clients that a worktree is being merged, until done is called.
func (r *Registry) ShowMerging(id string) (done func()) {
	r.update(func() { r.beingMerged[id] = true })
	return func() { r.update(func() { delete(r.beingMerged, id) }) }
}

func (r *Registry) mergingIn(workspace api.Workspace) (id string) {
	if r.beingMerged[workspace.ID] {
		return workspace.ID
	}
	if workspace.OtherWorktrees != nil {
		for _, other := range *workspace.OtherWorktrees {
			if r.beingMerged[other.ID] {
				return other.ID
			}
		}
	}
	return ""
}

func (r *Registry) update(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	if len(r.records) == 0 && len(r.shown) == 0 {
		return
	}
	marks := rollUp(r.records, r.members)
	var list []api.Workspace
	for _, record := range r.records {
		described := api.Workspace{
			ID: record.ID, Name: record.Name, Folder: record.namedFolder(), ParentID: record.ParentID, Setup: record.Setup,
			Branch: r.branches[record.Folder], Status: marks[record.Folder],
		}
		standing := r.standings[record.ID]
		described.Target = standing.Target
		described.Ahead = standing.Ahead
		described.Merged = standing.Merged
		described.OtherWorktrees = r.others[record.ID]
		described.MergingID = r.mergingIn(described)
		if record.Worktree != nil {
			described.Worktree = record.Worktree.Root
		}
		list = append(list, described)
	}
	if !slices.Equal(list, r.shown) {
		r.shown = list
		r.publish(list)
	}
}
