//go:build window

package window

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"syscall"

	"heed/backend/api"
	"heed/backend/testkit"
)

// agent is a terminal whose output the test writes, with no key pressed in it.
type agent struct {
	*session
	id     string
	output *os.File
}

func (s *session) openAgent(request api.NewTerminal) agent {
	s.t.Helper()
	return s.openAgentCalled("agent", request)
}

func (s *session) openAgentCalled(program string, request api.NewTerminal) agent {
	s.t.Helper()
	pipe := filepath.Join(s.t.TempDir(), "output")
	testkit.Must(s.t, syscall.Mkfifo(pipe, 0o600))
	output, err := os.OpenFile(pipe, os.O_RDWR, 0)
	testkit.Must(s.t, err)
	s.t.Cleanup(func() { output.Close() })
	request.Command = []string{"bash", "-c", `exec -a "$0" cat "$1"`, program, pipe}
	return agent{s, s.Open(request), output}
}

func (a agent) print(text string) {
	a.t.Helper()
	_, err := a.output.WriteString(text)
	testkit.Must(a.t, err)
}

// report speaks the program status protocol, as real agents do.
func (a agent) report(state, message string) {
	a.t.Helper()
	a.print("\x1b]7501;state=" + state + ":msg=" + base64.StdEncoding.EncodeToString([]byte(message)) + "\x1b\\")
}

func (a agent) finishTurn(message string) {
	a.t.Helper()
	turn := a.Terminal(a.id).Turn
	a.report("working", "")
	a.Await(a.id, "the turn begins", func(t api.Terminal) bool { return t.Turn > turn })
	a.report("done", message)
	a.Await(a.id, "the turn ends", func(t api.Terminal) bool { return t.State == api.StateIdle })
}

func (a agent) expectAttention(want api.Attention) {
	a.t.Helper()
	if got := a.Terminal(a.id).Attention; got != want {
		a.t.Errorf("the attention is %s, want %s", got, want)
	}
}

func (a agent) awaitSeen() {
	a.t.Helper()
	a.AwaitStatus(a.id, api.StateIdle, api.AttentionNone)
}
