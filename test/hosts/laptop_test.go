//go:build linux

package hosts

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == bridgeVerb {
		bridge(os.Args[2])
		return
	}
	_ = flag.Set("test.parallel", "6") // these tests mostly wait for a link, so more of them than there are cores may run
	m.Run()
}

// laptop is the machine at which the user sits.
type laptop struct {
	*testkit.Daemon
	t *testing.T
}

// newLaptop starts a daemon that has an ssh, and keeps what notifyCommand is told.
func newLaptop(t *testing.T, options ...testkit.Option) laptop {
	t.Helper()
	options = append([]testkit.Option{withNotifyCommand()}, append(options, sshtest.Client(t))...)
	return laptop{testkit.Start(t, options...), t}
}

// in gives a laptop that several subtests share to one of them.
func (l laptop) in(t *testing.T) laptop { return laptop{l.Daemon, t} }

// withHeed makes a host that has a Heed of its own, which spares the test a copy.
func withHeed(t *testing.T) testkit.Option {
	return func(far *testkit.Daemon) {
		testkit.AtFullSpeed()(far)
		testkit.Must(t, os.MkdirAll(filepath.Join(far.Home, ".local", "bin"), 0o700))
		testkit.Must(t, os.Symlink(far.CLI, filepath.Join(far.Home, ".local", "bin", "heed")))
	}
}

// bareHost starts a host that has no heed, and that the laptop's ssh knows by name.
func (l laptop) bareHost(name string, options ...sshtest.Option) *sshtest.Host {
	l.t.Helper()
	host := sshtest.Start(l.t, append(options, sshtest.Far(testkit.WithFile("bin/claude", agentScript)))...)
	host.Introduce(l.Daemon, name)
	return host
}

// readyHost is bareHost with a Heed of its own.
func (l laptop) readyHost(name string, options ...sshtest.Option) *sshtest.Host {
	l.t.Helper()
	return l.bareHost(name, append(options, sshtest.Far(withHeed(l.t)))...)
}

// addedHost is a readyHost that has been added.
func (l laptop) addedHost(name string, options ...sshtest.Option) *sshtest.Host {
	l.t.Helper()
	host := l.readyHost(name, options...)
	l.heed("host", "add", name)
	return host
}

// heed runs a command that must succeed, with no terminal to ask on.
func (l laptop) heed(args ...string) string {
	l.t.Helper()
	stdout, stderr, code := l.Run(args...)
	if code != 0 {
		l.t.Fatalf("heed %q exited with %d:\n%s%s", args, code, stdout, stderr)
	}
	return strings.TrimSpace(stdout)
}

// heedFails runs a command that must fail, and returns its complaint.
func (l laptop) heedFails(args ...string) string {
	l.t.Helper()
	stdout, stderr, code := l.Run(args...)
	if code == 0 {
		l.t.Fatalf("heed %q did not fail:\n%s%s", args, stdout, stderr)
	}
	return stderr
}

// listed returns a host's row in `heed host ls`, which is empty if it has none.
func (l laptop) listed(name string) api.Host {
	l.t.Helper()
	var hosts []api.Host
	testkit.Must(l.t, json.Unmarshal([]byte(l.heed("host", "ls", "--json")), &hosts))
	return named(hosts, name)
}

func named(hosts []api.Host, name string) api.Host {
	if index := slices.IndexFunc(hosts, func(host api.Host) bool { return host.Name == name }); index >= 0 {
		return hosts[index]
	}
	return api.Host{}
}

func (l laptop) wantState(name string, state api.HostState) api.Host {
	l.t.Helper()
	host := l.listed(name)
	if host.State != state {
		l.t.Fatalf("%s is not %q, but %+v", name, state, host)
	}
	return host
}

func (l laptop) wantNoHost(name string) {
	l.t.Helper()
	l.wantState(name, "")
}

// awaitState waits until a host has a state, and an error that mentions some words.
func (l laptop) awaitState(name string, state api.HostState, words ...string) (host api.Host) {
	l.t.Helper()
	awaitValue(l.t, fmt.Sprintf("%s is %s, and says %q", name, state, words), &host, func() bool {
		hosts, _ := l.Client.Hosts(l.t.Context())
		host = named(hosts, name)
		return host.State == state && len(missing(host.Error, words)) == 0
	})
	return host
}

