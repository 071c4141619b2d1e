package hosts

import (
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// maxAnswer has room for the largest patch in base64.
const maxAnswer = 192 << 20

// ownRoutes are the first parts of the routes that only make sense from a daemon's own machine.
var ownRoutes = []string{"page-access", "raise", "hook", "report", "terminal-activity", "daemon/restart", "hosts", "host-setup", "ssh-hosts"}

// Carry passes a request to a host, and the answer back. No header goes either way, so the host sees no token of
// this machine's, and a page takes its answer for nothing but data. An error means that nothing has been written.
func (s *Service) Carry(w http.ResponseWriter, r *http.Request, name, route string) error {
	host, link, err := s.linkTo(name)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(r.Context(), r.Method, baseURL+route, r.Body)
	if err != nil {
		return apierr.Invalid("%w", err)
	}
	request.ContentLength = r.ContentLength
	onHost := path.Clean(request.URL.Path)
	if slices.ContainsFunc(ownRoutes, func(own string) bool { return strings.HasPrefix(onHost+"/", "/api/"+own+"/") }) {
		return apierr.New(http.StatusForbidden, "%s is not carried to a host", onHost)
	}
	if isFocus, _ := path.Match("/api/terminals/*/focus", onHost); isFocus && r.Method == http.MethodPost {
		return host.focus(w, r, link, strings.TrimSuffix(request.URL.EscapedPath(), "/focus"))
	}
	if onHost == "/api/daemon/stop" && r.Method == http.MethodPost {
		link.isStopAsked.Store(true)
	}

	response, err := link.http.Do(request)
	if err != nil {
		return link.unanswered(r.Context())
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusMultipleChoices {
		if response.Header.Get("Retry-After") == "0" {
			w.Header().Set("Retry-After", "0")
		}
		return refusal(name, response)
	}
	link.passAnswer(w, response)
	return nil
}

func (l *link) passAnswer(w http.ResponseWriter, response *http.Response) {
	if kind := response.Header.Get("Content-Type"); kind == "application/json" {
		w.Header().Set("Content-Type", kind)
	} else if response.StatusCode != http.StatusNoContent {
		w.Header().Set("Content-Type", "application/x-ndjson")
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(response.StatusCode)
	_, err := io.CopyN(flushing{w}, response.Body, maxAnswer)
	if err == nil {
		l.cutOff("endless data")
	}
	if !errors.Is(err, io.EOF) {
		panic(http.ErrAbortHandler) // which keeps the client from taking a part for the whole
	}
}

// flushing lets an answer that comes line by line arrive so.
type flushing struct{ http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	written, err := f.ResponseWriter.Write(data)
	if err == nil {
		err = http.NewResponseController(f.ResponseWriter).Flush()
	}
	return written, err
}

// focus shows a host's terminal in this machine's window. The host only says which one is meant.
func (h *Host) focus(w http.ResponseWriter, r *http.Request, l *link, terminalRoute string) error {
	var terminal api.Terminal
	if err := l.call(r.Context(), http.MethodGet, terminalRoute, &terminal); err != nil {
		return err
	}
	if !h.service.claims.isOwner(h.name, terminal.ID) {
		return apierr.NotFound("%s has not told of that terminal yet: try again", h.name)
	}
	h.mirror.feed.Publish(api.Event{Type: api.EventSelect, TerminalID: terminal.ID})
	w.WriteHeader(http.StatusNoContent)
	return nil
}
