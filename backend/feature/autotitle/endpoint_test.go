package autotitle_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
)

const madeUpKey = "made-up-key"

func endpointAt(t *testing.T, serve http.HandlerFunc) api.Settings {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	return api.Settings{TitleProvider: "openai", TitleURL: server.URL + "/v1", TitleModel: "small", TitleKeyVariable: "TITLE_KEY"}
}

func ask(t *testing.T, settings api.Settings) (string, error) {
	environ := func() []string { return []string{"TITLE_KEY=" + madeUpKey} }
	return autotitle.Ask(t.Context(), autotitle.ModelFor(settings, environ), "a message")
}

func answer(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func TestOnlyTheNamedVariableReachesTheEndpoint(t *testing.T) {
	var headers atomic.Value
	settings := endpointAt(t, func(w http.ResponseWriter, r *http.Request) {
		headers.Store(r.Header)
		answer(w, http.StatusOK, `{"choices": [{"message": {"content": "a title"}}]}`)
	})
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_BASE_URL"} {
		t.Setenv(name, "unnamed")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Custom: unnamed")
	for variable, want := range map[string]string{"TITLE_KEY": "Bearer " + madeUpKey, "": ""} {
		settings.TitleKeyVariable = variable
		got, err := ask(t, settings)
		sent, _ := headers.Load().(http.Header)
		if got != "a title" || sent.Get("Authorization") != want || strings.Contains(fmt.Sprint(sent), "unnamed") {
			t.Errorf("with the variable %q: %q, %v, after the headers %v", variable, got, err, sent)
		}
	}
}

func TestAFailingEndpointIsAskedOnceAndItsCauseNamedWithoutTheKey(t *testing.T) {
	for _, c := range []struct {
		status      int
		body, cause string
	}{
		{401, `{"error": {"message": "wrong key ` + madeUpKey + `"}}`, "401 Unauthorized: wrong key [key]"},
		{404, `{"error": {"message": "no model small"}}`, "no model small"},
		{503, "<html>", "503"},
		{307, "", "307"},
		{200, `{"choices": []}`, "empty"},
		{200, "null", "empty"},
		{200, "<html>", "failed"},
		{200, strings.Repeat(" ", 2<<20), "too large"},
	} {
		var requests atomic.Int32
		_, err := ask(t, endpointAt(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			answer(w, c.status, c.body)
		}))
		if err == nil || !strings.Contains(err.Error(), c.cause) || requests.Load() != 1 {
			t.Errorf("want %q after one request, got %v after %d", c.cause, err, requests.Load())
		}
	}
}

func TestAMissingProviderModelOrKeySendsNothing(t *testing.T) {
	for cause, spoil := range map[string]func(*api.Settings){
		"titleUrl":               func(s *api.Settings) { s.TitleURL = strings.TrimPrefix(s.TitleURL, "http://") },
		"titleModel":             func(s *api.Settings) { s.TitleModel = "" },
		"titleKeyVariable":       func(s *api.Settings) { s.TitleKeyVariable = "UNSET" },
		`"claude" was not found`: func(s *api.Settings) { s.TitleProvider = "claude" },
	} {
		settings := endpointAt(t, func(http.ResponseWriter, *http.Request) { t.Errorf("%s: a request was sent", cause) })
		spoil(&settings)
		if _, err := ask(t, settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
