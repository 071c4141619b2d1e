package api

// LossKind says what sort of thing a Loss is.
type LossKind string

// The kinds. Clients show one that they do not know by its Text.
const (
	LossProgram    LossKind = "program"    // it would be ended
	LossMessage    LossKind = "message"    // parked, and never delivered
	LossComment    LossKind = "comment"    // of a review, and never sent
	LossFile       LossKind = "file"       // changed, staged or untracked
	LossIgnored    LossKind = "ignored"    // files that git ignores
	LossCommit     LossKind = "commit"     // nothing else would keep it
	LossStash      LossKind = "stash"      // of a repository that would be deleted
	LossRepository LossKind = "repository" // one inside the folder
	LossOperation  LossKind = "operation"  // a rebase, a merge or the like that is under way
	LossWorktree   LossKind = "worktree"   // the folder itself, where another tool made it
)

// Loss is one thing that closing, removing or quitting would end or delete.
type Loss struct {
	Kind LossKind `json:"kind"`
	// Text names it for the user.
	Text string `json:"text"`
	// Count is how many it stands for, as a folder does for its files. It is at least 1.
	Count int `json:"count"`
}

// Account is all that an action would end or delete.
type Account struct {
	// Losses has the gravest kinds first.
	Losses []Loss `json:"losses"`
	// Terminals holds the ids of the terminals that removing a worktree would close.
	Terminals []string `json:"terminals,omitempty"`
	// Notes say what else would happen, and what stays where the user might fear for it.
	Notes []string `json:"notes,omitempty"`
	// Token stands for exactly these losses. An action that is given it as
	// ?confirmed=TOKEN is refused with status 412 once they have changed.
	Token string `json:"token"`
}
