package daemon_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/testkit"
)

func expectLines(t *testing.T, output string, starts ...string) {
	t.Helper()
	for _, start := range starts {
		if !strings.Contains("\n"+output, "\n"+start) {
			t.Errorf("no line starts with %q:\n%s", start, output)
		}
	}
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("enableTerminalAgentHooks = true\nsond = false\n"),
		testkit.WithFile(".claude/settings.json", `{"hooks": [`), testkit.WithFile(".qwen/settings.json", "{}"), testkit.WithFile("bin/codex", "#!/bin/sh\nread line\n"))
	_, err := d.Client.SyncHooks(t.Context())
	testkit.Must(t, err)
	server := exec.CommandContext(t.Context(), d.Home+"/bin/codex", "app-server")
	server.Env, server.SysProcAttr = d.Env, &syscall.SysProcAttr{Setsid: true}
	input, err := server.StdinPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	defer func() { input.Close(); _ = server.Wait() }()

	stdout, _, code := d.Run("doctor")
	expectLines(t, stdout, "ok\tDaemon\t", "FAIL\tClaude Code\t"+d.Home+"/.claude/settings.json", "FAIL\tCodex\tIts hooks wait for your trust. Start Codex",
		"FAIL\tCodex server\tIt was started outside Heed", "ok\tQwen Code\tHooks are installed", "FAIL\tBanner", "FAIL\tSound",
		"FAIL\tPATH\tOutside Heed, your shell does not find heed. Add "+filepath.Dir(d.CLI), "ok\tRenderer", "ok\tTest report", "FAIL\tProblem\t")
	if code != 1 || !strings.Contains(stdout, "kill "+strconv.Itoa(server.Process.Pid)) {
		t.Errorf("heed doctor gave %d:\n%s", code, stdout)
	}
	if layout, err := d.Client.Layout(t.Context()); len(layout.Tabs) != 0 || layout.Reopenable != 0 {
		t.Errorf("the test terminal left %+v (%v)", layout, err)
	}
	if checks, err := d.Client.Doctor(t.Context(), "newer"); err != nil || checks[0].OK || !strings.Contains(checks[0].Detail, "heed daemon restart") {
		t.Errorf("another version gave %+v (%v)", checks, err)
	}
}
