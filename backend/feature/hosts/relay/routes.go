package relay

import (
	"encoding/json"
	"net/http"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/hosts/forward"
	"heed/backend/feature/hosts/upload"
	"heed/backend/feature/hosts/verbs"
)

// Capabilities lists what this relay can do.
func Capabilities() []api.Capability {
	return []api.Capability{api.CapabilityFolders, api.CapabilityFiles, api.CapabilityPorts, api.CapabilityVerbs}
}

// Hello is a relay's first answer.
type Hello struct {
	Capabilities []api.Capability `json:"capabilities"`
	Now          time.Time        `json:"now"`
}

// routes are called by viewers of other versions, so none is ever removed or changed.
func (r *relay) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /link/hello", asJSON(hello))
	mux.Handle("GET /link/folders", asJSON(listFolders))
	mux.Handle("GET /link/verb", verbs.Server{Program: r.Program})
	mux.Handle("POST /link/restart", asJSON(r.restartDaemon))
	mux.Handle("DELETE /link/program", asJSON(r.uninstall))
	mux.Handle("GET "+upload.Route, r.uploads)
	mux.HandleFunc("GET "+forward.Route, forward.Serve)
	return mux
}

func hello(*http.Request) (any, error) {
	return Hello{Capabilities: Capabilities(), Now: time.Now()}, nil
}

// asJSON answers with a route's result, or with its error as the daemon would.
type asJSON func(*http.Request) (any, error)

func (route asJSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := route(r)
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(apierr.Status(err))
		result = api.Failure{Error: err.Error()}
	}
	_ = json.NewEncoder(w).Encode(result) // it fails only when the link has gone
}
