package api

// Since names the state that a diff starts from.
type Since string

// The starting points.
const (
	SinceTurn     Since = "turn"     // the start of the agent's latest turn
	SinceReviewed Since = "reviewed" // when the user last marked the changes as reviewed
	SinceBase     Since = "base"     // where the branch left its base
)

// DiffStat sums up a diff.
type DiffStat struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Diff lists the differences between two states of a checkout.
type Diff struct {
	DiffStat

	// ID stands for those two states, so it changes whenever the diff does.
	ID    string `json:"id"`
	Since Since  `json:"since"`
	// Root is the checkout's top folder, where each file's path starts.
	Root string `json:"root"`
	// From says in words where the diff starts, such as the name of the base.
	From string `json:"from"`
	// Notes say why the diff may hold work that is not the agent's, or what it leaves out.
	Notes []string `json:"notes"`
	// List has every file, in the order of their paths. Only the first ones come with their patches.
	List []DiffFile `json:"list"`
}

// FileChange says what happened to a file.
type FileChange string

// The changes. A modified file may have changed only its mode.
const (
	FileAdded    FileChange = "added"
	FileDeleted  FileChange = "deleted"
	FileModified FileChange = "modified"
	FileRenamed  FileChange = "renamed"
)

// FileKind says what sort of content a file has.
type FileKind string

// The kinds.
const (
	FileText      FileKind = "text"
	FileBinary    FileKind = "binary"
	FileSymlink   FileKind = "symlink"
	FileSubmodule FileKind = "submodule"
	FileSkipped   FileKind = "skipped" // untracked, and past the limits of a snapshot
)

// DiffFile is one file of a diff. Routes name it by its index in the list, since a path need not be valid text.
type DiffFile struct {
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string     `json:"oldPath,omitempty"`
	Change  FileChange `json:"change"`
	Kind    FileKind   `json:"kind"`
	// OldMode and NewMode are git's, such as "100755". The side on which the file is absent has none.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
	// OldID and NewID are git's ids of the content. For a submodule they are its commits.
	OldID   string `json:"oldId,omitempty"`
	NewID   string `json:"newId,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Large is set past 20,000 changed lines. The patch then comes only from the file's own route.
	Large bool `json:"large,omitempty"`
	// Viewed is the user's mark. It lapses when the file changes again.
	Viewed bool `json:"viewed,omitempty"`
	// Patch is the file's part of git's unified patch, with its header.
	Patch string `json:"patch,omitempty"`
}

// FileVersions is one file of a diff with both its whole texts, for showing more context.
type FileVersions struct {
	Patch   string `json:"patch"`
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

// Reviewed says that the user has reviewed a terminal's changes as far as the end of a diff.
type Reviewed struct {
	DiffID string `json:"diffId"`
}
