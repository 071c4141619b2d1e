package api

// MergePlan is what merging a worktree would do.
type MergePlan struct {
	// WorkspaceID names the worktree in later requests, also one that is no workspace yet.
	WorkspaceID string `json:"workspaceId"`
	Name        string `json:"name"`
	// Folder is the worktree's root.
	Folder string `json:"folder"`
	// Branch is empty for a detached HEAD.
	Branch string `json:"branch"`
	// Target is the local branch that gets the work.
	Target string `json:"target"`
	// TargetFolder is where Target is checked out, or empty.
	TargetFolder string `json:"targetFolder"`
	// Commits has the newest first, and CommitCount also counts those left out of a very long list.
	Commits     []MergeCommit `json:"commits"`
	CommitCount int           `json:"commitCount"`
	// Uncommitted is what a request with Commit commits first. UncommittedCount is as CommitCount.
	Uncommitted      []UncommittedFile `json:"uncommitted"`
	UncommittedCount int               `json:"uncommittedCount"`
	// Merged says that the worktree has made commits, and that Target has them all.
	Merged bool `json:"merged"`
	// SquashMessage is what a squash is called unless the request has a message.
	SquashMessage string `json:"squashMessage"`
	// Warnings are reasons to think twice, such as an agent that is still working. Notes only inform.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Removable says that Heed can remove the worktree afterwards.
	Removable bool `json:"removable"`
	// Token stands for exactly this work and this target.
	Token string `json:"token"`
}

// MergeCommit is one commit that would be merged.
type MergeCommit struct {
	// ID is abbreviated.
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// UncommittedFile is a file that differs from the worktree's last commit.
type UncommittedFile struct {
	Path string `json:"path"`
	// Change is "new", "changed" or "deleted".
	Change string `json:"change"`
}

// NewMerge carries out a MergePlan. It is refused with status 412 if Token no longer stands for what would be merged.
type NewMerge struct {
	Token string `json:"token"`
	// Commit first commits all that is uncommitted in the worktree. It needs a Message.
	Commit bool `json:"commit,omitempty"`
	// Squash gives the target one commit with all the changes.
	Squash bool `json:"squash,omitempty"`
	// Message is for the commits that Commit and Squash make. With neither, it replaces git's own for a merge commit.
	Message string `json:"message,omitempty"`
}

// MergeResult is how a merge ended.
type MergeResult struct {
	// Commit is the target's new commit, abbreviated. It is empty with a Failure.
	Commit  string        `json:"commit"`
	Failure *MergeFailure `json:"failure,omitempty"`
	// Notes name what is left for the user to look at.
	Notes []string `json:"notes,omitempty"`
}

// MergeCause says why a merge did not happen.
type MergeCause string

// The causes. Clients show one that they do not know by its Summary.
const (
	MergeConflict  MergeCause = "conflict"   // both sides changed Files
	MergeInTheWay  MergeCause = "in_the_way" // the target has uncommitted work in Files
	MergeLocked    MergeCause = "locked"     // another git holds an index
	MergeDiskFull  MergeCause = "disk_full"
	MergeRefused   MergeCause = "refused" // by git, a hook or the signing program
	MergeCancelled MergeCause = "cancelled"
)

// MergeFailure is a merge that did not happen, or was taken back.
type MergeFailure struct {
	Cause   MergeCause `json:"cause"`
	Summary string     `json:"summary"`
	Files   []string   `json:"files,omitempty"`
	// Hook names the git hook that refused, if one did.
	Hook string `json:"hook,omitempty"`
	// Output is the end of what git and its hooks printed.
	Output string `json:"output,omitempty"`
	// AgentID is the terminal of the worktree's agent, and ForAgent a message that tells it the cause.
	// Both are empty if there is no agent, or nothing that it could do.
	AgentID  string `json:"agentId,omitempty"`
	ForAgent string `json:"forAgent,omitempty"`
}

// OtherWorktree is a worktree of a workspace's repository that is no workspace itself, as one made by another tool.
type OtherWorktree struct {
	// ID is the one that its workspace gets when it is opened.
	ID string `json:"id"`
	// Name is its branch, or its folder's name if its HEAD is detached.
	Name   string `json:"name"`
	Folder string `json:"folder"`
}
