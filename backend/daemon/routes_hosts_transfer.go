package daemon

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/editor"
	"heed/backend/feature/hosts/upload"
)

// transferRoutes join this machine's files, browser and editor to a host.
func (s *server) transferRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/hosts/{host}/upload":             s.uploadToHost,
		"POST /api/hosts/{host}/forwards":          withBody(s.openForward),
		"DELETE /api/hosts/{host}/forwards/{port}": s.stopForward,
		"POST /api/hosts/{host}/edit":              withBody(s.editOnHost),
	}
}

func (s *server) uploadToHost(r *http.Request) (any, error) {
	name := r.PathValue("host")
	link := func() (*http.Client, error) { return s.hosts.Link(name, api.CapabilityFiles) }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) { upload.Serve(ctx, conn, name, link) })
	}), nil
}

func (s *server) openForward(r *http.Request, request api.NewForward) (any, error) {
	ctx, release := s.untilStop(r)
	defer release()
	return s.forwards.Open(ctx, r.PathValue("host"), request)
}

func (s *server) stopForward(r *http.Request) (any, error) {
	port, err := strconv.Atoi(r.PathValue("port"))
	if err != nil {
		return nil, apierr.Invalid("%q is not a port", r.PathValue("port"))
	}
	if _, err := s.hosts.Find(r.PathValue("host")); err != nil {
		return nil, err
	}
	s.forwards.Stop(r.PathValue("host"), port)
	return noContent, nil
}

func (s *server) editOnHost(r *http.Request, request api.HostEdit) (any, error) {
	name := r.PathValue("host")
	host, err := s.hosts.Find(name)
	if err != nil {
		return nil, err
	}
	ctx, release := s.untilStop(r)
	defer release()
	terminal := "/api/terminals/" + url.PathEscape(request.TerminalID)
	return s.editor.OpenRemote(editor.Remote{
		Destination: host.Describe().Destination,
		Locate: func(location api.FileLocation) (found api.FileLocation, err error) {
			err = s.hosts.Post(ctx, name, terminal+"/locate", location, &found)
			return found, err
		},
		OpenInPane: func(edit api.PaneEdit) (edited api.Edited, err error) {
			err = s.hosts.Post(ctx, name, terminal+"/edit-in-pane", edit, &edited)
			return edited, err
		},
	}, request.FileLocation)
}
