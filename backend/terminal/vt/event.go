// Package vt makes the one pass over a pty's output. It turns status
// sequences into events, answers queries, follows modes, and passes on only
// whole, well-formed sequences that xterm.js acts on. The result is the same
// wherever the stream is cut. It does no I/O, and knows neither the screen's
// cells nor what an event means for an agent.
package vt

// Kind says which sequence gave an Event.
type Kind int

// The kinds of event, with what their Text holds.
const (
	// Status is the raw body of an OSC 7501 report. Probes are answered, not reported.
	Status Kind = iota + 1
	// Plain is the state in an OSC 7770 report, such as "busy".
	Plain
	// Title is the window title, set or popped from the title stack.
	Title
	// Progress is what follows "9;4;", such as "3" or "1;50".
	Progress
	// Bell has no text.
	Bell
	// Notification is the message of OSC 9, 99 or 777.
	Notification
	// ShellMark is the body of OSC 133, such as "D;0".
	ShellMark
	// Cwd is OSC 7, which says that the folder may have changed. It has no text.
	Cwd
	// KeyedMark is the body of OSC 7771, which Heed's own shell scripts print.
	KeyedMark
	// Resume is the body of an OSC 7577 report, in which a program tells how it can be resumed.
	Resume
)

// Event is something that a program told the terminal, as opposed to drew on it.
type Event struct {
	Kind Kind
	Text string
}
