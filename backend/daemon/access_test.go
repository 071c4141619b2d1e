package daemon_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/testkit"
)

// request sends "METHOD /path" to the loopback port, with headers as name and value in turn.
func request(t *testing.T, base, route, body string, headers ...string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, base+path, strings.NewReader(body))
	testkit.Must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host, r.Close = r.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(r)
	testkit.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	testkit.Must(t, err)
	return response.StatusCode, string(answer)
}

func pageAccess(t *testing.T, d *testkit.Daemon) api.PageAccess {
	t.Helper()
	access, err := d.Client.PageAccess(t.Context(), api.PageAccessRequest{})
	testkit.Must(t, err)
	return access
}

// environOf opens a terminal, and returns its id and its environment.
func environOf(t *testing.T, d *testkit.Daemon, asked api.NewTerminal) (string, map[string]string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "env")
	dump := "env -0 >" + file + "; echo written-$?; exec cat"
	if asked.Command == nil {
		asked.Run = dump
	} else {
		asked.Command = append(asked.Command, dump)
	}
	id := d.Open(asked)
	d.AwaitText(id, "written-0")
	data, err := os.ReadFile(file)
	testkit.Must(t, err)
	environ := map[string]string{}
	for pair := range strings.SplitSeq(string(data), "\x00") {
		name, value, _ := strings.Cut(pair, "=")
		environ[name] = value
	}
	return id, environ
}

func TestThePortAdmitsOnlyThePage(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	access := pageAccess(t, d)
	_, environ := environOf(t, d, api.NewTerminal{})
	bearer := "Bearer " + access.Token
	for name, c := range map[string]struct {
		route   string
		headers []string
		status  int
	}{
		"the page":             {"GET /api/terminals", []string{"Authorization", bearer, "Origin", "wails://wails"}, 200},
		"no token":             {"GET /api/terminals", nil, 401},
		"a wrong token":        {"GET /api/terminals", []string{"Authorization", bearer + "x"}, 401},
		"an activity token":    {"GET /api/terminals", []string{"Authorization", "Bearer " + environ["HEED_ACTIVITY_TOKEN"]}, 401},
		"a token in the URL":   {"GET /api/events?token=" + access.Token, nil, 401},
		"a foreign origin":     {"GET /api/terminals", []string{"Authorization", bearer, "Origin", "https://elsewhere.example"}, 403},
		"a sandboxed origin":   {"GET /api/terminals", []string{"Authorization", bearer, "Origin", "null"}, 403},
		"a foreign preflight":  {"OPTIONS /api/terminals", []string{"Origin", "https://elsewhere.example"}, 403},
		"a foreign host":       {"GET /api/terminals", []string{"Authorization", bearer, "Host", "elsewhere.example"}, 403},
		"a second token":       {"POST /api/page-access", []string{"Authorization", bearer}, 403},
		"a hook with no peer":  {"POST /api/hook/claude/Stop", []string{"Authorization", bearer}, 403},
		"a route that is none": {"GET /api/nothing", []string{"Authorization", bearer}, 404},
		"a wrong method":       {"PUT /api/terminals", []string{"Authorization", bearer}, 405},
	} {
		status, answer := request(t, access.URL, c.route, "", c.headers...)
		if status != c.status || status >= 400 && !strings.HasPrefix(answer, `{"error":"`) {
			t.Errorf("%s: got %d %s, want %d", name, status, answer, c.status)
		}
	}
	for token, admitted := range map[string]bool{access.Token: true, "wrong": false} {
		options := &websocket.DialOptions{Subprotocols: []string{api.Subprotocol, api.TokenSubprotocol + token}}
		conn, _, err := websocket.Dial(t.Context(), access.URL+"/api/events", options) //nolint:bodyclose // the library closes it
		if (err == nil) != admitted {
			t.Errorf("a WebSocket with the token %q: %v", token, err)
		} else if admitted {
			_ = conn.CloseNow()
		}
	}
}

