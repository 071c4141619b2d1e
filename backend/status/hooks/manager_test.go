package hooks

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/store"
)

func TestOrdinaryFilesAreRestoredToTheByte(t *testing.T) {
	for _, name := range samples(t, "ok-*") {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.write(strictFile, sample(t, name))
			m.write(lenientFile, sample(t, name))
			before := m.tree()
			m.want(m.sync(true), installed, installed, installed)
			checkInstalled(t, sample(t, name), m.read(strictFile), usualEntries("strict"))
			m.want(m.sync(false), notInstalled, notInstalled, notInstalled)
			m.wantTree(before)
		})
	}
}

func TestBrokenFilesAreExplainedUntouchedAndStopNoOtherAgent(t *testing.T) {
	for content, cause := range map[string]string{
		sample(t, "bad-hooks-is-a-list.json"):          `line 2: "hooks" must be an object`,
		sample(t, "bad-merge-conflict.json"):           "line 2: it has an unresolved merge conflict",
		sample(t, "bad-truncated.json"):                "line 14: the file ends too soon",
		sample(t, "comments.json"):                     "line 1: Strict ignores the whole file because of its comments",
		"{\n\"a\": 1,\n}":                              "line 2: JSON allows no comma",
		"{\n'a': 1}":                                   "line 2: it is not valid JSON",
		"[]":                                           "must hold one object",
		"\xff\xfe{\x00}\x00":                           "UTF-16",
		`{"hooks": {"Stop": {}}}`:                      `"Stop" must be a list`,
		`{"hooks": {}, "hooks": {}}`:                   `"hooks" appears again`,
		`{"disableAllHooks": true}`:                    `runs no hooks while "disableAllHooks" is true`,
		`{"a":` + strings.Repeat("[", 1<<20):           "nested more than 200 deep",
		"{}" + strings.Repeat(" ", 16<<20):             "larger than 16 MiB",
		`{"hooks":{"A":[` + hugeList(maxNodes) + "]}}": "more than 200000",
	} {
		m := newMachine(t)
		m.write(strictFile, content)
		statuses := m.sync(true)
		m.wantError(statuses[0], cause)
		m.want(statuses[1:], installed, installed)
		m.want(m.sync(false)[1:], notInstalled, notInstalled)
		if m.read(strictFile) != content {
			t.Errorf("the file with %q was changed", cause)
		}
	}
}

func hugeList(items int) string { return strings.Repeat("0,", items) + "0" }

func TestAFileAtTheLimitsIsAccepted(t *testing.T) {
	m := newMachine(t)
	deep := strings.Repeat("[", maxNesting-1) + strings.Repeat("]", maxNesting-1)
	m.write(strictFile, `{"deep":`+deep+`,"long":[`+hugeList(2*maxNodes)+`]}`)
	m.want(m.sync(true), installed)
}

func TestCommentsSurviveWhereTheAgentTakesThem(t *testing.T) {
	m := newMachine(t)
	original := sample(t, "comments.json")
	m.write(lenientFile, original)
	m.want(m.sync(true)[1:], installed)
	checkInstalled(t, original, m.read(lenientFile), usualEntries("lenient"))
	m.sync(false)
	m.wantFile(lenientFile, original)
}

func TestAFileThatTheAgentWouldIgnoreIsNotCalledInstalled(t *testing.T) {
	m := newMachine(t)
	m.agents[0].Target.Shared.AllowsBOM, m.agents[0].Target.Shared.OnlyKeys = false, []string{"hooks"}
	m.want(m.sync(true), installed)
	ours := m.read(strictFile)
	for content, cause := range map[string]string{"\ufeff" + ours: "BOM", `{"model": 1,` + ours[1:]: `top-level key "model"`, "// x\n" + ours: "comments"} {
		m.write(strictFile, content)
		m.wantError(m.status()[0], cause)
	}
	if m.want(m.sync(false), notInstalled); strings.Contains(m.read(strictFile), Marker) {
		t.Error("the entries were left behind")
	}
}

func TestInstallingTwiceWritesNothing(t *testing.T) {
	m := newMachine(t)
	m.sync(true)
	for _, path := range []string{m.path(strictFile), m.path(pluginFile), m.receipts} {
		// A second name keeps the old file's inode from being used again.
		m.must(os.Link(path, path+".first"))
		m.want(m.sync(true), installed, installed, installed)
		first, _ := os.Stat(path + ".first")
		if second, _ := os.Stat(path); !os.SameFile(first, second) {
			t.Errorf("%s was written again", path)
		}
	}
}

