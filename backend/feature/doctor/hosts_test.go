package doctor

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

// fakeHosts answer as their names say.
type fakeHosts []api.Host

func (f fakeHosts) List() []api.Host { return f }

func (fakeHosts) Link(name string, _ api.Capability) (*http.Client, error) {
	return &http.Client{Transport: fakeLink(name)}, nil
}

type fakeLink string

func (name fakeLink) RoundTrip(request *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	var result any = api.Settings{EnableTerminalAgentHooks: true}
	switch {
	case request.Method != http.MethodGet:
		panic("a check may only read")
	case strings.HasPrefix(string(name), "slow"):
		<-request.Context().Done()
		return nil, request.Context().Err()
	case name == "junk":
		result = "junk"
	case request.URL.Path == "/api/hooks" && name == "flood":
		result = slices.Repeat([]api.HookStatus{{Name: "\x1b" + strings.Repeat("x", 999), Status: api.HookError, Error: strings.Repeat("x\n", 5000)}}, 100)
	case request.URL.Path == "/api/hooks":
		result = []api.HookStatus{{Name: "Codex", Path: "/there/hooks.json"}}
	}
	err := json.NewEncoder(answer).Encode(result)
	return answer.Result(), err
}

func TestEachHostIsCheckedAndSlowOnesShareOneWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hosts := fakeHosts{
			{Name: "slow1", State: api.HostConnected},
			{Name: "slow2", State: api.HostConnecting},
			{Name: "old", State: api.HostConnected, Version: "v1", Lacks: []api.Capability{api.CapabilityPorts}, ClockAheadMs: -90_000},
			{Name: "locked", State: api.HostNeedsLogin, Error: "ssh says:\nPermission denied."},
			{Name: "junk", State: api.HostConnected},
		}
		began := time.Now()
		await := Doctor{Hosts: hosts}.startHostChecks(t.Context(), "v2")
		if time.Since(began) > 0 {
			t.Error("the other checks had to wait")
		}
		var lines []string
		for _, check := range await() {
			lines = append(lines, fmt.Sprintln(check.OK, check.Name, "|", check.Detail))
		}
		wanted := []string{
			"false Host slow1 | It is linked, but its daemon does not answer",
			"false Host slow2 | It is still connecting",
			"true Host old | Connected",
			"false old: Version | v1 is too old for forwarding ports. Run `heed host update old`",
			"true old: Clock | It is 1m30s behind",
			"false old: Codex | Its hooks in /there/hooks.json are missing or outdated. Run `heed --host old hooks enable`",
			"false Host locked | Not connected: ssh says: Permission denied. `heed host connect locked`",
			"false Host junk | It is linked, but its answer to /api/settings cannot be read",
		}
		if !slices.EqualFunc(lines, wanted, strings.HasPrefix) || time.Since(began) > hostPatience+hostPoll {
			t.Errorf("after %v:\n%s", time.Since(began), strings.Join(lines, ""))
		}
	})
}

func TestWhatAHostAddsToTheChecksIsBoundedText(t *testing.T) {
	checks := Doctor{Hosts: fakeHosts{{Name: "flood", State: api.HostConnected}}}.startHostChecks(t.Context(), "")()
	if len(checks) != 3+maxHostChecks {
		t.Fatalf("there are %d checks", len(checks))
	}
	if last := checks[len(checks)-1]; len(last.Name+last.Detail) > 2*maxHostDetail || strings.ContainsAny(last.Name+last.Detail, "\x1b\n") {
		t.Errorf("the last is %q", last.Name+last.Detail)
	}
}
