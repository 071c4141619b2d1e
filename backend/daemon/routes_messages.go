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
	s.messages.Open(recipient(entry, s.standby.Wake)) // the terminal's first change may still be on its way
	return s.messages.Send(r.Context(), entry.ID, s.senderOf(r, request.Conversation), request)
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
	return s.messages.Await(ctx, r.PathValue("message"))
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
