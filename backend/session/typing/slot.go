// Package typing types a line into a terminal's own shell, and only at an empty prompt that the
// shell itself has marked. It never types into a program, and never touches what the user has typed.
// The one other shell that it types into is an inner one, under the stricter rules of inner.go.
// It does not know what a line is for.
//
// A Slot is the state: the one line that is to be typed. A Typer does the waiting and the writing.
package typing

import (
	"cmp"
	"errors"
	"fmt"

	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
)

// Why a line was not run. Each follows "because".
var (
	ErrNoPrompt = errors.New("the shell has not shown its prompt")
	// ErrWithdrawn is no failure: the line is not wanted any more.
	ErrWithdrawn  = errors.New("it was declined")
	errOtherShell = errors.New("another shell has the terminal, and Heed types only into its own")
	errUnmarked   = errors.New("this shell does not tell Heed when it is at its prompt")
	errDraft      = errors.New("something is typed at the prompt, which Ctrl+C clears")
	errOvertaken  = errors.New("another command was started first")
	errShellEnded = errors.New("the shell has ended")
	errNotStarted = errors.New("the shell has not started it, so it may be incomplete")
	errTooLong    = errors.New("it is longer than this shell can be given")
)

// Line is what to type.
type Line struct {
	Text string
	// Hold leaves it at the prompt, with no Enter, for the user to check.
	Hold bool
}

// stage is how far a request has come.
type stage int

const (
	waiting stage = iota
	// writing lasts from the decision to type until the keys pass on their way to the pty.
	// A prompt in that time is not the one that follows the line.
	writing
	written
)

// Request is one wish to have a line typed. It stays in its Slot until the shell has run the line.
type Request struct {
	prepare func() (Line, error)
	// linesBefore is how many lines the shell had started when the request was made.
	linesBefore int
	stage       stage
	// wrapper is set if the line is for the inner shell behind it.
	wrapper *invocation.Wrapper
}

// Slot holds the one request of a terminal, if it has any. It does no I/O. The entry's lock must be held to use it.
type Slot struct {
	terminal *facts.Terminal
	current  *Request
}

// NewSlot returns an empty slot.
func NewSlot(terminal *facts.Terminal) *Slot { return &Slot{terminal: terminal} }

// Refusal says why a new request could not succeed however long it waited, or is nil.
// Canonical says that the pty gathers keys into lines.
func (s *Slot) Refusal(canonical bool) error {
	status, shell := &s.terminal.Status, &s.terminal.Shell
	switch {
	case s.terminal.Exited:
		return errShellEnded
	case shell.Phase == prompt.Unmarked:
		return errUnmarked
	case s.terminal.IsRelayed(canonical):
		return fmt.Errorf("%s has the terminal", cmp.Or(status.Relay, status.Within))
	case status.OtherShell && shell.Phase != prompt.AtPrompt:
		return errOtherShell
	case s.IsWaiting():
		return ErrNoPrompt
	case shell.Phase == prompt.Running && status.Running:
		return fmt.Errorf("%s is running", status.Program)
	case shell.Phase == prompt.AtPrompt && shell.HasDraft():
		return errDraft
	}
	return nil
}

// Begin puts a new request in the slot. Prepare chooses the line at the last moment, since that depends
// on the shell. It runs at most once, with the entry's lock held and the shell at its empty prompt.
func (s *Slot) Begin(prepare func() (Line, error)) *Request {
	s.current = &Request{prepare: prepare, linesBefore: s.terminal.Shell.Lines}
	return s.current
}

// Drop empties the slot if it holds request. A Typer that waits with it then gets ErrWithdrawn.
func (s *Slot) Drop(request *Request) {
	if s.Holds(request) {
		s.current = nil
	}
}

// DropWaiting is Drop for whatever request still waits for the prompt.
func (s *Slot) DropWaiting() {
	if s.IsWaiting() {
		s.current = nil
	}
}

// Holds reports whether request is the slot's.
func (s *Slot) Holds(request *Request) bool { return request != nil && s.current == request }

// IsBusy reports whether a line waits for the prompt, or has been typed and is not over.
func (s *Slot) IsBusy() bool { return s.current != nil }

// IsWaiting reports whether a line still waits for the prompt.
func (s *Slot) IsWaiting() bool { return s.current != nil && s.current.stage == waiting }

// MarkGiven says that the shell has the waiting line already, as from its command line, so that nothing is left to type.
func (s *Slot) MarkGiven() { s.current.stage = written }

// FollowOwnKeys says that keys which a Typer wrote are passing on their way to the pty.
func (s *Slot) FollowOwnKeys() {
	if s.current != nil && s.current.stage == writing {
		s.current.stage = written
	}
}

// FollowShell empties the slot once the shell has run its line, and reports whether it did.
func (s *Slot) FollowShell(step prompt.Step) (emptied bool) {
	if !step.Returned || s.current == nil || s.current.stage != written {
		return false
	}
	s.current = nil
	return true
}
