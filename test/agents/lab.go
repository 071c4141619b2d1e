package agents

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/scripted"
)

// Lab is a daemon whose scratch home is set up for one agent, and the model that the agent talks to.
type Lab struct {
	*testkit.Daemon
	Agent Agent
	Model *scripted.Model
	// Project is the folder, already trusted, in which the agent runs.
	Project string
	// Line is the shell command that starts the agent.
	Line string
	// Events records the first daemon's events; after another Launch, call Record.
	Events *testkit.Recorder

	t      testing.TB
	hooks  bool
	launch Launch
	// secondAccount is a further folder of the agent's settings, or empty.
	secondAccount string
	// unreviewed is set while the agent has hooks that the user has not yet accepted.
	unreviewed bool
}

// Option prepares a Lab after the agent's recipe, before the daemon starts.
type Option func(*Lab)

// WithHooks turns Heed's hooks on.
func WithHooks() Option { return func(lab *Lab) { lab.hooks, lab.unreviewed = true, true } }

// WithDaemon applies options of the daemon, such as settings and variables.
func WithDaemon(options ...testkit.Option) Option {
	return func(lab *Lab) {
		for _, option := range options {
			option(lab.Daemon)
		}
	}
}

// stopHookScript sends the agent back to work once for each file that BlockNextStop leaves.
const stopHookScript = `#!/bin/sh
cat >/dev/null
[ -f "$0.next" ] || exit 0
cat "$0.next"
rm "$0.next"
`

const stopHookPath = "stop-hook"

// WithStopHook gives the user a hook of their own for BlockNextStop, where the agent has such hooks.
func WithStopHook() Option {
	return func(lab *Lab) {
		if lab.Agent.HasStopHook() {
			lab.write(stopHookPath, stopHookScript)
			lab.Agent.stopHook(lab, filepath.Join(lab.Home, stopHookPath))
			lab.unreviewed = true
		}
	}
}

// BlockNextStop makes the user's hook refuse the next end of a turn, and give the agent reason as its next task.
func (l *Lab) BlockNextStop(reason string) {
	l.mergeJSON(stopHookPath+".next", object{"decision": "block", "reason": reason})
}

// Start runs a lab until the test ends. It skips the test when AGENT leaves the agent out.
func Start(t testing.TB, agent Agent, options ...Option) *Lab {
	t.Helper()
	return StartWith(t, agent, func(furnish testkit.Option) func() { return testkit.Prepare(t, furnish).Launch }, options...)
}

// StartWith is Start in a home that prepare makes with furnish, such as a host's. Launch returns once its daemon runs.
func StartWith(t testing.TB, agent Agent, prepare func(furnish testkit.Option) (launch func()), options ...Option) *Lab {
	t.Helper()
	if !agent.Selected() {
		t.Skipf("AGENT leaves out %s", agent.ID)
	}
	if os.Getenv(stageVariable) != stageInside || agent.Release().Folder == "" {
		t.Fatalf("TestMain must call agents.Main with %s", agent.ID)
	}
	lab := &Lab{Agent: agent, Line: agent.ID, Model: scripted.Start(), t: t}
	t.Cleanup(lab.Model.Close)
	launch := prepare(lab.furnish)
	for _, option := range options {
		option(lab)
	}
	launch()
	lab.Events = lab.Record()
	if lab.hooks {
		lab.installHooks()
	}
	return lab
}

func (l *Lab) furnish(daemon *testkit.Daemon) {
	l.Daemon, l.Project = daemon, filepath.Join(daemon.Home, "project")
	// Registered here, this runs after the daemon has stopped and before the home is removed.
	l.t.Cleanup(func() {
		testkit.Eventually(l.t, "the agent's processes are gone", func() bool { return !killUsersOf(l.Home) })
	})
	// Codex also refuses to keep its helpers in a home that lies under TMPDIR.
	temporary := filepath.Join(l.Home, "tmp")
	testkit.Must(l.t, errors.Join(os.MkdirAll(l.Project, 0o700), os.MkdirAll(temporary, 0o700)))
	path := node().Release().bin() + ":/usr/bin:/bin"
	for _, agent := range l.Agent.withCompanion() {
		path = agent.Release().bin() + ":" + path
		agent.recipe(l)
	}
	// Compiling is much of the start-up of an agent that runs on Node.
	compiled := filepath.Join(node().Release().Folder, "compile-cache")
	l.setEnv("PATH="+path, "TMPDIR="+temporary, "NODE_COMPILE_CACHE="+compiled)
}

func (l *Lab) installHooks() {
	l.t.Helper()
	_, err := l.Client.ChangeSettings(context.Background(), object{"enableTerminalAgentHooks": true})
	testkit.Must(l.t, err)
	if l.secondAccount != "" {
		if _, stderr, code := l.Run("hooks", "add", l.Agent.Provider(), l.secondAccount); code != 0 {
			l.t.Fatalf("heed hooks add: %s", stderr)
		}
	}
	statuses, err := l.Client.SyncHooks(context.Background())
	testkit.Must(l.t, err)
	if state := l.HookState(); state != api.HookInstalled && state != api.HookNeedsTrust {
		l.t.Fatalf("the hooks of %s are not installed: %+v", l.Agent.ID, statuses)
	}
}

// HookState tells how Heed says that the agent's hooks stand; it is empty if Heed does not say.
func (l *Lab) HookState() api.HookState {
	statuses, _ := l.Client.Hooks(context.Background())
	for _, status := range statuses {
		if status.Agent != l.Agent.Provider() {
			continue
		}
		for _, further := range status.FurtherFolders() {
			if further.Folder == l.secondAccount {
				return further.Hooks.Status
			}
		}
		return status.Status
	}
	return ""
}

func (l *Lab) setEnv(pairs ...string) { testkit.WithEnv(pairs...)(l.Daemon) }

func (l *Lab) write(path, content string) { testkit.WithFile(path, content)(l.Daemon) }

// mergeJSON sets top-level keys in a file under the home folder.
func (l *Lab) mergeJSON(path string, keys object) {
	var old object
	if data, err := os.ReadFile(filepath.Join(l.Home, path)); !errors.Is(err, fs.ErrNotExist) {
		testkit.Must(l.t, errors.Join(err, json.Unmarshal(data, &old)))
	}
	data, err := json.MarshalIndent(merged(old, keys), "", "  ")
	testkit.Must(l.t, err)
	l.write(path, string(data)+"\n")
}
