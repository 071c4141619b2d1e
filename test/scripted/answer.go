package scripted

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// The context is large enough for a summary to shrink it, and too small for an agent to compact by itself.
const (
	inputTokens  = 30_000
	outputTokens = 5
)

type object = map[string]any

// dialect writes one reply in one API's format.
type dialect interface {
	// whole is the body for a client that asked for no stream.
	whole(Reply) object
	begin(events, Reply)
	text(e events, piece string)
	end(events, Reply)
}

func dialectOf(path string) dialect {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return messages{}
	case strings.HasSuffix(path, "/responses"):
		return responses{id: newID("resp"), item: newID("msg")}
	case strings.HasSuffix(path, "/chat/completions"):
		return chat{id: newID("chatcmpl")}
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		return gemini{}
	}
	return nil
}

// answer writes the reply, calling hold where its gate stands. When hold says no, the reply is dropped.
func answer(w http.ResponseWriter, d dialect, request Request, reply Reply, hold func() bool) {
	if reply.Status != 0 || reply.Limit != nil || !request.Stream {
		switch {
		case !hold():
		case reply.Limit != nil:
			reply.Limit.write(w, d)
		case reply.Status != 0:
			writeError(w, reply.Status, reply.Text)
		default:
			writeJSON(w, http.StatusOK, d.whole(reply))
		}
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream := events{w}
	d.begin(stream, reply)
	rest := reply.Text
	if first, after, found := strings.Cut(rest, "\n\n"); found {
		d.text(stream, first+"\n\n")
		rest = after
	}
	if !hold() {
		return
	}
	if rest != "" {
		d.text(stream, rest)
	}
	d.end(stream, reply)
}

// events writes server-sent events. A client that has left is noticed at the gate, not here.
type events struct{ w http.ResponseWriter }

func (e events) write(text string) {
	_, _ = fmt.Fprint(e.w, text, "\n\n")
	_ = http.NewResponseController(e.w).Flush()
}

func (e events) data(value object) { e.write("data: " + encode(value)) }

func (e events) named(name string, value object) {
	value["type"] = name
	e.write("event: " + name + "\ndata: " + encode(value))
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, encode(value))
}

func writeError(w http.ResponseWriter, status int, message string) {
	kind := "api_error"
	switch status {
	case http.StatusBadRequest:
		kind = "invalid_request_error"
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	}
	writeJSON(w, status, object{"type": "error", "error": object{"type": kind, "code": status, "message": message}})
}

func encode(value object) string {
	if value == nil {
		return "{}"
	}
	data, err := json.Marshal(value)
	if err != nil {
		panic("scripted: a call's arguments are not JSON: " + err.Error())
	}
	return string(data)
}

func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }
