package autotitle_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
	"heed/backend/testkit"
)

const aTitle = `{"choices": [{"message": {"content": "a title"}}]}`

func TestEveryShapeOfErrorIsQuotedWhateverItsStatus(t *testing.T) {
	for _, body := range []string{
		`{"error": {"message": "out of credit"}}`, `{"error": "out of credit"}`, `[{"error": {"code": 429, "message": "out of credit"}}]`,
		`{"detail": "out of credit"}`, `{"detail": [{"msg": "out of credit"}]}`, `{"message": "out of credit"}`, "out of credit\n",
		`{"errors": [{"message": "out of credit"}]}`, `{"choices": [{"error": {"message": "out of credit"}}]}`, `{"why": "out of credit"}`,
		"<html><title>out of credit</title></html>",
	} {
		for _, status := range []int{http.StatusOK, http.StatusTooManyRequests} {
			_, err := ask(t, endpointAt(t, func(w http.ResponseWriter, _ *http.Request) { answer(w, status, body) }))
			if said := fmt.Sprint(err); !strings.Contains(said, "out of credit") || !strings.Contains(said, fmt.Sprint(status)) {
				t.Errorf("%d %s gave %v", status, body, err)
			}
		}
	}
}

func TestAMissingVersionInTheAddressGetsAHint(t *testing.T) {
	settings := endpointAt(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/v1/chat/completions":
			answer(w, http.StatusOK, aTitle)
		case "/api/chat/completions":
			answer(w, http.StatusNotFound, `{"error": "no model small"}`)
		default:
			http.NotFound(w, r)
		}
	})
	server := strings.TrimSuffix(settings.TitleURL, "/v1")
	for path, want := range map[string]string{
		"": "ends in /v1, so try adding that", "/": "try adding that", "/api": "no model small", "/v1/": "<nil>", "/v1/chat/completions": "<nil>",
	} {
		settings.TitleURL = server + path
		if _, err := ask(t, settings); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", path, err)
		}
	}
}

func TestTheProxyOfTheLoginEnvironmentIsUsed(t *testing.T) {
	settings := endpointAt(t, func(w http.ResponseWriter, r *http.Request) {
		answer(w, http.StatusOK, strings.Replace(aTitle, "a title", r.Host, 1))
	})
	login := func() []string { return []string{"http_proxy=" + strings.TrimSuffix(settings.TitleURL, "/v1")} }
	proxied := api.Settings{TitleProvider: "openai", TitleURL: "http://models.invalid/v1", TitleModel: "small"}
	if got, err := autotitle.Ask(t.Context(), autotitle.ModelFor(proxied, login), "a message"); got != "models.invalid" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFailedRequestIsAProblemUntilOneSucceeds(t *testing.T) {
	s := startSession(t, "openai", true)
	var works atomic.Bool
	endpoint := endpointAt(t, func(w http.ResponseWriter, _ *http.Request) {
		if works.Load() {
			answer(w, http.StatusOK, aTitle)
		} else {
			answer(w, http.StatusPaymentRequired, `{"error": "out of credit"}`)
		}
	})
	_, err := s.Client.ChangeSettings(t.Context(), map[string]any{"titleUrl": endpoint.TitleURL})
	testkit.Must(t, err)
	problems := func() string {
		list, err := s.Client.Problems(t.Context())
		testkit.Must(t, err)
		return fmt.Sprint(list)
	}
	s.converse("one", "startup", "the login form hangs")
	testkit.Eventually(t, "the failure is a problem", func() bool { return strings.Contains(problems(), "out of credit") })
	works.Store(true)
	s.converse("two", "clear", "the login form still hangs")
	if s.awaitTitle("a title"); problems() != "[]" {
		t.Errorf("the problems are %s", problems())
	}
}

func TestNoMessageIsSentWhileTheProviderIsInDoubt(t *testing.T) {
	s := startSession(t, "claude", false)
	s.release()
	testkit.WriteFile(t, s.Paths().Config, "autoTitle = true\ntitleProvider = 'OpenAI'\n")
	testkit.Eventually(t, "the mistake is reported", func() bool {
		list, _ := s.Client.Problems(t.Context())
		return len(list) > 0
	})
	s.converse("one", "startup", "a private matter")
	_, err := s.Client.ChangeSettings(t.Context(), map[string]any{"titleProvider": "claude"})
	testkit.Must(t, err)
	s.converse("two", "clear", "the login form hangs")
	s.awaitTitle("fix login")
	s.expectRequests(1)
}
