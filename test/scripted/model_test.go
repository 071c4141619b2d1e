package scripted_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"heed/test/scripted"
)

const chatPath = "/v1/chat/completions"

func start(t *testing.T) *scripted.Model {
	t.Helper()
	model := scripted.Start()
	t.Cleanup(model.Close)
	return model
}

func open(ctx context.Context, t *testing.T, url, body string) (int, io.Reader) {
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return response.StatusCode, response.Body
}

func expectText(t *testing.T, body io.Reader, want string) {
	t.Helper()
	got, err := io.ReadAll(body)
	if err != nil || !strings.Contains(string(got), want) {
		t.Fatalf("got %q (%v), want it to hold %q", got, err, want)
	}
}

func chatRequest(cue string) string {
	return `{"stream":true,"tools":[{"function":{"name":"sh"}}],"messages":[{"role":"user","content":"` + cue + `"}]}`
}

func awaitHolding(t *testing.T, gate *scripted.Gate, want bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); gate.Holding() != want; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("Holding never became %v", want)
		}
	}
}

func TestModelTurnsSinceTheNewestCuePickTheReply(t *testing.T) {
	conversations := map[string]string{
		"/v1/messages": `{"stream":true,"tools":[{"name":"sh"}],"messages":[{"role":"user","content":"OLD"},
			{"role":"user","content":[{"text":"NEW"}]},{"role":"assistant","content":[{"type":"tool_use"}]},
			{"role":"user","content":[{"type":"tool_result","content":"OLD"}]}]}`,
		"/v1/responses": `{"stream":true,"tools":[{"name":"sh"}],"input":[{"role":"user","content":[{"text":"OLD NEW"}]},
			{"type":"function_call"},{"type":"function_call"},{"type":"function_call_output"}]}`,
		chatPath: `{"tools":[{"function":{"name":"sh"}}],"messages":[{"role":"user","content":"NEW"},
			{"role":"assistant","content":null},{"role":"tool","content":"OLD"}]}`,
		"/v1beta/models/m:streamGenerateContent": `{"tools":[{"functionDeclarations":[{"name":"sh"}]}],"contents":[
			{"role":"user","parts":[{"text":"NEW"}]},{"role":"model","parts":[{"functionCall":{}}]},{"role":"user","parts":[{}]}]}`,
	}
	model := start(t)
	cues := strings.NewReplacer(
		"OLD", model.Script(scripted.Reply{Text: "stale"}, scripted.Reply{Text: "stale"}),
		"NEW", model.Script(scripted.Reply{Text: "first"}, scripted.Reply{Text: "second"}, scripted.Reply{Text: "third"}))
	for path, conversation := range conversations {
		_, body := open(t.Context(), t, model.URL+path, cues.Replace(conversation))
		expectText(t, body, "second")
	}
}

func TestGateHoldsTextAfterItsFirstParagraph(t *testing.T) {
	model, gate := start(t), scripted.NewGate()
	cue := model.Script(scripted.Reply{Text: "opening\n\nending", Gate: gate})
	_, body := open(t.Context(), t, model.URL+chatPath, chatRequest(cue))
	reader := bufio.NewReader(body)
	for line := ""; !strings.Contains(line, "opening"); {
		var err error
		if line, err = reader.ReadString('\n'); err != nil {
			t.Fatal(err)
		}
	}
	awaitHolding(t, gate, true)
	gate.Open()
	expectText(t, reader, "ending")
}

func TestGateLetsGoOfAClientThatLeft(t *testing.T) {
	model, gate := start(t), scripted.NewGate()
	ctx, leave := context.WithCancel(t.Context())
	open(ctx, t, model.URL+chatPath, chatRequest(model.Script(scripted.Reply{Text: "held", Gate: gate})))
	awaitHolding(t, gate, true)
	leave()
	awaitHolding(t, gate, false)
}

func TestOverloadsEndAfterTheirCount(t *testing.T) {
	model := start(t)
	request := chatRequest(model.Script(scripted.Reply{Text: "at last", Overloads: 2}))
	for _, want := range []int{http.StatusServiceUnavailable, http.StatusServiceUnavailable, http.StatusOK} {
		if status, _ := open(t.Context(), t, model.URL+chatPath, request); status != want {
			t.Fatalf("status %d, want %d", status, want)
		}
	}
}

func TestSideRequestsLeaveScriptsAlone(t *testing.T) {
	model := start(t)
	cue := model.Script(scripted.Reply{Text: "scripted"})
	_, body := open(t.Context(), t, model.URL+chatPath, `{"messages":[{"role":"user","content":"`+cue+`"}]}`)
	expectText(t, body, scripted.Title)

	model.Intercept(func(r scripted.Request) bool { return r.Says("summarise") }, scripted.Reply{Text: "summary"})
	_, body = open(t.Context(), t, model.URL+chatPath, chatRequest("summarise "+cue))
	expectText(t, body, "summary")
}
