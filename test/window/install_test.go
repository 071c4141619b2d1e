//go:build window

package window

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// installation is Heed as `make install` leaves it, under a prefix that needs quoting.
type installation struct {
	*session
	stage, prefix string
}

func install(t *testing.T, options ...testkit.Option) installation {
	t.Helper()
	s := newSession(t, options...)
	i := installation{s, filepath.Join(s.Folder, "stage"), filepath.Join(s.Home, "my $apps")}
	i.inCheckout("build/stage.sh", i.stage)
	i.runInstaller(i.stage)
	return i
}

// inCheckout runs a step of the build, with the developer's own Go caches.
func (i installation) inCheckout(argv ...string) {
	i.t.Helper()
	step := exec.Command(argv[0], argv[1:]...)
	step.Dir = absolute("..", "..")
	if output, err := step.CombinedOutput(); err != nil {
		i.t.Fatalf("%q: %v\n%s", argv, err, output)
	}
}

func (i installation) runInstaller(argument string) {
	i.t.Helper()
	i.Output("env", "PREFIX="+i.prefix, absolute("..", "..", "build", "install.sh"), argument)
}

// doubleClick starts the window from its desktop entry, as a desktop does.
func (i installation) doubleClick() {
	i.t.Helper()
	i.Start("gio", "launch", filepath.Join(i.prefix, "share", "applications", "heed.desktop"))
}

func (s *session) daemon() api.DaemonInfo {
	info, _ := s.Client.Daemon(context.Background())
	return info
}

func TestUpdateEndsNothing(t *testing.T) {
	i := install(t, withoutCloseHint())
	w := i.openWindowOf(filepath.Join(i.prefix, "bin", "heed-desktop"))
	w.Type(w.first, `heed report busy; read -r; "$HEED_HOOK_CLI" report awaiting; sleep 1000`+"\r")
	shell, old := w.AwaitStatus(w.first, api.StateWorking, api.AttentionNone), w.daemon()

	const newer = "newer"
	i.inCheckout("make", "build", "VERSION="+newer, "BIN="+filepath.Join(i.stage, "bin"))
	i.runInstaller(i.stage)
	w.askToClose()
	w.awaitEnd()
	w = i.openWindowOf(filepath.Join(i.prefix, "bin", "heed-desktop"))
	w.press("Return")
	after := w.AwaitStatus(w.first, api.StateBlocked, api.AttentionNone)
	if now := w.daemon(); now.PID != old.PID || after.PID != shell.PID {
		t.Fatalf("the daemon %d and shell %d became %d and %d", old.PID, shell.PID, now.PID, after.PID)
	}

	w.changeLook(func() { w.press("ctrl+shift+p") })
	w.enter("restart the daemon")
	w.eventually("the newer daemon runs", func() bool { return w.daemon().Version == newer })
	w.awaitKeyboard(w.first)
	if now := w.Terminal(w.first); now.PID != shell.PID || now.State != api.StateBlocked || now.Program != "sleep" {
		t.Fatalf("the terminal became %+v", now)
	}
	w.press("ctrl+c")
	w.enter("echo $((6 * 7))nd")
	w.awaitText("42nd")
}

func TestInstalledHeedStartsFromItsEntryAndUninstallsCleanly(t *testing.T) {
	const settings = "{\n  \"model\": \"mine\"\n}\n"
	i := install(t, testkit.WithFile(".claude/settings.json", settings), testkit.WithFile("bin/claude", "#!/bin/sh\n"))
	settingsPath := filepath.Join(i.Home, ".claude", "settings.json")
	i.doubleClick()
	i.eventually("the window opens with a shell", func() bool { return i.daemon().Windows > 0 && i.selected() != "" })
	i.Output(filepath.Join(i.prefix, "bin", "heed"), "hooks", "enable")
	if !strings.Contains(readFile(settingsPath), "heed-managed-hook") {
		t.Fatal("no hook was installed")
	}
	skills := filepath.Join(i.Home, ".claude", "skills")
	i.Output(filepath.Join(i.prefix, "bin", "heed"), "skill", "enable")
	if readFile(filepath.Join(skills, "heed", "SKILL.md")) == "" {
		t.Fatal("no skill was installed")
	}
	i.Output("wmctrl", "-x", "-c", "heed.")
	i.eventually("the window closes", func() bool { return i.Peek("wmctrl", "-l") == "" })
	i.Stop()

	i.runInstaller("--uninstall")
	if got := readFile(settingsPath); got != settings {
		t.Errorf("the agent's settings are now:\n%s", got)
	}
	if _, err := os.Stat(skills); err == nil {
		t.Error("the folder that only the skill needed is left")
	}
	if left := i.daemon(); left.PID != 0 {
		t.Error("a daemon is left running")
	}
	testkit.Must(t, filepath.WalkDir(i.prefix, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("%s is left", path)
		}
		return err
	}))
}