// awaitValue is Eventually that shows a value if it fails.
func awaitValue[T any](t *testing.T, what string, value *T, condition func() bool) {
	t.Helper()
	isMet := false
	defer func() {
		if !isMet {
			t.Logf("in the end it was %+v", *value)
		}
	}()
	testkit.Eventually(t, what, condition)
	isMet = true
}

// on gives a host's daemon as the laptop reaches it.
func (l laptop) on(name string) *testkit.Daemon {
	reached := *l.Daemon
	reached.Client = l.Client.OnHost(name)
	return &reached
}

// awaitDot waits until the laptop knows a remote terminal to have a state and an attention.
func (l laptop) awaitDot(name, id string, state api.State, attention api.Attention) (terminal api.Terminal) {
	l.t.Helper()
	awaitValue(l.t, fmt.Sprintf("%s on %s is %s with attention %s", id, name, state, attention), &terminal, func() bool {
		terminals, _ := l.Client.HostTerminals(l.t.Context(), name)
		if index := slices.IndexFunc(terminals, func(each api.Terminal) bool { return each.ID == id }); index >= 0 {
			terminal = terminals[index]
		}
		return terminal.State == state && terminal.Attention == attention
	})
	return terminal
}

// wantWorkingShell has a new shell on a host do a sum.
func (l laptop) wantWorkingShell(name string) {
	l.t.Helper()
	id := l.heed("--host", name, "new")
	l.on(name).AwaitText(id, testkit.Prompt)
	l.heed("--host", name, "type", id, "echo sum=$((6*7))\r")
	l.on(name).AwaitText(id, "sum=42")
}

// agentScript reports each state that it is given as a line.
const agentScript = `#!/bin/sh
state=idle
while printf '\033]7501;state=%s:app=claude-code\007' "$state"; do read -r state || exit; done
`

// workingAgent starts an agent in the middle of a turn.
func workingAgent(d *testkit.Daemon) api.Terminal {
	id := d.OpenShell()
	d.Type(id, "claude\r")
	d.Await(id, "the agent has started", func(got api.Terminal) bool { return got.Agent == "claude" && got.State == api.StateIdle })
	d.Type(id, "working\r")
	return d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
}

// wantSameAgent checks that an agent has run on, and that the laptop sees it work and then finish.
func (l laptop) wantSameAgent(name string, agent api.Terminal) {
	l.t.Helper()
	if now := l.awaitDot(name, agent.ID, api.StateWorking, api.AttentionNone); now.PID != agent.PID || now.Host != name {
		l.t.Fatalf("the terminal was %+v, and is %+v", agent, now)
	}
	l.on(name).Type(agent.ID, "done\r")
	l.awaitDot(name, agent.ID, api.StateIdle, api.AttentionFinished)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	if lacking := missing(text, words); len(lacking) > 0 {
		t.Errorf("%q is missing from:\n%s", lacking, text)
	}
}

func missing(text string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) })
}

// filesOf lists all that is in a scratch machine's HOME and HEED_HOME, with folders, below root.
func filesOf(t *testing.T, root string) (paths []string) {
	t.Helper()
	testkit.Must(t, filepath.WalkDir(root, func(path string, _ os.DirEntry, _ error) error {
		paths = append(paths, path)
		return nil
	}))
	return paths
}

// expectNoNewFiles returns a check that a host has only the files that it has now.
func expectNoNewFiles(t *testing.T, host *sshtest.Host) (check func()) {
	t.Helper()
	testkit.Must(t, os.MkdirAll(host.Path(host.Far.HeedHome), 0o700)) // it stands for ~/.local/share, which is not Heed's to remove
	root := host.Path(filepath.Dir(host.Far.Home))
	before := filesOf(t, root)
	return func() {
		t.Helper()
		var added []string
		awaitValue(t, "nothing is left on the host", &added, func() bool {
			added = slices.DeleteFunc(filesOf(t, root), func(path string) bool { return slices.Contains(before, path) })
			return len(added) == 0
		})
	}
}
