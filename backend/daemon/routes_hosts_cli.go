package daemon

import (
	"net/http"

	"heed/backend/feature/hosts/sshconfig"
)

func (s *server) listSSHHosts(*http.Request) (any, error) {
	return sshconfig.Names(s.terminals.Environment.Login()), nil
}

func (s *server) runVerbOnHost(w http.ResponseWriter, r *http.Request) {
	verb, err := s.hosts.OpenVerb(r.Context(), r.PathValue("host"), routeOnHost(r))
	if err != nil {
		writeError(w, err)
		return
	}
	defer verb.Close()
	s.upgrade(w, r, verb.Serve)
}

func (s *server) runQuietDoctor(r *http.Request) (any, error) {
	return s.doctor.RunForViewer(r.Context(), s.info(), r.URL.Query().Get("version")), nil
}
