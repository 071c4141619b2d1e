package workspace_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/workspace"
	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func openRegistry(t *testing.T, content string) (*workspace.Registry, string, error) {
	path := filepath.Join(t.TempDir(), "workspaces.json")
	if content != "" {
		testkit.WriteFile(t, path, content)
	}
	registry, err := workspace.Open(path, func([]api.Workspace) {})
	return registry, path, err
}

// project has the workspaces outer, inner and twin, of which the last two share outer's subfolder "api".
func project(t *testing.T) (registry *workspace.Registry, root string) {
	registry, _, _ = openRegistry(t, "")
	root = gittest.Folder(t, "project")
	testkit.Must(t, os.MkdirAll(root+"/api/deep", 0o700))
	for _, record := range []workspace.Record{{ID: "outer", Folder: root}, {ID: "inner", Folder: root + "/api"}, {ID: "twin", Folder: root + "/api/"}} {
		testkit.Must(t, registry.Add(record))
	}
	return registry, root
}

func statuses(workspaces []api.Workspace) string {
	var words []string
	for _, w := range workspaces {
		words = append(words, string(w.Status))
	}
	return strings.Join(words, " ")
}

func working(workspaceID, cwd string) api.Terminal {
	return api.Terminal{ID: "t", WorkspaceID: workspaceID, Cwd: cwd, Activity: api.Activity{State: api.StateWorking}}
}

func TestTheMostUrgentTerminalSetsTheStatus(t *testing.T) {
	registry, root := project(t)
	rising := []struct {
		state     api.State
		attention api.Attention
		want      api.RollUp
	}{
		{api.StateIdle, api.AttentionNone, api.MarkIdle},
		{api.StateWorking, api.AttentionNone, api.RollUpWorking},
		{api.StateIdle, api.AttentionFinished, api.RollUpFinished},
		{api.StateBlocked, api.AttentionNone, api.RollUpBlocked},
		{api.StateIdle, api.AttentionFailed, api.RollUpFailed},
		{api.StateBlocked, api.AttentionNeedsInput, api.RollUpNeedsInput},
	}
	for _, step := range rising {
		registry.Observe(api.Terminal{ID: string(step.want), WorkspaceID: "outer", Cwd: root, Activity: api.Activity{State: step.state, Attention: step.attention}})
		if got := registry.List()[0].Status; got != step.want {
			t.Errorf("adding %+v gave %s", step, got)
		}
	}
	registry.Forget(string(api.RollUpNeedsInput))
	if got := registry.List()[0].Status; got != api.RollUpFailed {
		t.Errorf("after the most urgent closed, the status is %s", got)
	}
}

func TestWhereAStatusRollsUpTo(t *testing.T) {
	registry, root := project(t)
	testkit.Must(t, os.Symlink(root+"/api", root+"-link"))
	for rule, c := range map[string]struct {
		terminal api.Terminal
		want     string
	}{
		"every workspace with its owner's folder":       {working("inner", root+"/api"), "done working working"},
		"its owner, wherever the terminal is":           {working("outer", root+"/api/deep"), "working done done"},
		"with no owner, the deepest above and its twin": {working("", root+"/api/deep"), "done working working"},
		"with no owner, its own folder":                 {working("", root), "working done done"},
		"not a folder whose name only starts alike":     {working("", root+"/api-docs"), "working done done"},
		"through a symbolic link":                       {working("", root+"-link/deep"), "done working working"},
		"nowhere from outside":                          {working("", filepath.Dir(root)), "done done done"},
	} {
		registry.Observe(c.terminal)
		if got := statuses(registry.List()); got != c.want {
			t.Errorf("%s: outer, inner and twin are %s", rule, got)
		}
	}
}

func TestAWorkspaceIsFoundByIdNameOrPrefix(t *testing.T) {
	registry, _ := project(t)
	for reference, want := range map[string]string{"inner": "inner", "api": "inner", "api 2": "twin", "project": "outer", "tw": "twin", "": "", "nope": ""} {
		if found, err := registry.Find(reference); found.ID != want || (err == nil) != (want != "") {
			t.Errorf("%q found %q, %v", reference, found.ID, err)
		}
	}
}

func TestStoredWorkspacesWithOneNameKeepWorking(t *testing.T) {
	registry, _, err := openRegistry(t, `{"version": 1, "data": {"workspaces": [
		{"id": "a1", "name": "api", "folder": "/one"}, {"id": "b2", "name": "api", "folder": "/two"}]}}`)
	testkit.Must(t, err)
	if _, err := registry.Find("api"); err == nil || !strings.Contains(err.Error(), "matches 2 workspaces: use an id, such as a1 for /one or b2 for /two") {
		t.Errorf("a shared name gave %v", err)
	}
	testkit.Must(t, registry.Change("b2", api.WorkspaceChange{Name: new("api"), Setup: new("make")}))
}

func TestARefusedChangeNamesItsCauseAndChangesNothing(t *testing.T) {
	registry, root := project(t)
	testkit.WriteFile(t, root+"/file", "")
	before := registry.List()
	for cause, err := range map[string]error{
		"absolute path":           registry.Add(workspace.Record{Folder: "api"}),
		"does not exist":          registry.Add(workspace.Record{Folder: root + "/nope"}),
		"is a file":               registry.Add(workspace.Record{Folder: root + "/file"}),
		"control":                 registry.Add(workspace.Record{Folder: root, Name: "a\x1b[2J"}),
		"200 characters":          registry.Change("outer", api.WorkspaceChange{Name: new(strings.Repeat("x", 201))}),
		"no control":              registry.Change("outer", api.WorkspaceChange{Name: new("fine"), Setup: new("a\x1bb")}),
		"2000 bytes":              registry.Change("outer", api.WorkspaceChange{Setup: new(strings.Repeat("x", 2001))}),
		`already named "api"`:     registry.Add(workspace.Record{Folder: root, Name: " api "}),
		`already named "project"`: registry.Change("inner", api.WorkspaceChange{Name: new("project")}),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	if after := registry.List(); !reflect.DeepEqual(after, before) {
		t.Errorf("the workspaces became %+v", after)
	}
}

func TestTheFirstStoredFormatOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/workspaces-v1.json")
	testkit.Must(t, err)
	registry, _, err := openRegistry(t, string(sample))
	testkit.Must(t, err)
	const root = "/src/shop.worktrees/fix-login"
	for _, want := range []workspace.Record{
		{ID: "5d41402abc", Name: "shop", Folder: "/src/shop", Setup: "npm ci"},
		{ID: "7d793037a0", Name: "fix/login", Folder: root, ParentID: "5d41402abc", Worktree: &git.Worktree{Root: root, Source: "/src/shop", NewBranch: "fix/login"}},
	} {
		if got, err := registry.Find(want.Name); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestAFileFromANewerVersionIsNeverOverwritten(t *testing.T) {
	const newer = `{"version": 2, "data": {}}`
	registry, path, err := openRegistry(t, newer)
	if err == nil || registry.Add(workspace.Record{ID: "new", Folder: t.TempDir()}) == nil || len(registry.List()) > 0 {
		t.Errorf("opening gave %v, and adding %+v", err, registry.List())
	}
	if data, _ := os.ReadFile(path); string(data) != newer {
		t.Errorf("the file became %s", data)
	}
}
