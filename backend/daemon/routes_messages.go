package daemon

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/session/manager"
)

func (s *server) listMessages(_ *http.Request, entry *manager.Entry) (any, error) {
	return s.messages.List(entry.ID), nil
}

func (s *server) sendMessage(r *http.Request, entry *manager.Entry, request api.NewMessage) (any, error) {
	return s.send(r, entry, request)
}

func (s *server) send(r *http.Request, entry *manager.Entry, request api.NewMessage) (api.Message, error) {
	s.messages.Open(recipient(entry, s.standby.Wake)) // the terminal's first change may still be on its way
	sender := s.senderOf(r, request.Conversation)
	if s.readsAnswers(r, request.Conversation) {
		// It may be about to wait, and a short turn can be over before it has its receipt.
		sender.BeforeEnter = func() { entry.ExpectAnswer()() }
	}
	return s.messages.Send(r.Context(), entry.ID, sender, request)
}

func (s *server) continueAtReset(r *http.Request, entry *manager.Entry, request api.ContinueAtReset) (any, error) {
	return s.messages.Continue(r.Context(), entry.ID, s.senderOf(r, request.Conversation))
}

func (s *server) cancelContinuing(_ *http.Request, entry *manager.Entry) (any, error) {
	return noContent, s.messages.CancelContinuing(entry.ID)
}

func (s *server) getMessage(r *http.Request) (any, error) {
	return s.messages.Get(r.PathValue("message"))
}

func (s *server) editMessage(r *http.Request, request api.NewMessage) (any, error) {
	return s.messages.Edit(r.PathValue("message"), request)
}

func (s *server) cancelMessage(r *http.Request) (any, error) {
	return noContent, s.messages.Cancel(r.PathValue("message"))
}

func (s *server) awaitMessage(r *http.Request) (any, error) {
	ctx, release := s.untilStop(r)
	defer release()
	// Turns that end while the message is parked are not its answer.
	message, err := s.messages.AwaitTyping(ctx, r.PathValue("message"))
	entry := s.terminals.ByID(message.TerminalID)
	if err != nil || entry == nil {
		return message, err
	}
	conversationID := r.URL.Query().Get("conversation")
	if message.Receipt != api.ReceiptParked && s.readsAnswers(r, conversationID) {
		defer entry.ExpectAnswer()()
	}
	message, err = s.messages.Await(ctx, message.ID)
	if err == nil && message.Outcome == api.OutcomeFinished && s.readsAnswers(r, conversationID) {
		entry.ConsumeAnswer(message.FinishedTurn)
	}
	return message, err
}

func (s *server) releaseMessage(r *http.Request) (any, error) {
	return s.messages.Release(r.PathValue("message"))
}

func (s *server) holdMessage(r *http.Request) (any, error) {
	return noContent, s.messages.Hold(r.PathValue("message"), true)
}

func (s *server) unholdMessage(r *http.Request) (any, error) {
	return noContent, s.messages.Hold(r.PathValue("message"), false)
}

func (s *server) dismissMessage(r *http.Request) (any, error) {
	return noContent, s.messages.Dismiss(r.PathValue("message"))
}
