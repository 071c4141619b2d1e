package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

// oddName has all that a shell, a URL, an option parser or JSON could take amiss.
const oddName = "-it's \"50%41\" ~ $x;\\n\nnext\a caf\xe9"

// link makes a folder, with another in it, and a link to it, all in the home folder. It returns the link's path.
func link(t *testing.T, d *testkit.Daemon, name, target string) string {
	t.Helper()
	testkit.Must(t, os.MkdirAll(filepath.Join(d.Home, target, "src"), 0o700))
	testkit.Must(t, os.Symlink(target, filepath.Join(d.Home, name)))
	return filepath.Join(d.Home, name)
}

func awaitShown(d *testkit.Daemon, id, folder string) {
	d.Await(id, "it shows "+folder, func(terminal api.Terminal) bool { return terminal.Cwd == strings.ToValidUTF8(folder, "\uFFFD") })
}

// expectIn checks the folder that a terminal shows, and the $PWD of its shell.
func expectIn(t *testing.T, d *testkit.Daemon, id, folder string) {
	t.Helper()
	noted := d.Home + "/pwd"
	_ = os.Remove(noted)
	d.Await(id, "it is at its prompt", func(api.Terminal) bool { return strings.HasSuffix(strings.TrimSpace(d.Screen(id)), testkit.Prompt) })
	d.Type(id, `printf '%s.' "$PWD" > ~/pwd`+"\r")
	var pwd []byte
	testkit.Eventually(t, "the shell has answered", func() bool { pwd, _ = os.ReadFile(noted); return len(pwd) > 0 })
	if string(pwd) != folder+"." {
		t.Errorf("$PWD is %q, want %q", pwd, folder)
	}
	awaitShown(d, id, folder)
}

func TestAFolderKeepsTheNameThatTheUserCameBy(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		name := oddName
		if kit.name == "dash" { // it cannot tell of a name with control characters
			name = strings.NewReplacer("\n", "", "\a", "").Replace(name)
		}
		d := kit.start(t, "")
		folder := link(t, d, name, "disk/"+name) + "/src"
		id := d.OpenShell()
		d.Type(id, "cd ./-it*/src\r")
		awaitShown(d, id, folder)
		d.Crash()
		split := d.Open(api.NewTerminal{Beside: id, Split: api.DirectionRight})
		expectIn(t, d, split, folder)
		expectIn(t, d, d.Open(api.NewTerminal{Cwd: d.Terminal(id).Cwd}), folder)
		d.Stop()
		d.Launch()
		expectIn(t, d, id, folder)

		d.Type(id, "cd ~/disk/*/src\r")
		awaitShown(d, id, d.Home+"/disk/"+name+"/src")
	})
}

func TestAnAgentResumesInItsFolderByTheSameName(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", autoResume())
	folder := link(t, a.Daemon, "caf\xe9", "project")
	a.enter("cd caf* && claude")
	awaitShown(a.Daemon, a.id, folder)
	a.restart()
	a.expectSameStart(2, "--resume talk-1")
}

func TestATypedLineReachesAFolderWhateverItsName(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "")
		testkit.Must(t, os.Mkdir(d.Home+"/"+oddName, 0o700))
		awaitShown(d, d.Open(api.NewTerminal{Run: shellword.Join("cd", d.Home+"/"+oddName)}), d.Home+"/"+oddName)
	})
}

func TestAWorkspaceKeepsTheNameOfItsFolderAndMatchesByTheRealOne(t *testing.T) {
	t.Parallel()
	d := shellKits[0].start(t, "")
	folder := link(t, d, "shop", "disk/"+oddName)
	workspace, err := d.Client.NewWorkspace(t.Context(), api.NewWorkspace{Folder: folder})
	if err != nil || workspace.Folder != folder || workspace.Name != "shop" {
		t.Fatalf("got %+v, %v", workspace, err)
	}
	d.Restart()
	expectIn(t, d, d.Open(api.NewTerminal{Workspace: "shop"}), folder)
	byRealPath := d.Open(api.NewTerminal{Cwd: d.Home + "/disk/" + oddName})
	if found, err := d.Client.NewWorkspace(t.Context(), api.NewWorkspace{FromTerminal: byRealPath}); err != nil || found.ID != workspace.ID {
		t.Errorf("got %+v, %v", found, err)
	}
}
