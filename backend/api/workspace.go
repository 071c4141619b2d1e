package api

import "time"

// RollUp is the most urgent status among a workspace's terminals.
type RollUp string

// The roll-ups. MarkRules gives their order. RollUpDone means idle, and is also named MarkIdle.
const (
	RollUpNeedsInput RollUp = "needs_input"
	RollUpFailed     RollUp = "failed"
	RollUpBlocked    RollUp = "blocked"
	RollUpFinished   RollUp = "finished"
	RollUpWorking    RollUp = "working"
	RollUpDone       RollUp = "done"
)

// Workspace is a name and a folder.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Folder is as the user named it, so it may lead through symbolic links.
	Folder string `json:"folder"`
	// Branch is empty outside a git repository.
	Branch string `json:"branch"`
	Status RollUp `json:"status"`
	// ParentID is set on a worktree, and names its repository's workspace.
	ParentID string `json:"parentId"`
	// Setup is a command line that runs in each new worktree.
	Setup string `json:"setup"`
	// Worktree is the root of the worktree that Heed made for this workspace, if it made one.
	Worktree string `json:"worktree,omitempty"`
	// Target is set on a worktree, whoever made it, and names the branch that it is to be merged into.
	Target string `json:"target,omitempty"`
	// Ahead counts the worktree's commits that Target lacks.
	Ahead int `json:"ahead,omitempty"`
	// Merged says that the worktree has made commits, and that Target has them all, merged or squashed.
	Merged bool `json:"merged,omitempty"`
	// MergingID is this workspace's id, or that of one of its OtherWorktrees, while that one is being merged.
	// Other changes to the repository's worktrees wait meanwhile.
	MergingID string `json:"mergingId,omitempty"`
	// OtherWorktrees is set on one workspace of a repository that has any. It is a pointer so that workspaces can be compared.
	OtherWorktrees *[]OtherWorktree `json:"otherWorktrees,omitempty"`
}

// NewWorkspace asks for a workspace, by its Folder or FromTerminal.
type NewWorkspace struct {
	Name   string `json:"name,omitempty"`
	Folder string `json:"folder,omitempty"`
	// FromTerminal takes that terminal's git root, or else its folder, and moves its tab there.
	FromTerminal string `json:"fromTerminal,omitempty"`
}

// WorkspaceChange changes the fields that it holds.
type WorkspaceChange struct {
	Name  *string `json:"name,omitempty"`
	Setup *string `json:"setup,omitempty"`
}

// NewWorktree asks for a branch, a worktree with its own workspace, and a terminal in it.
type NewWorktree struct {
	// Branch is a local branch, a remote's, or a new one. A tag or a commit's id is checked out with no branch.
	Branch string `json:"branch"`
	// Base is the branch, tag or commit that a new branch starts from. With it, Branch must be new.
	Base string `json:"base,omitempty"`
	// Run is a command line that starts after the set-up command.
	Run        string            `json:"run,omitempty"`
	DesktopEnv map[string]string `json:"desktopEnv,omitempty"`
}

// Worktree is the answer to NewWorktree.
type Worktree struct {
	Workspace Workspace `json:"workspace"`
	Terminal  Terminal  `json:"terminal"`
}

// UnsavedWork is what removing a worktree would put at risk.
type UnsavedWork struct {
	// Uncommitted lists changed and untracked files.
	Uncommitted []string `json:"uncommitted"`
	// Unmerged lists the subjects of commits that the repository's own branch lacks.
	Unmerged []string `json:"unmerged"`
}

// Phase is how a terminal spent a stretch of time.
type Phase string

// The phases.
const (
	PhaseWorking Phase = "working"
	PhaseWaiting Phase = "waiting"
	PhaseIdle    Phase = "idle"
)

// Span is one stretch of a timeline. It lasts until the next one starts.
type Span struct {
	Phase Phase     `json:"phase"`
	Start time.Time `json:"start"`
}

// Glance is what the dashboard shows of a terminal, beyond its Terminal.
type Glance struct {
	TerminalID string `json:"terminalId"`
	Branch     string `json:"branch"`
	// Words is the whole request while the terminal is blocked, and the last reply while it is idle, if its agent has told them.
	Words string `json:"words,omitempty"`
	// Detail is the terminal's as Words was read. Once that has changed, Words is out of date.
	Detail string `json:"detail,omitempty"`
	// LastLines holds the last lines of the screen that have text, without an agent's prompt box and key hints.
	LastLines []string `json:"lastLines"`
	Timeline  []Span   `json:"timeline"`
}
