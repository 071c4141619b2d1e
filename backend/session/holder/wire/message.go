// Package wire is the protocol between the holder and its daemon. A holder outlives many updates, so the
// protocol is only ever extended: no kind or field changes its meaning, and unknown ones are ignored.
// The package knows what a message holds, and not what either side does with it.
package wire

// Version grows when the holder learns something new, so that a daemon can tell what its holder lacks.
const Version = 1

// Descriptor is where a daemon finds its end of the connection.
const Descriptor = 3

// Kind says what a message is, and so which of its fields are set.
type Kind string

// From the holder. It greets each daemon with all that it keeps, and ends with Begin.
const (
	// Addresses has the lock, the socket and the loopback listener as Files. It also answers Mend.
	Addresses Kind = "addresses"
	// Program has ID, PID, Slave and, if the program has ended, Code, with the pty's master as its file. It also answers Start.
	Program Kind = "program"
	// MissedHook has, as Body, the HTTP request of a hook that came while no daemon could start.
	MissedHook Kind = "missed-hook"
	// Begin has Version, Cause and Text, and the daemon's own program as Path.
	Begin Kind = "begin"
	// Exited has PID and Code.
	Exited Kind = "exited"
	// Refusal answers a request that failed, with Text.
	Refusal Kind = "refusal"
	// Done answers a request that has no other answer.
	Done Kind = "done"
)

// Both ways: what a daemon has the holder keep under an ID, and gives to the next. An empty one drops what was kept.
const (
	// Memo has a Body, and File has Files.
	Memo Kind = "memo"
	File Kind = "file"
)

// From the daemon.
const (
	// Ready says that the daemon serves, and Failed, with Text, why it never will.
	Ready  Kind = "ready"
	Failed Kind = "failed"
	// Start has ID and Command.
	Start Kind = "start"
	// Release has ID. The holder closes that master, and kills a program that then stays.
	Release Kind = "release"
	// Mend asks for a new lock and socket, where their files have gone.
	Mend Kind = "mend"
	// Restart says that the daemon has begun to hand over, and that Path is to follow it.
	Restart Kind = "restart"
	// Stop says that the daemon is about to exit, and that everything ends with it.
	Stop Kind = "stop"
)

// Cause says why a daemon was started.
type Cause string

// The causes.
const (
	FirstStart Cause = "first"
	Restarted  Cause = "restart"
	// Crashed comes with how the last daemon ended.
	Crashed Cause = "crash"
	// FellBack comes with why the build that was asked for did not start.
	FellBack Cause = "fallback"
)

// Message is one message of any kind.
type Message struct {
	Kind Kind `json:"kind"`
	// Request is set on a message that wants an answer, and on that answer.
	Request int `json:"request,omitempty"`

	ID      string   `json:"id,omitempty"`
	PID     int      `json:"pid,omitempty"`
	Code    *int     `json:"code,omitempty"`
	Slave   string   `json:"slave,omitempty"`
	Command *Command `json:"command,omitempty"`
	Version int      `json:"version,omitempty"`
	Cause   Cause    `json:"cause,omitempty"`
	Path    string   `json:"path,omitempty"`
	Text    string   `json:"text,omitempty"`

	Body []byte `json:"-"`
	// Files are descriptors. Whoever receives them must close them.
	Files []int `json:"-"`
}

// Command is a program to start on a new pty. Its words are bytes, since JSON would spoil those that are not UTF-8.
type Command struct {
	Path []byte   `json:"path"`
	Dir  []byte   `json:"dir"`
	Argv [][]byte `json:"argv"`
	Env  [][]byte `json:"env"`

	Cols       int `json:"cols"`
	Rows       int `json:"rows"`
	CellWidth  int `json:"cellWidth"`
	CellHeight int `json:"cellHeight"`
}

// Convert turns words from strings into bytes, or back.
func Convert[To, From string | []byte](words []From) []To {
	converted := make([]To, len(words))
	for i, word := range words {
		converted[i] = To(word)
	}
	return converted
}
