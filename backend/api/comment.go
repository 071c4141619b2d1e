package api

// MaxCommentSize bounds a comment's text, and also the lines that it quotes, in bytes.
const MaxCommentSize = 262144

// Side is one of the two versions of a file in a diff.
type Side string

// The sides.
const (
	SideOld Side = "old"
	SideNew Side = "new"
)

// Comment is the user's remark on some lines of a diff, kept until it has reached the terminal's agent.
type Comment struct {
	// ID is chosen by the client, so that storing a comment twice keeps one.
	ID string `json:"id"`
	// Root and Path are as in the diff.
	Root string `json:"root"`
	Path string `json:"path"`
	// StartLine and EndLine count from 1 in the version that Side names, as it was when the comment was begun.
	Side      Side `json:"side"`
	StartLine int  `json:"startLine"`
	EndLine   int  `json:"endLine"`
	// Quote holds those lines, with line ends between them.
	Quote string `json:"quote"`
	// Before and After tell those lines from others like them. They hold a few neighbours, so that Before+Quote+After is a piece of the file.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Text   string `json:"text"`
}
