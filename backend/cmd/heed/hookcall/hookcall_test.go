package hookcall_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"heed/backend/api"
	"heed/backend/cmd/heed/hookcall"
	"heed/backend/status/hooks"
	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
)

const (
	// promisedTime is tried for until it is met. Load only ever adds time, so the fastest
	// run shows the hook's own, and a hook that waits too long does so every time.
	promisedTime = 500 * time.Millisecond
	// hungTime is beyond what load can explain, so a single run that long fails.
	hungTime = 20 * time.Second
)

// installedCommand has the real daemon install Claude Code's hooks, and reads an event's command back.
func installedCommand(t *testing.T, d *testkit.Daemon, event string) (command, file string) {
	t.Helper()
	if _, stderr, code := d.Run("hooks", "enable"); code != 0 {
		t.Fatal(stderr)
	}
	content, err := os.ReadFile(d.Home + "/.claude/settings.json")
	testkit.Must(t, err)
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	testkit.Must(t, json.Unmarshal(content, &settings))
	return settings.Hooks[event][0].Hooks[0].Command, string(content)
}

// listen opens a socket that takes connections and, until it is served, answers none.
func listen(t *testing.T) net.Listener {
	folder, err := os.MkdirTemp("", "sock") //nolint:usetesting // A socket's path must be short.
	testkit.Must(t, err)
	listener, err := net.Listen("unix", folder+"/s")
	testkit.Must(t, err)
	t.Cleanup(func() { _, _ = listener.Close(), os.RemoveAll(folder) })
	return listener
}

func serve(t *testing.T, handler http.HandlerFunc) (socket string) {
	listener := listen(t)
	go func() { _ = http.Serve(listener, handler) }()
	return listener.Addr().String()
}

func insideHeed(cli, socket string) []string {
	return []string{"HEED_TERMINAL_ID=a&b", "HEED_HOOK_CLI=" + cli, "HEED_SOCKET=" + socket, "GORACE=atexit_sleep_ms=0"}
}

func shell(command string, environ []string, stdin io.Reader) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Env, cmd.Stdin = append([]string{"PATH=/nowhere"}, environ...), stdin
	return cmd
}

// runQuietly fails the test unless the command exits 0 and prints nothing.
func runQuietly(t *testing.T, cmd *exec.Cmd) time.Duration {
	t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setsid: true}
	start := time.Now()
	testkit.Must(t, cmd.Start())
	defer time.AfterFunc(hungTime, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }).Stop()
	if err := cmd.Wait(); err != nil || output.Len() > 0 {
		t.Fatalf("after %v: got %q, %v", time.Since(start), &output, err)
	}
	return time.Since(start)
}

func TestTheInstalledCommandIsSilentQuickAndSucceedsWhateverHappens(t *testing.T) {
	d := testkit.Start(t, testkit.WithFile("bin/claude", "#!/bin/sh\n"))
	command, _ := installedCommand(t, d, "Stop")
	running, hung := insideHeed(d.CLI, d.Paths().Socket), insideHeed(d.CLI, listen(t).Addr().String())
	endless, writer, err := os.Pipe()
	testkit.Must(t, err)
	defer func() { _, _ = endless.Close(), writer.Close() }()
	text := func(content string) func() io.Reader { return func() io.Reader { return strings.NewReader(content) } }
	huge := text(strings.Repeat("x", 20<<20))

	for name, c := range map[string]struct {
		environ []string
		stdin   func() io.Reader
	}{
		"outside Heed":                  {nil, text("{}")},
		"after Heed is deleted":         {insideHeed("/deleted/heed", "/deleted/socket"), text("{}")},
		"with a stale socket":           {insideHeed(d.CLI, d.Paths().Lock), text("{}")},
		"with the daemon hung":          {hung, text("{}")},
		"with bad JSON":                 {running, text(`{"cut`)},
		"with 20 MB of input":           {running, huge},
		"hung, with 7 MB to send":       {hung, text(strings.Repeat("x", 7<<20))},
		"hung, with input left unended": {hung, func() io.Reader { return endless }},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Eventually(t, "a run ends in time", func() bool {
				return runQuietly(t, shell(command, c.environ, c.stdin())) <= promisedTime
			})
		})
	}
}

