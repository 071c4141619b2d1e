package api

// Upload is the one message that a client sends on the WebSocket GET /api/hosts/{name}/upload.
// The daemon then sends steps, until one has Paths or Error. Hanging up cancels it.
type Upload struct {
	// Paths are absolute, and name files on this machine.
	Paths []string `json:"paths,omitempty"`
	// Picture is a PNG file in base64, which is copied after them.
	Picture string `json:"picture,omitempty"`
}

// UploadStep tells how an Upload stands.
type UploadStep struct {
	// Done counts the bytes that the host has taken, of Total in all the files.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// Paths says where the files are on the host, in the order in which they were given.
	Paths []string `json:"paths,omitempty"`
	Error string   `json:"error,omitempty"`
}

// NewForward asks for a Forward. Asking again gives the same one.
type NewForward struct {
	TerminalID string `json:"terminalId"`
	Port       int    `json:"port"`
}

// HostEdit asks to open a file that a host's terminal names.
type HostEdit struct {
	FileLocation

	TerminalID string `json:"terminalId"`
}

// PaneEdit asks for an editor that runs in a terminal.
type PaneEdit struct {
	FileLocation

	// Editor is the viewer's own, such as "nvim". It is used if the user has named none on this machine.
	Editor string `json:"editor,omitempty"`
}

// Edited tells where a file was opened.
type Edited struct {
	// TerminalID is the editor's new terminal, which nothing has selected. It is empty if the editor has a window.
	TerminalID string `json:"terminalId,omitempty"`
}
