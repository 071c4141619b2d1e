package workspace

// BaseOf names the branch that the worktree at root was made from, or is empty if that is not known.
// It may be a remote's, such as origin/main, and may have been deleted since.
func (r *Registry) BaseOf(root string) string {
	for _, record := range r.Records() {
		if record.Worktree != nil && record.Worktree.Root == root {
			return record.Worktree.Base
		}
	}
	return ""
}
