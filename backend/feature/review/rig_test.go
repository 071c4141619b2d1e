package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

// rig is a fake agent in a repository. The test makes the agent's edits for it.
type rig struct {
	*testkit.Daemon

	t     *testing.T
	root  string
	agent *fakeagent.Agent
	id    string
}

func start(t *testing.T, options ...testkit.Option) *rig {
	t.Helper()
	return startIn(t, testkit.Start(t, options...), gittest.Repository(t))
}

func startIn(t *testing.T, d *testkit.Daemon, root string) *rig {
	t.Helper()
	agent := fakeagent.StartIn(t, d, shellIn(d, root))
	return &rig{Daemon: d, t: t, root: root, agent: agent, id: agent.ID}
}

func shellIn(d *testkit.Daemon, folder string) string {
	id := d.Open(api.NewTerminal{Cwd: folder, Cols: 64, Rows: 20})
	d.AwaitText(id, testkit.Prompt)
	return id
}

func (r *rig) sh(commands string) string {
	r.t.Helper()
	return gittest.Script(r.t, r.root, commands)
}

// awaitFileClock returns once a file would get a later time than any that has been written.
func awaitFileClock(t *testing.T) {
	t.Helper()
	now := time.Now()
	testkit.Eventually(t, "the clock of files has moved on", func() bool { return git.FileTime().After(now) })
}

// begin starts a turn, and returns once it has its first snapshot.
func (r *rig) begin() {
	r.t.Helper()
	r.prompt()
	r.diff(api.SinceTurn)
}

// prompt submits a prompt, and returns once the turn is on show. Its first snapshot may still be under way.
func (r *rig) prompt() {
	r.t.Helper()
	before := r.Terminal(r.id).Turn
	awaitFileClock(r.t)
	r.Type(r.id, "go\r")
	r.Await(r.id, "the turn has begun", func(terminal api.Terminal) bool { return terminal.Turn > before })
}

// end ends the turn, and returns its diff.
func (r *rig) end(verb fakeagent.Verb) api.Diff {
	r.t.Helper()
	r.agent.Do(verb, "")
	r.Await(r.id, "the turn has ended", func(terminal api.Terminal) bool { return terminal.Outcome != api.OutcomeNone })
	return r.diff(api.SinceTurn)
}

func (r *rig) turn(commands string) api.Diff {
	r.t.Helper()
	r.begin()
	r.sh(commands)
	return r.end(fakeagent.Finish)
}

func (r *rig) diff(since api.Since) api.Diff {
	r.t.Helper()
	return diffOf(r.t, r.Daemon, r.id, since)
}

func diffOf(t *testing.T, d *testkit.Daemon, id string, since api.Since) api.Diff {
	t.Helper()
	diff, err := d.Client.Diff(t.Context(), id, since)
	testkit.Must(t, err)
	return diff
}

// starts lists when the terminal's stored turns began.
func (r *rig) starts() (starts []time.Time) {
	paths, _ := filepath.Glob(r.StatePath("review", "repositories", "*", "turns", r.id+"_*.json"))
	for _, path := range paths {
		var nanoseconds int64
		_, err := fmt.Sscanf(filepath.Base(path), r.id+"_%d.json", &nanoseconds)
		testkit.Must(r.t, err)
		starts = append(starts, time.Unix(0, nanoseconds))
	}
	return starts
}

// stores reports whether Heed keeps a file's content.
func (r *rig) stores(content string) bool {
	id := r.sh("echo " + content + " | git hash-object --stdin")
	paths, _ := filepath.Glob(r.StatePath("review", "repositories", "*", "objects", id[:2], id[2:]))
	return len(paths) > 0
}

// wantFiles compares each file's "path +added -removed".
func wantFiles(t *testing.T, diff api.Diff, want ...string) {
	t.Helper()
	var got []string
	for _, file := range diff.List {
		got = append(got, fmt.Sprintf("%s +%d -%d", file.Path, file.Added, file.Removed))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the diff since %s has %q, want %q", diff.From, got, want)
	}
}

func wantNote(t *testing.T, diff api.Diff, words string) {
	t.Helper()
	if notes := strings.Join(diff.Notes, "\n"); !strings.Contains(notes, words) || words == "" && notes != "" {
		t.Errorf("the notes are %q, want one with %q", diff.Notes, words)
	}
}

func wantRefusal(t *testing.T, d *testkit.Daemon, words string, args ...string) {
	t.Helper()
	if stdout, stderr, code := d.Run(append([]string{"diff"}, args...)...); code != 1 || stdout != "" || !strings.Contains(stderr, words) {
		t.Errorf("heed diff %q gave %d, %q and %q, want a refusal with %q", args, code, stdout, stderr, words)
	}
}

// gitThatWaits is a git that does nothing while ~/wait exists, and logs its arguments to ~/git.log.
func gitThatWaits() testkit.Option {
	return testkit.WithFile("bin/git", `#!/bin/sh
while [ -e "$HOME/wait" ]; do sleep 0.01; done
echo "$*" >> "$HOME/git.log"
exec /usr/bin/git "$@"
`)
}

func (r *rig) stallGit() (resume func()) {
	path := filepath.Join(r.Home, "wait")
	testkit.WriteFile(r.t, path, "")
	return func() { testkit.Must(r.t, os.Remove(path)) }
}
