package messages

import (
	"context"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// List returns a terminal's recent messages and then its parked ones.
func (s *Service) List(terminalID string) []api.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []api.Message{}
	if in := s.inbox(terminalID); in != nil {
		for _, m := range slices.Concat(in.recent, in.parked) {
			list = append(list, m.withoutReply())
		}
	}
	return list
}

// Get returns a message with its reply, and with its whole text while it is parked.
func (s *Service) Get(id string) (api.Message, error) {
	m, err := s.find(id)
	if err != nil {
		return api.Message{}, err
	}
	s.mu.Lock()
	whole := m.Message
	s.mu.Unlock()
	if whole.Truncated {
		m.inbox.filing.Lock()
		defer m.inbox.filing.Unlock()
		if stored, err := s.store.load(id); err == nil {
			whole.Text = stored.Text
			whole.Truncated = false
		}
	}
	return whole, nil
}

// AwaitTyping is Await, but returns as soon as the message is no longer parked.
func (s *Service) AwaitTyping(ctx context.Context, id string) (api.Message, error) {
	return s.await(ctx, id, func(m *message) bool { return !m.isParked() })
}

// Await returns a message once its turn has ended or needs input, it has failed,
// or it waits for its agent to come back or for the user.
func (s *Service) Await(ctx context.Context, id string) (api.Message, error) {
	return s.await(ctx, id, func(m *message) bool { return m.isOver() || m.NeedsInput })
}

func (s *Service) await(ctx context.Context, id string, hasArrived func(*message) bool) (api.Message, error) {
	m, err := s.find(id)
	if err != nil {
		return api.Message{}, err
	}
	result := m.await(ctx, func() bool { return hasArrived(m) || m.agentGone || m.AwaitsUser })
	return result, context.Cause(ctx)
}

// Edit replaces the text of a parked message, which keeps its place.
func (s *Service) Edit(id string, request api.NewMessage) (api.Message, error) {
	prompt, err := prepare(request)
	if err != nil {
		return api.Message{}, err
	}
	m, err := s.find(id)
	if err != nil {
		return api.Message{}, err
	}
	m.inbox.filing.Lock()
	defer m.inbox.filing.Unlock()
	s.mu.Lock()
	tooLate := m.paste != nil || !m.isParked()
	s.mu.Unlock()
	if tooLate {
		return api.Message{}, apierr.Conflict("the message %s has been typed or has failed, so it cannot be edited", id)
	}
	stored, err := s.store.load(id)
	if err != nil {
		return api.Message{}, err
	}
	stored = stored.withText(prompt, request.Raw)
	stored.OnHold = false
	if err := s.store.save(stored); err != nil {
		return api.Message{}, err
	}
	stored = stored.abridged()
	s.mu.Lock()
	defer s.mu.Unlock()
	m.stored = stored
	m.Text = stored.Text
	m.Truncated = stored.Truncated
	m.Size = stored.Size
	m.inbox.setOnHold(m, false)
	return m.Message, nil
}

// SetEditing holds a parked message back while it is open in an editor.
func (s *Service) SetEditing(id string, editing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A restart cuts every client off, which ends no edit.
	if m := s.messages[id]; m != nil && (editing || !s.isStopping()) {
		m.editing = editing
		m.editorAway = false
		m.inbox.remember()
		m.inbox.nudge()
	}
}

// Hold keeps a parked message back until it is edited or released, or ends that.
func (s *Service) Hold(id string, onHold bool) error {
	m, err := s.find(id)
	if err != nil {
		return err
	}
	return s.rewrite(m, func(stored *record) { stored.OnHold = onHold })
}

// Release lets a message go that waits for the user.
func (s *Service) Release(id string) (api.Message, error) {
	m, err := s.find(id)
	if err != nil {
		return api.Message{}, err
	}
	err = s.rewrite(m, func(stored *record) {
		stored.OnHold = false
		stored.Folder = ""
		stored.ReleasedAt = time.Now()
	})
	if err != nil {
		return api.Message{}, err
	}
	status := m.inbox.Status()
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.isParked() { // it may have been typed or cancelled since its hold ended
		m.inbox.putAhead(m, status)
		m.inbox.nudge()
	}
	return m.withoutReply(), nil
}

// rewrite changes what holds a parked message back, on disk first.
func (s *Service) rewrite(m *message, change func(*record)) error {
	m.inbox.filing.Lock()
	defer m.inbox.filing.Unlock()
	s.mu.Lock()
	isParked := m.isParked()
	s.mu.Unlock()
	if !isParked {
		return apierr.Conflict("the message %s is no longer parked, so it cannot be held or released", m.ID)
	}
	stored, err := s.store.load(m.ID)
	if err != nil {
		return err
	}
	before := stored
	change(&stored)
	if stored != before {
		if err := s.store.save(stored); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m.stored = stored.abridged()
	m.folder = stored.Folder
	m.inbox.setOnHold(m, stored.OnHold)
	return nil
}

// Cancel withdraws a parked message.
func (s *Service) Cancel(id string) error {
	m, err := s.find(id)
	if err != nil {
		return err
	}
	wasParked, err := m.inbox.withdraw(m, cancelled)
	if !wasParked {
		return apierr.Conflict("the message %s is no longer parked, so it cannot be cancelled", id)
	}
	return err
}

// Dismiss notes that the user has seen a message's failure.
func (s *Service) Dismiss(id string) error {
	m, err := s.find(id)
	if err != nil {
		return err
	}
	m.inbox.locked(func() {
		if !m.hasFailed() {
			err = apierr.Conflict("the message %s has not failed, so it cannot be dismissed", id)
			return
		}
		m.Dismissed = true
		m.announce()
	})
	if err == nil {
		s.removeFiles(id)
	}
	return err
}

func (s *Service) find(id string) (*message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.messages[id]; m != nil {
		return m, nil
	}
	return nil, apierr.NotFound("no parked or recent message has the id %q", id)
}
