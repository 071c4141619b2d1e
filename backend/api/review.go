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
	// From says in words where the diff starts, to follow "since": "the turn began", "the last review", "it left main".
	From string `json:"from"`
	// Running is set for the diff of a turn that has not ended, which reaches to the present.
	Running bool `json:"running,omitempty"`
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
	FileSkipped   FileKind = "skipped" // left out of a snapshot, and known only by name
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
	// Reason says why a skipped file or folder was left out, such as "untracked and over 10 MiB". It has no patch.
	Reason string `json:"reason,omitempty"`
	// Large is set past 20,000 changed lines, or 2 MiB of patch. The patch then comes only from the file's own route.
	Large bool `json:"large,omitempty"`
	// Viewed is the user's mark. It lapses when the file changes again.
	Viewed bool `json:"viewed,omitempty"`
	// Patch is the file's part of git's unified patch, with its header. A file that became
	// a link or a submodule, or the reverse, has two parts: its deletion, and then its addition.
	Patch string `json:"patch,omitempty"`
}

// FileVersions is one file of a diff with both its whole texts, for showing more context.
// The texts are empty unless the file is text, and also if one of them is over 16 MiB.
type FileVersions struct {
	Patch   string `json:"patch"`
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

// Patch is a whole diff as `git apply` takes it, binary files included. It need not be valid text.
type Patch struct {
	// Bytes is in base64 in JSON.
	Bytes []byte `json:"bytes"`
}

// Reviewed says that the user has reviewed a terminal's changes as far as the end of a diff.
type Reviewed struct {
	DiffID string `json:"diffId"`
}
