package release

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// standIn is an agent that prints its arguments, and runs each line that it is given.
const standIn = `#!/bin/sh
hook() { printf '{"session_id":"roof-1","source":"startup","prompt":"mend the roof"}' | "$HEED_HOOK_CLI" hook claude "$1"; }
echo "stand-in is up with [$*]"
while read -r line; do eval "$line"; done
`

var agentCommands = []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "qwen"}

// machine is a scratch home with one installed heed, and a stand-in for every agent.
type machine struct {
	*testkit.Daemon
	t *testing.T
}

func newMachine(t *testing.T, installed build, options ...testkit.Option) *machine {
	for _, command := range agentCommands {
		options = append(options, testkit.WithFile(filepath.Join("bin", command), standIn))
	}
	m := &machine{testkit.Prepare(t, options...), t}
	m.CLI = filepath.Join(filepath.Dir(m.Home), "installed", "heed")
	m.install(installed)
	return m
}

// install replaces heed as an update does. A running daemon goes on, but hooks and its own children run the new file.
func (m *machine) install(next build) {
	testkit.WriteFile(m.t, m.CLI+".next", readFile(m.t, next.program))
	testkit.Must(m.t, os.Rename(m.CLI+".next", m.CLI))
}

// heed runs a command that must succeed, and returns its output.
func (m *machine) heed(args ...string) string {
	m.t.Helper()
	return m.heedExits(0, args...)
}

func (m *machine) heedExits(want int, args ...string) string {
	m.t.Helper()
	stdout, stderr, code := m.Run(args...)
	if code != want {
		m.t.Fatalf("heed %q exited with %d, not %d:\n%s%s", args, code, want, stdout, stderr)
	}
	return strings.TrimSpace(stdout)
}

// heedPrints runs a command that must succeed, and print a text among its output.
func (m *machine) heedPrints(want string, args ...string) {
	m.t.Helper()
	if got := m.heed(args...); !strings.Contains(got, want) {
		m.t.Errorf("heed %q does not print %q:\n%s", args, want, got)
	}
}

func heedJSON[T any](m *machine, args ...string) (result T) {
	m.t.Helper()
	testkit.Must(m.t, json.Unmarshal([]byte(m.heed(append(args, "--json")...)), &result))
	return result
}

// shell opens a named shell, and waits for its prompt.
func (m *machine) shell(name string, flags ...string) (id string) {
	m.t.Helper()
	id = m.heed(append([]string{"new", "--name", name}, flags...)...)
	m.AwaitText(id, testkit.Prompt)
	return id
}

// workingAgent opens a shell in which an agent has told, by its hooks, of a conversation and a prompt.
func (m *machine) workingAgent(name string) (id string) {
	m.t.Helper()
	id = m.shell(name)
	m.heed("type", id, "claude\r")
	m.AwaitText(id, "stand-in is up")
	m.heed("type", id, "hook SessionStart; hook UserPromptSubmit\r")
	m.Await(id, "the hooks have arrived", func(got api.Terminal) bool {
		return got.Agent == "claude" && got.ConversationID == "roof-1" && got.State == api.StateWorking
	})
	return id
}

// agentSettings returns all that is in the agents' folders, by path below the home. A folder's content is "/".
func (m *machine) agentSettings() map[string]string {
	files := map[string]string{}
	testkit.Must(m.t, fs.WalkDir(os.DirFS(m.Home), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !strings.HasPrefix(path, "."):
		case entry.IsDir():
			files[path] = "/"
		default:
			files[path] = readFile(m.t, filepath.Join(m.Home, path))
		}
		return err
	}))
	return files
}

// result fails the test on a client's error, as in result(m.Client.Layout(ctx)).of(t).
func result[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

type outcome[T any] struct {
	value T
	err   error
}

func (o outcome[T]) of(t *testing.T) T {
	t.Helper()
	testkit.Must(t, o.err)
	return o.value
}
