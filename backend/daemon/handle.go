package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
)

// maxJSONBody has room for the longest message when JSON's escapes double it.
const maxJSONBody = 2*api.MaxInput + 1<<20

// handler returns a value to send as JSON, or noContent, or an http.HandlerFunc that writes the answer itself.
type handler func(*http.Request) (any, error)

var noContent = struct{}{}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := h(r)
	if err != nil {
		writeError(w, err)
	} else if stream, isStream := result.(http.HandlerFunc); isStream {
		stream(w, r)
	} else if _, isEmpty := result.(struct{}); isEmpty {
		w.WriteHeader(http.StatusNoContent)
	} else {
		writeJSON(w, http.StatusOK, result)
	}
}

func writeError(w http.ResponseWriter, err error) {
	if errors.Is(err, apierr.ErrRestarting) {
		w.Header().Set("Retry-After", "0") // which tells it from the holder's answer that no daemon can start
	}
	writeJSON(w, apierr.Status(err), api.Failure{Error: err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only when the client has gone
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength <= limit {
		data, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
		if err != nil {
			return nil, apierr.Invalid("cannot read the request: %w", err)
		}
		if int64(len(data)) <= limit {
			return data, nil
		}
	}
	return nil, apierr.New(http.StatusRequestEntityTooLarge, "the request is over the limit of %d bytes", limit)
}

// decodeWithin reads a JSON body. An empty one is the zero value, and unknown fields, as from a newer client, are skipped.
func decodeWithin[T any](r *http.Request, limit int64) (T, error) {
	var body T
	data, err := readBody(r, limit)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return body, err
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return body, apierr.Invalid("the request is not the JSON that this route takes: %w", err)
	}
	return body, nil
}

func withBody[T any](next func(*http.Request, T) (any, error)) handler {
	return func(r *http.Request) (any, error) {
		body, err := decodeWithin[T](r, maxJSONBody)
		if err != nil {
			return nil, err
		}
		return next(r, body)
	}
}

// withTerminal resolves the route's {id}.
func (s *server) withTerminal(next func(*http.Request, *manager.Entry) (any, error)) handler {
	return func(r *http.Request) (any, error) {
		entry, err := s.terminals.Find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return next(r, entry)
	}
}

func withTerminalAndBody[T any](s *server, next func(*http.Request, *manager.Entry, T) (any, error)) handler {
	return s.withTerminal(func(r *http.Request, entry *manager.Entry) (any, error) {
		return withBody(func(r *http.Request, body T) (any, error) { return next(r, entry, body) })(r)
	})
}

// saved answers a route that changes tabs only once the change is on disk.
func (s *server) saved(next handler) handler {
	return func(r *http.Request) (any, error) {
		var entry *manager.Entry
		if id := r.PathValue("id"); id != "" {
			entry, _ = s.terminals.Find(id) // first, since the route may change its name
		}
		result, err := next(r)
		if entry != nil && err == nil {
			s.terminals.Touch(entry)
		}
		s.saver.Commit()
		return result, err
	}
}

func (s *server) isRestarting() bool { return errors.Is(context.Cause(s.life), apierr.ErrRestarting) }

// untilStop is a slow request's context, which also ends when the daemon is told to stop or to restart.
func (s *server) untilStop(r *http.Request) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(r.Context())
	stop := context.AfterFunc(s.life, func() {
		if s.isRestarting() {
			cancel(apierr.ErrRestarting)
		} else {
			cancel(apierr.Conflict("the daemon is stopping"))
		}
	})
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
