package hooks

import (
	"os"
	"strings"
	"testing"

	"heed/backend/api"
)

const workFile = "work account/settings.json"

func (m *machine) manager(further Further) *Manager {
	manager := NewManager(m.receipts, m.agents)
	manager.SetFurther(further)
	return manager
}

func listing(items ...string) Further { return Further{Listed: items} }

// wantFurther checks the first agent's further folders.
func (m *machine) wantFurther(statuses []api.HookStatus, states ...api.HookState) []api.HookFolder {
	m.t.Helper()
	folders := statuses[0].FurtherFolders()
	if len(statuses) != len(m.agents) || len(folders) != len(states) {
		m.t.Fatalf("got %d statuses, with the further folders %+v, want %v", len(statuses), folders, states)
	}
	for i, state := range states {
		if folders[i].Hooks.Status != state {
			m.t.Errorf("got %+v, want %s", folders[i], state)
		}
	}
	return folders
}

func TestListedFolderGetsHooksUntilItLeavesTheList(t *testing.T) {
	m := newMachine(t)
	m.write(workFile, sample(t, "ok-own-hooks.json"))
	m.sync(true)
	before := m.tree()
	m.wantFurther(m.manager(listing("strict:~/work account/", "strict:"+m.path("work account"), "strict:~/.strict")).Sync(m.environ, true, nil), installed)
	m.wantFurther(m.sync(true))
	m.wantTree(before)
}

func TestTurningHooksOffClearsFurtherFoldersWithOrWithoutReceipts(t *testing.T) {
	for _, lose := range []bool{false, true} {
		m := newMachine(t)
		m.write(workFile, sample(t, "ok-own-hooks.json"))
		further := listing("strict:~/work account")
		m.manager(further).Sync(m.environ, true, nil)
		if lose {
			m.must(os.Remove(m.receipts))
		} else {
			further = Further{}
		}
		m.manager(further).Sync(m.environ, true, []string{"strict"})
		m.wantFile(workFile, sample(t, "ok-own-hooks.json"))
	}
}

func TestSeenFolderIsReportedAndNeverWritten(t *testing.T) {
	m := newMachine(t)
	m.agents[0].Target.Skills = "skills"
	m.write(workFile, "{}")
	NewManager(m.receipts, m.agents).SyncSkill(m.environ, true)
	m.sync(true)
	before := m.tree()
	manager := m.manager(Further{Seen: []string{"strict:" + m.path("work account"), "strict:" + m.path("gone")}})
	manager.SyncSkill(m.environ, true)
	if folder := m.wantFurther(manager.Sync(m.environ, true, nil), notInstalled)[0]; folder.Item != "" {
		t.Errorf("got %+v", folder)
	}
	m.wantTree(before)
}

func TestFaultInAFurtherFolderIsNamedThereAndStopsNothingElse(t *testing.T) {
	m := newMachine(t)
	m.write(workFile, `{"hooks": [`)
	before := m.tree()
	manager := m.manager(listing("strict:~/work account", "strict:~/misspelt"))
	statuses := manager.Sync(m.environ, true, nil)
	m.want(statuses, installed)
	folders := m.wantFurther(statuses, api.HookError, api.HookError)
	if !strings.HasPrefix(folders[0].Hooks.Error, m.path(workFile)+", line 1") || folders[1].Hooks.Error != "there is no folder "+m.path("misspelt") {
		t.Errorf("got %+v", folders)
	}
	m.wantFurther(manager.Sync(m.environ, false, nil), notInstalled, notInstalled)
	m.wantTree(before)
}

func TestUnlistedFolderThatCannotBeClearedStaysInTheStatus(t *testing.T) {
	m := newMachine(t)
	m.write(workFile, "{}")
	m.manager(listing("strict:~/work account")).Sync(m.environ, true, nil)
	m.must(os.Chmod(m.path(workFile), 0o400))
	m.wantFurther(m.sync(true), api.HookError)
	m.must(os.Chmod(m.path(workFile), 0o600))
	m.wantFurther(m.sync(true))
	m.wantFile(workFile, "{}")
}

func TestFileThatTwoAccountsShareKeepsItsHooksWhileOneWantsThem(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, "{ }")
	m.must(os.Mkdir(m.path("work account"), 0o700))
	m.must(os.Symlink(m.path(strictFile), m.path(workFile)))
	before := m.tree()
	m.wantFurther(m.manager(listing("strict:~/work account")).Sync(m.environ, true, nil), installed)
	m.want(m.sync(true), installed)
	m.sync(false)
	m.wantTree(before)
}

func TestFolderThatAnAgentUsesFollowsItsOwnEnvironment(t *testing.T) {
	target := Target{Folders: []Folder{{Variable: "EXTRA", Adds: true}, {Variable: "OWN", Below: "in"}, {Variable: "HOME", Below: ".a"}}}
	for environ, want := range map[string]string{
		"":                 "",
		"HOME=/h":          "/h/.a",
		"HOME=/h EXTRA=/e": "/h/.a",
		"HOME=/h OWN=/o/":  "/o/in",
		"HOME=/h OWN=~/o":  "/h/o/in",
		"HOME=/h OWN=../o": "/work/o/in",
	} {
		if got := target.FolderUsedBy(strings.Fields(environ), "/work/project"); got != want {
			t.Errorf("%q gave %q, want %q", environ, got, want)
		}
	}
}