func TestTheInstalledTextOutlivesAMoveToAPathWithSpaces(t *testing.T) {
	// As an agent does, the stand-in runs its hook in a shell of its own.
	d := testkit.Start(t, testkit.WithFile("bin/claude", "#!/bin/bash\nwhile read -r; do sh ~/hook <<< '{\"prompt\": \"hello\"}'; done\n"))
	command, before := installedCommand(t, d, "UserPromptSubmit")
	d.Stop()

	program, err := os.ReadFile(d.CLI)
	testkit.Must(t, err)
	d.CLI = filepath.Join(d.Home, "My Apps", "it's here", "heed")
	testkit.WriteFile(t, d.CLI, string(program))
	d.Launch()
	if _, after := installedCommand(t, d, "UserPromptSubmit"); after != before {
		t.Errorf("the file changed from\n%s\nto\n%s", before, after)
	}

	testkit.WriteFile(t, d.Home+"/hook", command)
	id := d.Open(api.NewTerminal{Command: []string{d.Home + "/bin/claude"}})
	d.Await(id, "the hook has reported", func(terminal api.Terminal) bool {
		d.Type(id, "\r")
		return terminal.State == api.StateWorking && terminal.Source == api.SourceHook
	})
}

func TestAHookSendsItsEventAndStaysUntilTheDaemonHasAnswered(t *testing.T) {
	var answered atomic.Value
	environ := insideHeed(testkit.Program(t), serve(t, func(_ http.ResponseWriter, r *http.Request) {
		payload, _ := io.ReadAll(r.Body)
		select {
		case <-r.Context().Done():
		case <-time.After(promisedTime / 4):
			answered.Store(fmt.Sprint(r.URL.Path, " ", r.URL.Query().Get("terminal"), " ", string(payload)))
		}
	}))
	testkit.Eventually(t, "a hook has waited for the answer to its event", func() bool {
		runQuietly(t, shell(hooks.Command("claude", "Stop"), environ, strings.NewReader(`{"a": 1}`)))
		return answered.Swap("") == `/api/hook/claude/Stop a&b {"a": 1}`
	})
}

// TestMain lets the test binary stand in for an agent: it runs a command in a new session, with no terminal.
func TestMain(m *testing.M) {
	command := os.Getenv("DETACHED_COMMAND")
	if command == "" {
		m.Run()
		return
	}
	cmd := shell(command, os.Environ(), strings.NewReader("{}"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_ = cmd.Run()
}

func TestWithNoSocketFileTheNearestAncestorsTerminalHears(t *testing.T) {
	self, err := os.Executable()
	testkit.Must(t, err)
	for command, want := range map[string]string{
		hooks.Command("claude", "UserPromptSubmit"):                                  "\x1b]7770;state=busy\x1b\\",
		hooks.Command("claude", "PermissionRequest"):                                 "\x1b]7770;state=awaiting\x1b\\",
		hooks.Command("claude", "Stop"):                                              "\x1b]7770;state=idle\x1b\\",
		hooks.Command("claude", "SubagentStop"):                                      "",
		hooks.Command("unknown", "Stop"):                                             "",
		`unset HEED_SOCKET HEED_TERMINAL_ID; "$HEED_HOOK_CLI" report awaiting; true`: "\x1b]7770;state=awaiting\x1b\\",
	} {
		agent := exec.Command(self)
		agent.Env = append(insideHeed(testkit.Program(t), "/no/such/socket"), "DETACHED_COMMAND="+command, "GOCOVERDIR="+t.TempDir())
		terminal, err := pty.Start(agent)
		testkit.Must(t, err)
		got, _ := io.ReadAll(terminal)
		testkit.Must(t, errors.Join(agent.Wait(), terminal.Close()))
		if string(got) != want {
			t.Errorf("%s wrote %q, want %q", command, got, want)
		}
	}
}

func TestAReportThatFailsSaysWhy(t *testing.T) {
	environ := insideHeed(testkit.Program(t), serve(t, func(w http.ResponseWriter, r *http.Request) {
		var report api.Report
		_ = json.NewDecoder(r.Body).Decode(&report)
		w.WriteHeader(http.StatusNotFound)
		_ = json.NewEncoder(w).Encode(api.Failure{Error: "no terminal " + report.TerminalID + " to be " + string(report.State)})
	}))
	output, err := shell(`"$HEED_HOOK_CLI" report busy`, environ, nil).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "no terminal a&b to be busy") {
		t.Errorf("got %q, %v", output, err)
	}
	err = hookcall.Report("asleep", func(name string) string { return loginenv.Get(environ, name) })
	if err == nil || !strings.Contains(err.Error(), "use busy, idle or awaiting") {
		t.Errorf("an unknown state gave %v", err)
	}
}
