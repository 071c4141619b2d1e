package workspace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// shop is a real daemon with one workspace, named shop, for a real repository.
type shop struct {
	*testkit.Daemon

	t        *testing.T
	id, root string
}

func openShop(t *testing.T, options ...testkit.Option) *shop {
	t.Helper()
	t.Parallel()
	s := &shop{t: t, root: gittest.Repository(t)}
	s.Daemon = testkit.Start(t, options...)
	s.id = s.heed("workspace", "add", s.root)
	return s
}

func (s *shop) heed(args ...string) string {
	s.t.Helper()
	output, complaint, code := s.Run(args...)
	if code != 0 {
		s.t.Fatalf("heed %q ended with %d: %s", args, code, complaint)
	}
	return strings.TrimSpace(output)
}

// refused checks that a command fails, and names each cause.
func (s *shop) refused(args []string, causes ...string) {
	s.t.Helper()
	_, complaint, code := s.Run(args...)
	if code != 1 || slices.ContainsFunc(causes, func(cause string) bool { return !strings.Contains(complaint, cause) }) {
		s.t.Errorf("heed %q ended with %d: %s", args, code, complaint)
	}
}

func (s *shop) list() (workspaces []api.Workspace) {
	s.t.Helper()
	testkit.Must(s.t, json.Unmarshal([]byte(s.heed("workspace", "ls", "--json")), &workspaces))
	return workspaces
}

func (s *shop) shell(flags ...string) string {
	s.t.Helper()
	id := s.heed(append([]string{"new"}, flags...)...)
	s.AwaitText(id, testkit.Prompt)
	return id
}

func awaitStatuses(events *testkit.Recorder, want string) {
	events.Await(api.EventWorkspaces, func(event api.Event) bool { return statuses(event.Workspaces) == want })
}

func TestATerminalBelongsToOneWorkspaceAndRollsUpToItsTwin(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "add", s.root, "--name", "twin")
	events, id := s.Record(), s.shell("--workspace", "shop")
	if terminal := s.Terminal(id); terminal.WorkspaceID != s.id || terminal.Cwd != s.root {
		t.Errorf("the terminal is in %q, at %s", terminal.WorkspaceID, terminal.Cwd)
	}
	s.Type(id, "heed report awaiting; read\r")
	awaitStatuses(events, "needs_input needs_input")
	s.heed("close", id)
	awaitStatuses(events, "done done")
}

func TestATerminalWithNoWorkspaceCountsWhereItsFolderIs(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "add", s.root+"/web")
	events, id := s.Record(), s.shell()
	s.Type(id, "cd "+s.root+"/web\rheed report busy; read\r")
	awaitStatuses(events, "done working")
	if owner := s.Terminal(id).WorkspaceID; owner != "" {
		t.Errorf("the terminal is listed in %q", owner)
	}
}

func TestATitleChangeEmitsNoWorkspaceEvent(t *testing.T) {
	s := openShop(t)
	id, events := s.shell("--workspace", "shop"), s.Record()
	s.Type(id, `printf '\033]2;from the %s\007' program; read; heed report awaiting; read`+"\r")
	events.Await(api.EventTerminal, func(event api.Event) bool { return event.Terminal.Title == "from the program" })
	s.heed("rename", id, "from the user")
	s.Type(id, "\r")
	awaitStatuses(events, "needs_input")
	if all := events.Of(api.EventWorkspaces); len(all) != 1 {
		t.Errorf("there were %d workspace events, and one change of status", len(all))
	}
}

func TestATabBecomesAWorkspaceAtItsGitRootInOneStep(t *testing.T) {
	s := openShop(t)
	other := gittest.Repository(t)
	first, second := s.shell("--cwd", other+"/web"), s.shell("--cwd", other)
	id := s.heed("workspace", "add", "--from", first)
	want := api.Workspace{ID: id, Name: "shop 2", Folder: other, Branch: "main", Status: api.MarkIdle}
	if again := s.heed("workspace", "add", "--from", second); again != id || !slices.Equal(s.list()[1:], []api.Workspace{want}) {
		t.Errorf("the workspaces are %+v", s.list())
	}
	if s.Terminal(first).WorkspaceID != id || s.Terminal(second).WorkspaceID != id {
		t.Error("a tab did not move")
	}
}

func TestTabsMoveOnlyToAWorkspaceThatExists(t *testing.T) {
	s := openShop(t)
	id := s.shell()
	s.heed("workspace", "move", id, "shop")
	s.refused([]string{"workspace", "move", id, "nope"}, `no workspace has the id or name "nope"`)
	s.refused([]string{"new", "--workspace", "nope"}, `no workspace has the id or name "nope"`)
	if owner := s.Terminal(id).WorkspaceID; owner != s.id {
		t.Errorf("the tab is in %q", owner)
	}
	s.heed("workspace", "move", id, "")
	if owner := s.Terminal(id).WorkspaceID; owner != "" {
		t.Errorf("the tab is still in %q", owner)
	}
}

func TestANeighboursFolderCountsOnlyInTheSameWorkspace(t *testing.T) {
	s := openShop(t)
	inside, outside := s.shell("--workspace", "shop", "--cwd", s.root+"/web"), s.shell()
	for beside, want := range map[string]string{inside: s.root + "/web", outside: s.root} {
		if cwd := s.Terminal(s.Open(api.NewTerminal{Workspace: "shop", Beside: beside})).Cwd; cwd != want {
			t.Errorf("it started in %s, want %s", cwd, want)
		}
	}
}