func TestAnActivityTokenSpeaksForItsTerminalAlone(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id, environ := environOf(t, d, api.NewTerminal{})
	other, token := d.OpenShell(), environ["HEED_ACTIVITY_TOKEN"]
	report := func(terminalID, token, state string) (int, string) {
		return request(t, environ["HEED_TERMINAL_ACTIVITY_URL"], "POST ", fmt.Sprintf(`{"terminalId":%q,"token":%q,"state":%q}`, terminalID, token, state))
	}
	for _, c := range []struct {
		id, token, state string
		status           int
	}{{other, token, "running", 401}, {id, "", "running", 401}, {"nobody", token, "running", 404}, {"", token, "idle", 400}, {id, token, "sleepy", 400}} {
		if status, answer := report(c.id, c.token, c.state); status != c.status {
			t.Errorf("%+v got %d %s", c, status, answer)
		}
	}
	for _, step := range []struct {
		word      string
		state     api.State
		attention api.Attention
	}{
		{"running", api.StateWorking, api.AttentionNone}, {"needs-input", api.StateBlocked, api.AttentionNeedsInput},
		{"running", api.StateWorking, api.AttentionNone}, {"idle", api.StateIdle, api.AttentionFinished},
	} {
		report(id, token, step.word)
		d.AwaitStatus(id, step.state, step.attention)
	}
	if state := d.Terminal(other).State; state != api.StateUnknown {
		t.Errorf("the other terminal is %s", state)
	}
}

func TestOnlyTheOwnerMayOpenTheSocket(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	socket := d.Paths().Socket
	if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the socket is %v (%v)", info, err)
	}
}

func TestARealOtherUserIsRefused(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("only root can act as another user; TestTheSocketServesOnlyItsOwner makes the same check for any user")
	}
	d := testkit.Start(t)
	socket := d.Paths().Socket
	// Even where someone has opened up the modes, the daemon goes by who is calling.
	for path := socket; path != filepath.Dir(filepath.Dir(d.HeedHome)); path = filepath.Dir(path) {
		testkit.Must(t, os.Chmod(path, 0o777))
	}
	const nobody = 65534
	curl := d.Command()
	curl.Path, curl.Args, curl.Dir = "/usr/bin/curl", []string{"curl", "-s", "--unix-socket", socket, "http://heed/api/terminals"}, "/"
	curl.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if answer, err := curl.Output(); !strings.Contains(string(answer), "belongs to another user") {
		t.Errorf("another user got %s (%v)", answer, err)
	}
}

func TestABadRequestNamesItsCauseAndDisturbsNothing(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	access, id := pageAccess(t, d), d.OpenShell()
	for _, c := range []struct{ route, body, cause string }{
		{"POST /api/terminals", `{"cwd":`, "unexpected end of JSON"},
		{"POST /api/terminals", `{"cols":"wide"}`, "cols"},
		{"POST /api/terminals", `{"cwd":"/no/such/folder"}`, "/no/such/folder"},
		{"POST /api/terminals", `{"cwd":"relative"}`, "absolute"},
		{"POST /api/terminals", `{"command":["no-such-program"]}`, "no-such-program"},
		{"POST /api/terminals", `{"cols":1001}`, "columns"},
		{"POST /api/terminals", `{"rows":-1}`, "rows"},
		{"POST /api/terminals", `{"env":{"A=B":"c"}}`, "A=B"},
		{"POST /api/terminals", `{"split":"right"}`, "beside"},
		{"POST /api/terminals", `{"split":"up","beside":"` + id + `"}`, "right or down"},
		{"PATCH /api/terminals/" + id, `{"name":"a\u001b[2J"}`, "control character"},
		{"GET /api/terminals/" + id + "/text?lines=many", "", "whole number"},
		{"POST /api/terminals/" + id + "/resume", "", "no conversation"},
		{"POST /api/terminals/" + id + "/input", strings.Repeat("x", api.MaxInput+1), "limit"},
		{"GET /api/terminals/nobody/attach", "", "nobody"},
		{"PATCH /api/tabs/nothing", "{}", "nothing"},
		{"POST /api/tabs/reopen", "", "no closed tab"},
		{"PATCH /api/settings", `{"scrollback":200001}`, "scrollback"},
	} {
		status, answer := request(t, access.URL, c.route, c.body, "Authorization", "Bearer "+access.Token, "Expect", "100-continue")
		if status < 400 || status >= 500 || !strings.Contains(answer, c.cause) {
			t.Errorf("%s %.40s got %d %s, want a refusal about %q", c.route, c.body, status, answer, c.cause)
		}
	}
	d.Type(id, "echo still-$((1+1))\r")
	d.AwaitText(id, "still-2")
	if terminals, err := d.Client.Terminals(t.Context()); err != nil || len(terminals) != 1 {
		t.Errorf("the terminals are %v (%v)", terminals, err)
	}
}
