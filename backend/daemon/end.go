package daemon

import (
	"net/http"
	"os/exec"
	"path/filepath"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/holder/link"
)

func (s *server) stopDaemon(*http.Request) (any, error) {
	if s.endLife(nil); s.isRestarting() {
		return nil, apierr.ErrRestarting
	}
	<-s.stopped
	if s.unsaved != nil {
		return nil, apierr.New(http.StatusInsufficientStorage, "everything has ended, but not all of it will come back: %w", s.unsaved)
	}
	return noContent, nil
}

// stopAll saves, and then ends the typing of messages before anything that may wait, as for git.
func (s *server) stopAll(endWork func()) {
	endWork()
	s.history.End()
	s.holder.Stop()
	s.listening.close()
	s.config.Close()
	s.unsaved = s.saver.Stop()
	s.messages.End()
	s.stopFeatures()
	s.notifier.Close()
	s.terminals.Stop()
	s.holder.Unlock() // before the stop request is answered, so that its sender can start a new daemon
	close(s.stopped)
	s.listening.drain()
	s.streams.Wait()
}

func (p *parts) stopFeatures() {
	p.standby.SetIdleTime(0) // which wakes every agent
	p.hosts.Stop()
	p.titles.Stop()
	p.review.Stop()
	p.history.Stop()
	p.worktrees.Stop()
	p.workspaces.Stop()
	p.hooks.Stop()
}

// restartDaemon answers once this daemon accepts no more, so that the sender's next request is the next daemon's.
func (s *server) restartDaemon(r *http.Request, request api.RestartRequest) (any, error) {
	if !filepath.IsAbs(request.Program) {
		return nil, apierr.Invalid("the program %q must be an absolute path", request.Program)
	}
	if _, err := exec.LookPath(request.Program); err != nil {
		return nil, apierr.Invalid("nothing was done: %w", err)
	}
	if err := s.worktrees.PrepareRestart(r.Context()); err != nil {
		return nil, err
	}
	s.restarting.Do(func() {
		s.messages.Stop() // while hooks and output still tell whether a message was taken
		s.successor = request.Program
		for _, entry := range s.terminals.Entries() {
			entry.Terminal.KeepSize() // or each view that is hung up would leave the size to another
		}
		s.endLife(apierr.ErrRestarting)
	})
	if !s.isRestarting() {
		return nil, apierr.Conflict("the daemon is stopping")
	}
	if s.successor != request.Program {
		return nil, apierr.Conflict("the daemon is already restarting as %s: try again", s.successor)
	}
	<-s.listening.closed
	return noContent, nil
}

// handOver leaves every program running for the next daemon. Keys wait meanwhile, so it writes nothing to disk.
func (s *server) handOver(endWork func()) {
	s.holder.Restart(s.successor)
	go s.config.Close() // left to the exit, closing its watch would delay the next daemon
	s.listening.close()
	s.listening.drain()
	s.streams.Wait()
	endWork()
	s.saver.HandOver()
	s.stopFeatures()
	snapshots := link.NewHandover()
	s.terminals.Detach(snapshots.Add)
	s.notifier.HandOver()
	s.memos.Flush()
	s.holder.HandOver(snapshots)
}
