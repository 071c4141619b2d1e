package daemon_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/testkit"
)

// restartWith changes config.toml while no daemon runs. Without the copy, it is the first start after an update.
func restartWith(t *testing.T, d *testkit.Daemon, config string, hasCopy bool) {
	t.Helper()
	d.Stop()
	testkit.WriteFile(t, d.Paths().Config, config)
	if !hasCopy {
		testkit.Must(t, os.Remove(d.StatePath("last-good-settings.json")))
	}
	d.Launch()
}

func withAndWithoutCopy(t *testing.T, test func(t *testing.T, hasCopy bool)) {
	t.Helper()
	t.Parallel()
	for name, hasCopy := range map[string]bool{"with last good settings": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, hasCopy)
		})
	}
}

func awaitNoProblems(t *testing.T, d *testkit.Daemon) {
	t.Helper()
	testkit.Eventually(t, "no problem is left", func() bool {
		problems, err := d.Client.Problems(t.Context())
		return err == nil && len(problems) == 0
	})
}

func hasHooks(path string) bool {
	data, _ := os.ReadFile(path)
	return strings.Contains(string(data), hooks.Marker)
}

func TestATypoInScrollbackCutsNoSavedHistory(t *testing.T) {
	withAndWithoutCopy(t, func(t *testing.T, hasCopy bool) {
		d := testkit.Start(t, testkit.WithConfig("scrollback = 60000"))
		id := d.Open(api.NewTerminal{Run: "seq -f line-%g 40000"})
		d.AwaitText(id, "line-40000")
		restartWith(t, d, "scrollback = 60,000", hasCopy)
		d.AwaitProblem("as 60000")
		restartWith(t, d, "scrollback = 60,000", true)
		restartWith(t, d, "scrollback = 60000", true)
		if lines, err := d.Client.Text(t.Context(), id, 60000); !slices.Contains(lines, "line-1") {
			t.Errorf("%d lines are left (%v)", len(lines), err)
		}
	})
}

func TestAMistakeNeverTurnsSavingScrollbackOn(t *testing.T) {
	withAndWithoutCopy(t, func(t *testing.T, hasCopy bool) {
		d := testkit.Start(t, testkit.WithConfig("saveScrollback = false"))
		for _, config := range []string{
			"hooksExcept = [\"codex\"\nsaveScrollback = false", "saveScrolback = false", "saveScrollback = 'no'", "[commands]\nsaveScrollback = false",
		} {
			restartWith(t, d, config, hasCopy)
			id := d.OpenShell()
			d.Stop()
			if _, err := os.Stat(d.StatePath("scrollback", id)); err == nil {
				t.Errorf("%q saved scrollback", config)
			}
		}
	})
}

func TestSavedScrollbackIsNotDeletedWhileUncertain(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Run: "echo earlier-$((6*7))"})
	d.AwaitText(id, "earlier-42")
	restartWith(t, d, "saveScrollback = tru", false)
	restartWith(t, d, "saveScrollback = tru", true)
	d.AwaitText(id, "earlier-42")
	testkit.WriteFile(t, d.Paths().Config, "saveScrollback = false")
	testkit.AwaitFile(t, d.StatePath("scrollback", id), false)
}

func TestHooksAreNeitherInstalledNorRemovedWhileUncertain(t *testing.T) {
	t.Parallel()
	const on = "enableTerminalAgentHooks = true\n"
	d := testkit.Start(t, testkit.WithConfig(on+`hooksExcept = ["qwen"]`), testkit.WithFile(".claude/settings.json", "{}"), testkit.WithFile(".qwen/settings.json", "{}"))
	claude, qwen := d.Home+"/.claude/settings.json", d.Home+"/.qwen/settings.json"
	testkit.Eventually(t, "Claude Code has hooks", func() bool { return hasHooks(claude) })
	for _, config := range []string{on + `hooksExcept = ["qwen"`, on + `hooksExcept = ["qwn"]`, "enableTerminalAgentHook = true"} {
		restartWith(t, d, config, false)
		if _, err := d.Client.SyncHooks(t.Context()); err == nil || !strings.Contains(err.Error(), "leaves hooks as they are") {
			t.Errorf("with %q, a sync gave %v", config, err)
		}
		if !hasHooks(claude) || hasHooks(qwen) {
			t.Errorf("%q changed the hooks", config)
		}
	}
	testkit.WriteFile(t, d.Paths().Config, on)
	testkit.Eventually(t, "the mended file applies", func() bool { return hasHooks(qwen) })
}

func TestDoctorTellsOfHooksThatCouldNotBeRemoved(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile(".claude/settings.json", "{}"))
	path := d.Home + "/.claude/settings.json"
	d.Run("hooks", "enable")
	installed, err := os.ReadFile(path)
	testkit.Must(t, err)
	expectDoctor := func(start string) {
		t.Helper()
		stdout, _, _ := d.Run("doctor")
		expectLines(t, stdout, start)
	}
	testkit.WriteFile(t, path, string(installed)+"oops")
	if _, _, code := d.Run("hooks", "disable"); code != 1 {
		t.Errorf("hooks disable gave %d", code)
	}
	expectDoctor("FAIL\tClaude Code\tIts hooks are turned off, but remain: cannot remove")
	testkit.WriteFile(t, path, string(installed))
	const remain = "FAIL\tClaude Code\tIts hooks are turned off, but remain in "
	expectDoctor(remain + path + ". Run `heed hooks disable`")
	restartWith(t, d, "enableTerminalAgentHooks = false", true)
	expectDoctor(remain)
	d.Run("hooks", "disable")
	expectDoctor("ok\tClaude Code\tFound. Its hooks are off")
}

func TestAMissingShellIsRefusedOrReportedUntilItIsThere(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	if _, stderr, code := d.Run("config", "set", "shell", "zhs"); code != 1 || !strings.Contains(stderr, `"zhs" was not found`) {
		t.Errorf("config set gave %d: %s", code, stderr)
	}
	testkit.WriteFile(t, d.Paths().Config, "shell = '~/zhs'\neditor = 'vmi'\n")
	d.AwaitProblem("zhs does not exist")
	stdout, _, _ := d.Run("doctor")
	expectLines(t, stdout, "FAIL\tProblem\tcannot start the shell", "FAIL\tEditor\tFile links cannot open: \"vmi\" was not found")
	testkit.WriteFile(t, d.Home+"/zhs", "#!/bin/sh\nexec cat\n")
	d.Open(api.NewTerminal{})
	awaitNoProblems(t, d)
}

func TestAKeyGivenAsItsVariableReachesNoFileOrMessage(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithEnv("TITLE_KEY=madeupword"))
	for _, key := range []string{"sk-madeup", "madeupword"} {
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"titleKeyVariable": key})
		_, stderr, code := d.Run("config", "set", "titleKeyVariable", key)
		if said := fmt.Sprint(err, stderr); err == nil || code != 1 || strings.Contains(said, key) {
			t.Errorf("%s gave %d: %s", key, code, said)
		}
	}
	d.Stop()
	testkit.Must(t, filepath.WalkDir(d.HeedHome, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "madeup") {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}
