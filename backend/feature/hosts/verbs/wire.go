// Package verbs carries one run of `heed VERB…` over a link. It has three parts: the viewer's heed, which the user
// started; the relay, which starts a heed on the host and passes bytes; and that heed. It knows nothing of what verbs do.
//
// The viewer sends lines of JSON: a Request, and then inputs. It gets binary frames, whose first byte tells their kind.
// The two ends may be of different versions, so nothing here is ever removed or changed.
package verbs

// Argument makes a heed take its command line from a viewer, on standard input.
const Argument = "for-viewer"

// Request is what a viewer asks for, and all that the host learns of it.
type Request struct {
	// Host is the viewer's name for the host.
	Host string `json:"host"`
	// Args are bytes, since keys and file names need not be UTF-8.
	Args [][]byte `json:"args"`
	// Terminals tells which of the viewer's standard input, output and error are terminals.
	Terminals [3]bool `json:"terminals"`
	// Width is that of the terminal on standard output, or 0.
	Width int `json:"width,omitempty"`
}

// input is an interrupt, or else the answer to one frameRead.
type input struct {
	Interrupt bool   `json:"interrupt,omitempty"`
	Data      []byte `json:"data,omitempty"`
	// End follows Data. The end of the stream never stands for it, or a dropped link would send half a message.
	End   bool   `json:"end,omitempty"`
	Error string `json:"error,omitempty"`
}

const (
	frameStdout = 'o'
	frameStderr = 'e'
	frameRead   = 'r' // the verb wants some standard input
	frameExit   = 'x' // the last one; its second byte is the exit code
)

const (
	// MaxFrame is twice what the relay reads from a verb at once.
	MaxFrame = 64 << 10
	// inputChunk is large, since each one costs a round trip.
	inputChunk = 1 << 20
	// readFD is the descriptor on which the host's heed asks the relay for a frameRead.
	readFD = 3
)