func TestWhatOnlyHeedNeededGoesWithIt(t *testing.T) {
	m := newMachine(t)
	m.must(os.MkdirAll(m.path(".config/plugin/extensions"), 0o700))
	before := m.tree()
	m.want(m.sync(true), installed, installed, installed)
	m.want(m.sync(true, "strict", "plugin"), notInstalled, installed, notInstalled)
	m.sync(false)
	m.wantTree(before)
}

func TestAnAbsentAgentGetsNoFiles(t *testing.T) {
	m := newMachine(t)
	m.must(errors.Join(os.RemoveAll(m.path("bin")), os.Mkdir(m.path(".lenient"), 0o700)))
	m.want(m.sync(true), api.HookAgentAbsent, installed, api.HookAgentAbsent)
	if left, _ := os.ReadDir(m.home); len(left) != 1 {
		t.Errorf("the home holds %v", left)
	}
}

func TestTheEnvironmentMovesTheFolderAndEveryPlaceIsCleared(t *testing.T) {
	m := newMachine(t)
	before := m.tree()
	m.sync(true)
	m.environ = append(m.environ, "STRICT_HOME=~/work profile")
	if status := m.sync(true)[0]; status.Status != installed || status.Path != m.path("work profile/settings.json") {
		t.Errorf("got %+v", status)
	}
	m.environ = append(m.environ, "STRICT_HOME=relative")
	m.wantError(m.sync(true)[0], "STRICT_HOME", "full path")
	m.sync(false)
	m.wantTree(before)
}

func TestChangesThatTheUserMakesMeanwhileAreKept(t *testing.T) {
	m := newMachine(t)
	m.sync(true)
	const theirs = `{"hooks": [{"command": "theirs"}]}`
	edited := strings.Replace(m.read(strictFile), `"Stop": [`, `"Stop": [`+theirs+",", 1)
	m.write(strictFile, strings.Replace(edited, "{", "{\n  \"model\": \"opus\",", 1))
	m.write(".config/plugin/extensions/other.json", "{}")
	m.sync(false)
	m.wantFile(strictFile, "{\n  \"model\": \"opus\",\n  \"hooks\": {\n    \"Stop\": ["+theirs+"\n    ]\n  }\n}\n")
	m.wantFile(".config/plugin/extensions/other.json", "{}")
}

func TestAnUpdateReplacesEntriesWhereTheyStand(t *testing.T) {
	m := newMachine(t)
	var placed []PlacedEntry
	m.agents[0].Target.Trusted = func(i Installation) bool { placed = i.Entries; return false }
	m.agents[0].Target.TrustNote = "Accept them."
	old := `{"command": "old # ` + Marker + `"}`
	m.write(strictFile, `{"hooks": {"Stop": [{"hooks": [{"command": "a"}, `+old+`]}, {"hooks": [{"command": "b"}]}],
		"PreToolUse": [{"matcher": "Old", "hooks": [`+old+`]}, {"hooks": [{"command": "c"}]}], "Dropped": [{"hooks": [`+old+`]}]}}`)
	m.want(m.status(), api.HookOutdated)
	if status := m.sync(true)[0]; status.Status != api.HookNeedsTrust || status.Note != "Accept them." {
		t.Errorf("got %+v", status)
	}
	e := usualEntries("strict")
	if want := []PlacedEntry{{e[0], 0, 1}, {e[1], 0, 0}, {e[2], 2, 0}, {e[3], 0, 0}, {e[4], 0, 0}}; !slices.Equal(placed, want) {
		t.Errorf("entries stand at %v, want %v", placed, want)
	}
	m.sync(false)
	m.wantFile(strictFile, `{"hooks": {"Stop": [{"hooks": [{"command": "a"}]}, {"hooks": [{"command": "b"}]}],
		"PreToolUse": [ {"hooks": [{"command": "c"}]}]}}`)
}

func TestAnUpdateRewritesAndRetiresOwnFiles(t *testing.T) {
	m := newMachine(t)
	before := m.tree()
	m.sync(true)
	m.agents[2].Target.Files = []OwnFile{{Path: "extensions/heed/manifest.json", Content: "new " + Marker}}
	m.want(m.status()[2:], api.HookOutdated)
	m.want(m.sync(true)[2:], installed)
	if _, err := os.Stat(m.path(pluginFile)); err == nil {
		t.Error("the retired file is still there")
	}
	m.sync(false)
	m.wantTree(before)
}

func TestAUsersFileInHeedsPlaceIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	m.write(pluginFile, "mine")
	before := m.tree()
	m.wantError(m.sync(true, "strict", "lenient")[2], "not Heed's file")
	m.wantTree(before)
	m.want(m.sync(false)[2:], notInstalled)
	m.wantTree(before)
}

