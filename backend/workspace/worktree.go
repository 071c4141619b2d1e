package workspace

import (
	"heed/backend/git"
	"heed/backend/refusal"
)

// FindWorktree is Find for a worktree that Heed made, and also looks for it on disk.
func (r *Registry) FindWorktree(reference string) (Record, git.Site, error) {
	record, err := r.Find(reference)
	if err != nil {
		return record, git.Site{}, err
	}
	if record.Worktree == nil {
		return record, git.Site{}, refusal.Invalid("the workspace %q is not a worktree that Heed made", record.Name)
	}
	site, err := git.Find(*record.Worktree, r.Folders())
	return record, site, err
}
