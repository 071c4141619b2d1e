// Package history keeps each turn's prompt and reply, and searches them.
package history

import (
	"heed/backend/session/manager"
	"heed/backend/sys/memo"
)

// Options connect a Service to the rest of the daemon.
type Options struct {
	// Folder holds the turns.
	Folder    string
	Terminals *manager.Manager
	Memos     *memo.Store
	Report    func(problem string, cause error)
}

// Service is safe for concurrent use.
type Service struct{ Options }

// New subscribes to the terminals.
func New(options Options) *Service { return &Service{options} }

// Restore takes up the turns that were under way when the last daemon ended.
func (s *Service) Restore() {}

// Stop returns when every turn has been written.
func (s *Service) Stop() {}
