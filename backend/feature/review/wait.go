package review

import (
	"context"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/session/manager"
)

// pollStep spaces the looks at something that is a moment away.
const pollStep = 2 * time.Millisecond

// caughtUp returns a terminal once its record shows all that its dot does, so that a script may ask right after `heed wait`.
func (s *Service) caughtUp(ctx context.Context, entry *manager.Entry) (*terminal, error) {
	done := make(chan struct{})
	t := s.known(entry.ID)
	for t == nil || !t.queueIfSeen(entry, func() { close(done) }) {
		if s.Terminals.ByID(entry.ID) != entry {
			return nil, apierr.NotFound("the terminal %s has been closed", entry.ID)
		}
		select {
		case <-time.After(pollStep):
			t = s.known(entry.ID)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	select {
	case <-done:
		return t, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (t *terminal) queueIfSeen(entry *manager.Entry, job func()) bool {
	info, now := entry.Info(), t.workplace()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entry != entry || t.sight.count != info.Turn || t.sight.outcome != info.Outcome {
		return false
	}
	// No change of status need tell of an agent's move.
	hasMoved := t.sight.isOpen && now.isAgents && now != t.sight.turn.workplace
	if hasMoved {
		t.sight.turn.workplace = now
	}
	if news := t.sight.turn; hasMoved {
		t.queue(func() { t.recordTurn(news) })
	} else {
		t.queue(func() { t.retry(news) })
	}
	t.queue(job)
	return true
}

// awaitClosed returns once a terminal's last turn has been recorded, if it has been closed.
func (s *Service) awaitClosed(ctx context.Context, id string) error {
	for s.known(id) != nil && s.Terminals.ByID(id) == nil {
		select {
		case <-time.After(pollStep):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
