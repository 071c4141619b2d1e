// Package review takes a snapshot of the checkout as each turn begins and ends, and compares snapshots.
package review

import (
	"context"
	"time"

	"heed/backend/session/manager"
	"heed/backend/sys/git"
)

// Options connect a Service to the rest of the daemon.
type Options struct {
	// Folder holds the snapshots.
	Folder    string
	Terminals *manager.Manager
	Git       *git.Git
	// BaseOf names the branch that the worktree at root was made from, or is empty if that is not known.
	BaseOf func(root string) string
	Report func(problem string, cause error)
}

// Service is safe for concurrent use.
type Service struct{ Options }

// New subscribes to the terminals.
func New(_ context.Context, options Options) *Service { return &Service{options} }

// Restore takes up what the last daemon knew of the terminals that have come back.
func (s *Service) Restore() {}

// Keep bounds the snapshots of past turns. An age of zero keeps only what the open terminals need.
func (s *Service) Keep(age time.Duration, bytes int64) {}

// Clear deletes the snapshots of past turns, but for what the open terminals need.
func (s *Service) Clear() error { return nil }

// Stop returns when no snapshot is being taken.
func (s *Service) Stop() {}
