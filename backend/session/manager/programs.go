package manager

import (
	"errors"

	"heed/backend/sys/pty"
)

// Programs starts the terminals' programs, and keeps them from one daemon to the next.
type Programs interface {
	Start(id string, command pty.Command, size pty.Size) (*pty.Pty, error)
	// Unclaimed lists the terminals that an earlier daemon started, and Adopt returns the pty of one.
	Unclaimed() []string
	Adopt(id string) (*pty.Pty, error)
	// Release lets a terminal's programs end once its pty is closed.
	Release(id string)
}

// ownChildren serves a manager with no holder, whose programs end with it.
type ownChildren struct{}

func (ownChildren) Start(_ string, command pty.Command, size pty.Size) (*pty.Pty, error) {
	return pty.Start(command, size)
}

func (ownChildren) Unclaimed() []string            { return nil }
func (ownChildren) Adopt(string) (*pty.Pty, error) { return nil, errors.ErrUnsupported }
func (ownChildren) Release(string)                 {}
