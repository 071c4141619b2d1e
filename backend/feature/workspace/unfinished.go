package workspace

import (
	"slices"

	"heed/backend/sys/git"
)

// Stage is how far the making or the removing of a worktree has come.
type Stage string

// The stages.
const (
	// Making may have made any part of the worktree and its branch.
	Making Stage = "making"
	// Checking may have set the folder aside, and has deleted nothing.
	Checking Stage = "checking"
	// Deleting is past the last check, and cannot be undone.
	Deleting Stage = "deleting"
)

// Unfinished is a change to a worktree that is under way. It is stored before the
// change begins, so that the next daemon can see it through if this one is killed.
type Unfinished struct {
	Stage     Stage       `json:"stage"`
	Workspace Record      `json:"workspace"`
	Removal   git.Removal `json:"removal"`
}

// IsSame reports whether other is the same change, at whatever stage.
func (u Unfinished) IsSame(other Unfinished) bool { return u.Removal.Trash == other.Removal.Trash }

// Unfinished lists the changes that are under way.
func (r *Registry) Unfinished() []Unfinished {
	r.editing.Lock()
	defer r.editing.Unlock()
	return slices.Clone(r.unfinished)
}

// Begin stores a change, in place of any earlier stage of it.
func (r *Registry) Begin(change Unfinished) error { return r.replaceUnfinished(change, change) }

// End forgets a change.
func (r *Registry) End(change Unfinished) error { return r.replaceUnfinished(change) }

func (r *Registry) replaceUnfinished(old Unfinished, with ...Unfinished) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	others := slices.DeleteFunc(slices.Clone(r.unfinished), old.IsSame)
	return r.save(stored{Workspaces: r.records, Unfinished: append(others, with...), Merging: r.merging})
}

// Merging lists the repositories in which a merge is under way, or was when the last daemon ended.
func (r *Registry) Merging() []string {
	r.editing.Lock()
	defer r.editing.Unlock()
	return slices.Clone(r.merging)
}

// SetMerging adds a repository to that list, or takes it out.
func (r *Registry) SetMerging(repository string, isMerging bool) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	merging := slices.DeleteFunc(slices.Clone(r.merging), func(other string) bool { return other == repository })
	if isMerging {
		merging = append(merging, repository)
	}
	return r.save(stored{Workspaces: r.records, Unfinished: r.unfinished, Merging: merging})
}