func TestAReadOnlyFileIsReportedUntilItIsMended(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, "{}")
	manager := NewManager(m.receipts, m.agents)
	for _, enabled := range []bool{true, false} {
		before := m.read(strictFile)
		m.must(os.Chmod(m.path(strictFile), 0o444))
		m.wantError(manager.Sync(m.environ, enabled, nil)[0], "read-only")
		m.wantError(manager.Status(m.environ)[0], "read-only")
		m.wantFile(strictFile, before)
		m.must(os.Chmod(m.path(strictFile), 0o644))
		m.want(manager.Sync(m.environ, enabled, nil), map[bool]api.HookState{true: installed, false: notInstalled}[enabled])
	}
	m.wantFile(strictFile, "{}")
}

func TestAnUnreadableFileIsReported(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, "{}")
	m.must(errors.Join(os.Chmod(m.path(strictFile), 0), os.MkdirAll(m.path(lenientFile), 0o700)))
	statuses := m.sync(true)
	m.wantError(statuses[0], "cannot") // Root can read it, and stops at the write bit.
	m.wantError(statuses[1], "not a regular file")
}

func TestASaveDuringTheInstallIsNotLost(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, "{}")
	const theirs = `{"model": "opus"}`
	// The receipt is saved between the read and the write.
	l := openReceiptBook(m.receipts)
	l.file = saveHook{l.file, func() { m.write(strictFile, theirs) }}
	m.must(agentFolder{m.agents[0], m.path(".strict"), l}.install())
	checkInstalled(t, theirs, m.read(strictFile), usualEntries("strict"))
	m.sync(false)
	m.wantFile(strictFile, theirs)
}

type saveHook struct {
	receiptFile
	before func()
}

func (s saveHook) Save(receipts []*receipt) error {
	s.before()
	return s.receiptFile.Save(receipts)
}

func TestALinkIntoDotfilesAndItsModeSurvive(t *testing.T) {
	m := newMachine(t)
	m.write("dotfiles/strict.json", sample(t, "ok-own-hooks.json"))
	m.must(errors.Join(os.Mkdir(m.path(".strict"), 0o700), os.Symlink("../dotfiles/strict.json", m.path(strictFile)),
		os.Mkdir(m.path(".lenient"), 0o700), os.Symlink("../dotfiles/not-yet.json", m.path(lenientFile))))
	before := m.tree()
	m.want(m.sync(true), installed, installed)
	if now := m.tree(); now[m.path(strictFile)][0] != 'L' || !strings.HasPrefix(now[m.path("dotfiles/strict.json")], "-rw------- ") {
		t.Errorf("got %q", now)
	}
	m.sync(false)
	m.wantTree(before)
}

func TestWithoutAReceiptMarkedEntriesAndTheirEmptyGroupsGo(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, sample(t, "ok-own-hooks.json"))
	m.sync(true)
	m.must(os.WriteFile(m.receipts, []byte("{damaged"), 0o600))
	manager := NewManager(m.receipts, m.agents)
	m.want(manager.Sync(m.environ, false, nil), notInstalled, notInstalled, notInstalled)
	m.wantFile(strictFile, sample(t, "ok-own-hooks.json"))
	m.wantFile(lenientFile, "{}\n")
	if left, _ := os.ReadDir(m.path(".config/plugin")); len(left) > 0 || manager.Err() == nil {
		t.Errorf("left %v, and reported %v", left, manager.Err())
	}
}

func TestNothingIsInstalledThatCannotBeRecorded(t *testing.T) {
	m := newMachine(t)
	m.must(store.NewFile[string](m.receipts, receiptsVersion+1).Save("later"))
	before := m.tree()
	for _, status := range m.sync(true) {
		if status.Status != api.HookError || !strings.Contains(status.Error, "newer version") {
			t.Errorf("got %+v", status)
		}
	}
	m.wantTree(before)
}

func TestTheCommittedReceiptsStillUndoAnInstall(t *testing.T) {
	m := newMachine(t)
	m.write(strictFile, sample(t, "ok-empty-groups.json"))
	before := m.tree()
	m.sync(true)
	committed, err := os.ReadFile("testdata/receipts-v1.json")
	m.must(err)
	m.must(os.WriteFile(m.receipts, []byte(strings.ReplaceAll(string(committed), "/home/user", store.Resolve(m.home))), 0o600))
	m.environ = append(m.environ, "HOME="+store.Resolve(m.home))
	m.sync(false)
	m.wantTree(before)
}
