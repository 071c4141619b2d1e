package daemon

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"heed/backend/feature/hosts"
)

func (s *server) hostRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/hosts":                   s.listHosts,
		"DELETE /api/hosts/{host}":         s.removeHost,
		"GET /api/hosts/{host}/terminals":  s.listHostTerminals,
		"DELETE /api/hosts/{host}/program": s.uninstallOnHost,
		"GET /api/ssh-hosts":               s.listSSHHosts,
		"POST /api/doctor/quiet":           s.runQuietDoctor,
	}
}

// handleHostStreams serves the WebSockets about hosts, and the routes that are carried to one.
func (s *server) handleHostStreams(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/host-setup", func(w http.ResponseWriter, r *http.Request) { s.upgrade(w, r, s.hosts.SetUp) })
	mux.HandleFunc("GET /api/hosts/{host}/api/events", s.streamHostEvents)
	mux.HandleFunc("GET /api/hosts/{host}/api/terminals/{id}/attach", s.attachOnHost)
	mux.HandleFunc("GET /api/hosts/{host}/link/verb", s.runVerbOnHost)
	mux.HandleFunc("GET /api/hosts/{host}/link/folders", s.carryToHost)
	mux.HandleFunc("/api/hosts/{host}/api/{route...}", s.carryToHost)
}

func (s *server) listHosts(*http.Request) (any, error) { return s.hosts.List(), nil }

func (s *server) removeHost(r *http.Request) (any, error) {
	return noContent, s.hosts.Remove(r.PathValue("host"))
}

func (s *server) listHostTerminals(r *http.Request) (any, error) {
	return s.hosts.Terminals(r.PathValue("host"))
}

func (s *server) uninstallOnHost(r *http.Request) (any, error) {
	ctx, release := s.untilStop(r)
	defer release()
	return noContent, s.hosts.Uninstall(ctx, r.PathValue("host"))
}

func (s *server) streamHostEvents(w http.ResponseWriter, r *http.Request) {
	host, err := s.hosts.Find(r.PathValue("host"))
	if err != nil {
		writeError(w, err)
		return
	}
	s.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) {
		if err := converse(ctx, conn, host.Join(), host.Stream); errors.Is(err, hosts.ErrRemoved) {
			_ = conn.Close(websocket.StatusGoingAway, err.Error())
		}
	})
}

func (s *server) attachOnHost(w http.ResponseWriter, r *http.Request) {
	view, err := s.hosts.Attach(r.Context(), r.PathValue("host"), routeOnHost(r))
	if err != nil {
		writeError(w, err)
		return
	}
	defer view.Close()
	s.upgrade(w, r, view.Serve)
}

func (s *server) carryToHost(w http.ResponseWriter, r *http.Request) {
	ctx, release := s.untilStop(r)
	defer release()
	if err := s.hosts.Carry(w, r.WithContext(ctx), r.PathValue("host"), routeOnHost(r)); err != nil {
		writeError(w, err)
	}
}

// routeOnHost is a request's path and query after /api/hosts/{host}.
func routeOnHost(r *http.Request) string {
	_, route, _ := strings.Cut(strings.TrimPrefix(r.URL.RequestURI(), "/api/hosts/"), "/")
	return "/" + route
}
