package workspace

import (
	"heed/backend/api/apierr"
	"heed/backend/sys/git"
)

// FindWorktree is Find for a worktree that Heed made, and also looks for it on disk.
func (r *Registry) FindWorktree(reference string) (Record, git.Site, error) {
	record, err := r.Find(reference)
	if err != nil {
		return record, git.Site{}, err
	}
	if record.Worktree == nil {
		return record, git.Site{}, apierr.Invalid("the workspace %q is not a worktree that Heed made", record.Name)
	}
	site, err := git.Find(*record.Worktree, r.Folders())
	return record, site, err
}
