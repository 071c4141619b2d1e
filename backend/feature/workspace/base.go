package workspace

// BaseOf names the branch that the worktree at root was made from, or is empty if that is not known.
func (r *Registry) BaseOf(root string) string { return "" }
