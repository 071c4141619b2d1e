// Package scripted is a model server for tests: it speaks Anthropic Messages,
// OpenAI Responses and chat completions, and Gemini, and says what a script
// tells it to. It knows no particular agent and nothing of Heed.
//
// A test registers a script and puts the script's cue in a prompt. The newest
// cue in a conversation picks the script, and the number of model turns after
// that cue picks the reply, so that retries, subagents and several agents can
// share one server.
package scripted

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Title is what the model says when an agent asks it to name a conversation.
const Title = "Scripted title"

// Call is one use of a tool. In Responses, "space.name" names a namespace.
type Call struct {
	Name string
	Args map[string]any
}

// Reply is one turn of the model.
type Reply struct {
	Text  string
	Calls []Call
	// Status, when set, is an HTTP error whose message is Text.
	Status int
	// Limit, when set, refuses the request as an account does whose usage limit is reached.
	Limit *Limit
	// Overloads is how many requests get a 503 before the reply is given.
	Overloads int
	// Gate holds the reply: streamed text after its first paragraph, anything else before it begins.
	Gate *Gate
}

type interception struct {
	matches func(Request) bool
	reply   *Reply
}

// Model is a running server on loopback.
type Model struct {
	// URL has no path and no trailing slash.
	URL string

	server *httptest.Server
	cue    *regexp.Regexp
	closed chan struct{}

	mu            sync.Mutex
	scripts       map[string][]Reply
	interceptions []interception
	requests      []Request
}

// Start starts a model with no scripts.
func Start() *Model {
	m := &Model{cue: regexp.MustCompile(`job\d+x`), closed: make(chan struct{}), scripts: map[string][]Reply{}}
	m.server = httptest.NewServer(http.HandlerFunc(m.serve))
	m.URL = m.server.URL
	return m
}

// Close drops the replies that are still held and stops the server.
func (m *Model) Close() {
	close(m.closed)
	m.server.CloseClientConnections()
	m.server.Close()
}

// Script registers the model's turns for one prompt, and returns the cue that the prompt must hold.
// A last reply that calls no tool also answers any later request.
func (m *Model) Script(replies ...Reply) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	cue := fmt.Sprintf("job%dx", len(m.scripts)+1)
	m.scripts[cue] = slices.Clone(replies)
	return cue
}

// Intercept answers the matching requests ahead of any script, until stop is called. The newest interception wins.
func (m *Model) Intercept(matches func(Request) bool, reply Reply) (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.interceptions = append(m.interceptions, interception{matches, &reply})
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.interceptions = slices.DeleteFunc(m.interceptions, func(i interception) bool { return i.reply == &reply })
	}
}

// Requests lists what the model has been asked, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Recent describes the last few requests, for the message of a failing test.
func (m *Model) Recent() string {
	const requestsShown, messagesShown = 4, 2
	var text strings.Builder
	requests := m.Requests()
	for _, request := range requests[max(0, len(requests)-requestsShown):] {
		fmt.Fprintf(&text, "%s, %d tools:", request.Path, len(request.Tools))
		for _, message := range request.Messages[max(0, len(request.Messages)-messagesShown):] {
			fmt.Fprintf(&text, " %s %.300q", message.Role, message.Text)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if strings.HasSuffix(r.URL.Path, "count_tokens") || strings.HasSuffix(r.URL.Path, "countTokens") {
		writeJSON(w, http.StatusOK, object{"input_tokens": inputTokens, "totalTokens": inputTokens})
		return
	}
	dialect := dialectOf(r.URL.Path)
	if dialect == nil || r.Method != http.MethodPost {
		writeError(w, http.StatusNotFound, "no such route: "+r.URL.Path)
		return
	}
	request, err := parseRequest(r.URL.Path, body)
	if err != nil {
		writeError(w, http.StatusBadRequest, "unreadable request: "+err.Error())
		return
	}
	reply := m.choose(request)
	hold := func() bool { return reply.Gate.hold(r.Context().Done(), m.closed) }
	answer(w, dialect, request, reply, hold)
}

func (m *Model) choose(request Request) Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	reply := m.find(request)
	if reply.Overloads > 0 {
		reply.Overloads--
		return Reply{Status: http.StatusServiceUnavailable, Text: "Overloaded"}
	}
	return *reply
}

func (m *Model) find(request Request) *Reply {
	for _, interception := range slices.Backward(m.interceptions) {
		if interception.matches(request) {
			return interception.reply
		}
	}
	// Agents offer no tools when they only want a title or the like.
	switch {
	case strings.Contains(request.Format, `"title"`):
		return &Reply{Text: `{"title":"` + Title + `"}`}
	case len(request.Tools) == 0:
		return &Reply{Text: Title}
	}
	cue, turns := m.position(request.Messages)
	switch script := m.scripts[cue]; {
	case turns < len(script):
		return &script[turns]
	case len(script) > 0 && len(script[len(script)-1].Calls) == 0:
		// Some agents write turns of their own into the conversation.
		return &script[len(script)-1]
	}
	return &Reply{Text: "Nothing more to say."}
}

// position finds the newest cue, and counts the model's turns since.
func (m *Model) position(messages []Message) (cue string, turns int) {
	for i, message := range slices.Backward(messages) {
		switch message.Role {
		case RoleModel:
			if i == 0 || messages[i-1].Role != RoleModel {
				turns++
			}
		case RoleUser:
			if cues := m.cue.FindAllString(message.Text, -1); len(cues) > 0 {
				return cues[len(cues)-1], turns
			}
		case RoleOther:
		}
	}
	return "", 0
}
