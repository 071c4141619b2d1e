package daemon

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/session/manager"
)

func (s *server) commentRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/terminals/{id}/comments":              s.withTerminal(s.listComments),
		"PUT /api/terminals/{id}/comments/{comment}":    withTerminalAndBody(s, s.putComment),
		"DELETE /api/terminals/{id}/comments/{comment}": s.withTerminal(s.deleteComment),
		"POST /api/terminals/{id}/comments/send":        s.withTerminal(s.sendComments),
	}
}

func (s *server) listComments(_ *http.Request, entry *manager.Entry) (any, error) {
	return s.comments.List(entry.ID), nil
}

func (s *server) putComment(r *http.Request, entry *manager.Entry, comment api.Comment) (any, error) {
	comment.ID = r.PathValue("comment")
	return noContent, s.comments.Put(entry.ID, comment)
}

func (s *server) deleteComment(r *http.Request, entry *manager.Entry) (any, error) {
	return noContent, s.comments.Delete(entry.ID, r.PathValue("comment"))
}

func (s *server) sendComments(r *http.Request, entry *manager.Entry) (any, error) {
	folder, _ := entry.Monitor.Status().WorkFolder()
	return s.comments.Send(entry.ID, folder, func(text string) (api.Message, error) {
		return s.send(r, entry, api.NewMessage{Text: text})
	})
}