func TestOpenAndReopenedTabsLeaveARemovedWorkspace(t *testing.T) {
	s := openShop(t)
	open, closed := s.shell("--workspace", "shop"), s.shell("--workspace", "shop")
	s.heed("close", closed)
	s.heed("workspace", "rm", "shop")
	if terminal := s.Terminal(open); terminal.WorkspaceID != "" || terminal.Exited || len(s.list()) > 0 {
		t.Errorf("the terminal is %+v", terminal)
	}
	reopened, err := s.Client.ReopenTab(t.Context())
	testkit.Must(t, err)
	s.Await(reopened.ID, "it has no workspace", func(terminal api.Terminal) bool { return terminal.WorkspaceID == "" })
}

func TestWorkspacesAreBackAfterARestart(t *testing.T) {
	s := openShop(t)
	id := s.shell("--workspace", "shop")
	s.heed("workspace", "rename", "shop", "store")
	s.heed("workspace", "setup", "store", "npm ci")
	before := s.list()
	s.Stop()
	s.Launch()
	if after := s.Record().Snapshot.Workspaces; !reflect.DeepEqual(after, before) || s.Terminal(id).WorkspaceID != s.id {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	if setup := s.heed("workspace", "setup", "store"); setup != "npm ci" {
		t.Errorf("the set-up command is %q", setup)
	}

	s.Stop()
	testkit.Must(t, os.Remove(filepath.Join(s.Paths().State, "workspaces.json")))
	s.Launch()
	if owner := s.Terminal(id).WorkspaceID; owner != "" {
		t.Errorf("a restored tab is in %q, which is gone", owner)
	}
}

func TestANewBranchIsPublishedUnasked(t *testing.T) {
	s := openShop(t)
	events := s.Record()
	gittest.Run(t, s.root, "switch", "--create", "next")
	events.Await(api.EventWorkspaces, func(event api.Event) bool { return event.Workspaces[0].Branch == "next" })
	if got, want := s.heed("workspace", "ls"), s.id+"\tshop\tdone\tnext\t"+s.root; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLaunchersAreTheAgentsOnTheLoginPathAndTheSavedCommands(t *testing.T) {
	// Only the scratch profile puts ~/bin on PATH.
	s := openShop(t, testkit.WithFile("bin/codex", "#!/bin/sh\n"), testkit.WithConfig("[commands]\nreview = 'codex review'\n"))
	launchers, err := s.Client.Launchers(t.Context())
	testkit.Must(t, err)
	codex, saved := api.Launcher{Name: "Codex", Command: "codex", Agent: "codex"}, api.Launcher{Name: "review", Command: "codex review"}
	if !slices.Contains(launchers, codex) || launchers[len(launchers)-1] != saved {
		t.Errorf("got %+v", launchers)
	}
	testkit.Must(t, os.Remove(filepath.Join(s.Home, "bin/codex")))
	if launchers, err = s.Client.Launchers(t.Context()); err != nil || slices.Contains(launchers, codex) {
		t.Errorf("after Codex was removed: %+v, %v", launchers, err)
	}
}

func TestTheDashboardHoldsTheBranchTheLastLinesAndTheTimeline(t *testing.T) {
	s := openShop(t)
	id := s.shell("--cwd", s.root+"/web")
	row := func() api.Glance {
		rows, err := s.Client.Glances(t.Context())
		testkit.Must(t, err)
		return rows[0]
	}
	if first := row(); first.TerminalID != id || first.Branch != "main" || !slices.Equal(first.LastLines, []string{testkit.Prompt}) {
		t.Errorf("got %+v", first)
	}
	s.Type(id, `heed report busy; seq 20; printf '\n────\n│ Go %s? │\n╰──╯\n' on; heed report awaiting; read`+"\r")
	s.AwaitText(id, "Go on?")
	var phases []api.Phase
	testkit.Eventually(t, "the timeline ends in waiting", func() bool {
		phases = nil
		for _, span := range row().Timeline {
			phases = append(phases, span.Phase)
		}
		return slices.Contains(phases, api.PhaseWaiting)
	})
	if !slices.Equal(phases, []api.Phase{api.PhaseIdle, api.PhaseWorking, api.PhaseWaiting}) {
		t.Errorf("the timeline is %v", phases)
	}
	if lines := row().LastLines; !slices.Equal(lines, []string{"10", "11", "12", "13", "14", "15", "16", "17", "18", "19", "20", "│ Go on?"}) {
		t.Errorf("the last lines are %q", lines)
	}
}

func TestANewTerminalJoinsItsCallersWorkspaceIfItsFolderIsInIt(t *testing.T) {
	s := openShop(t)
	caller := s.shell("--workspace", "shop")
	s.Type(caller, "heed new --name here --cwd .; heed new --name below --cwd web; heed new --name away --cwd ..; echo made $((6*7))\r")
	s.AwaitText(caller, "made 42")
	s.heed("new", "--name", "stranger", "--cwd", s.root)
	for name, want := range map[string]string{"here": s.id, "below": s.id, "away": "", "stranger": ""} {
		if got := s.Terminal(name).WorkspaceID; got != want {
			t.Errorf("%s is in %q, want %q", name, got, want)
		}
	}
}

func TestTwoWorkspacesNeverShareANameInSilence(t *testing.T) {
	s := openShop(t)
	other := gittest.Repository(t)
	s.refused([]string{"workspace", "add", other, "--name", "shop"}, s.root, "already named")
	if again := s.heed("workspace", "add", s.root, "--name", "shop"); again != s.id {
		t.Errorf("adding it again gave %s", again)
	}
	s.heed("workspace", "add", other, "--name", "blog")
	s.heed(addTopic...)
	if _, warning, code := s.Run("workspace", "worktree", "add", "blog", "topic"); code != 0 || !strings.Contains(warning, `named "topic" too`) {
		t.Errorf("the same branch in another repository ended with %d: %s", code, warning)
	}
	s.refused([]string{"workspace", "worktree", "rm", "topic", "--yes"}, "matches 2", other)
}
