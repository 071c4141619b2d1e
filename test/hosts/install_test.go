//go:build linux

package hosts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
	"heed/test/release"
)

func TestNothingIsPutOnAHostWithoutAYes(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	wantNothingLeft := expectNoNewFiles(t, l.bareHost("box"))

	wantWords(t, l.heedFails("host", "add", "box"), "box", "--yes")
	for _, keys := range []string{"\r", "n\r", "\x03"} {
		adding := l.console("host", "add", "box")
		adding.answer(asksConsent, keys)
		adding.fails()
	}
	wantNothingLeft()
	l.wantNoHost("box")
}

func TestAnInstallThatIsCutOffLeavesNoPartAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box")
	wantNothingLeft := expectNoNewFiles(t, host)

	host.Network.Shape(0, 2_000_000)
	adding := l.console("host", "add", "box", "--yes")
	testkit.Eventually(t, "the copy is under way", func() bool {
		up, _ := host.Network.Bytes()
		return up > 100_000
	})
	host.Network.Cut()
	wantWords(t, adding.fails(), "box")
	wantNothingLeft()

	host.Network.Shape(0, 0)
	l.heed("host", "add", "box", "--yes")
	l.wantWorkingShell("box")
}

func TestAnInstallRemovesOnlyTheDraftsThatNobodyWrites(t *testing.T) {
	t.Parallel()
	far := testkit.Prepare(t)
	l := laptop{testkit.Start(t, testkit.AtFullSpeed()), t}
	draftOf := func(pid int) string { return fmt.Sprintf("%s/program/heed.%d.new", far.HeedHome, pid) }
	const noProcess = 1 << 30
	underWay, abandoned := draftOf(os.Getpid()), draftOf(noProcess)
	testkit.WriteFile(t, underWay, "")
	testkit.WriteFile(t, abandoned, "")
	l.heed("host", "add", "box", "--via", via(far), "--yes")
	testkit.AwaitFile(t, underWay, true)
	testkit.AwaitFile(t, abandoned, false)
}

// programOf tells from which file a host's daemon runs.
func programOf(t *testing.T, host *sshtest.Host) (path string, file os.FileInfo) {
	t.Helper()
	link := fmt.Sprintf("/proc/%d/exe", host.Far.DaemonPID())
	path, err := os.Readlink(link)
	testkit.Must(t, err)
	file, err = os.Stat(link)
	testkit.Must(t, err)
	return path, file
}

func TestAnUpdateEndsNoAgentAndKeepsItsDot(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.addedHost("box")
	agent := workingAgent(l.on("box"))
	l.awaitDot("box", agent.ID, api.StateWorking, api.AttentionNone)
	events := l.on("box").Record()

	// The first replaces the host's own Heed, and the second the very file that runs.
	for range 2 {
		_, before := programOf(t, host)
		l.heed("host", "update", "box")
		if path, after := programOf(t, host); os.SameFile(before, after) || !strings.HasPrefix(path, host.Far.HeedHome) {
			t.Fatalf("the daemon runs from %s, which is not the new copy", path)
		}
		l.wantState("box", api.HostConnected)
	}
	for _, event := range events.Of(api.EventTerminal) {
		if got := event.Terminal; got.State != api.StateWorking || got.Attention != api.AttentionNone {
			t.Errorf("during the update, the terminal was %+v", got)
		}
	}
	l.wantSameAgent("box", agent)
	l.wantCalls(call{agent.ID, api.AttentionFinished})
}

func TestHostsComeBackAtEachStart(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.addedHost("box")
	agent := workingAgent(l.on("box"))
	for _, replace := range []func(){l.Restart, l.Crash, func() { l.Stop(); awaitHangUp(t, host); l.Launch() }} {
		replace()
		l.awaitState("box", api.HostConnected)
		l.awaitDot("box", agent.ID, api.StateWorking, api.AttentionNone)
		testkit.Eventually(t, "the last daemon's ssh has gone", func() bool {
			open, _ := host.Network.Connections()
			return open == 1
		})
	}
	l.wantSameAgent("box", agent)
}

func TestRemovingAHostOnlyForgetsIt(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.addedHost("box")
	agent := workingAgent(l.on("box"))
	l.heed("host", "rm", "box")
	awaitHangUp(t, host)
	l.Restart()
	l.wantNoHost("box")
	wantWords(t, l.heedFails("--host", "box", "ls"), "box", "heed host ls")

	l.heed("host", "add", "renamed", "box")
	l.wantSameAgent("renamed", agent)
}

func awaitEnd(t *testing.T, host *sshtest.Host, terminal api.Terminal) {
	t.Helper()
	testkit.Eventually(t, "the host's daemon and terminal have ended", func() bool {
		_, err := host.Far.Client.Daemon(t.Context())
		_, gone := os.Readlink(fmt.Sprintf("/proc/%d/exe", terminal.PID))
		return errors.Is(err, client.ErrNotRunning) && gone != nil
	})
}

func TestAHostThatWasStoppedWaitsForTheUser(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.addedHost("box")
	agent := workingAgent(l.on("box"))

	stopping := l.console("--host", "box", "daemon", "stop")
	stopping.answer(asksConsent, "n\r")
	wantWords(t, stopping.fails(), "box")
	host.Far.AwaitStatus(agent.ID, api.StateWorking, api.AttentionNone)

	stopping = l.console("--host", "box", "daemon", "stop")
	stopping.answer(asksConsent, "y\r")
	stopping.succeeds()
	l.awaitState("box", api.HostError, "stopped", "Connect")
	awaitEnd(t, host, agent)
	wantWords(t, l.heedFails("host", "uninstall", "box"), "stopped", "Connect")

	// A closed laptop is no reboot of the host.
	events := l.Record()
	host.Network.Cut()
	testkit.Eventually(t, "the drop is noticed", func() bool { return len(events.Of(api.EventHosts)) > 0 })
	if after := named(events.Of(api.EventHosts)[0].Hosts, "box"); after.State != api.HostError {
		t.Fatalf("after a drop, it is %+v", after)
	}

	l.heed("host", "connect", "box")
	l.wantWorkingShell("box")
}

func TestUninstallingAsksAndThenRemovesHeedWithItsHooks(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box", sshtest.Far(testkit.WithFile(".claude/settings.json", "{}\n")))
	l.heed("host", "add", "box", "--yes")
	l.heed("--host", "box", "hooks", "enable")
	settings := filepath.Join(host.Far.Home, ".claude", "settings.json")
	testkit.AwaitStored(t, settings, "hook claude")
	agent := workingAgent(l.on("box"))
	program, _ := programOf(t, host)

	wantWords(t, l.heedFails("host", "uninstall", "box"), "--yes")
	host.Far.AwaitStatus(agent.ID, api.StateWorking, api.AttentionNone)

	removing := l.console("host", "uninstall", "box")
	removing.answer(asksConsent, "y\r")
	removing.succeeds()
	awaitEnd(t, host, agent)
	testkit.AwaitFile(t, program, false)
	if left, _ := os.ReadFile(settings); string(left) != "{}\n" {
		t.Errorf("the agent's settings are left as %s", left)
	}

	l.Restart()
	l.awaitState("box", api.HostError, "box")
	testkit.AwaitFile(t, program, false)
}

// withFirstRelease makes a host on which 5a457af is installed. Its daemon has no holder, and its heed no link.
func withFirstRelease(t *testing.T) sshtest.Option {
	program, _ := release.Build(t, "5a457af")
	return sshtest.Far(func(far *testkit.Daemon) {
		far.CLI = filepath.Join(far.Home, ".local", "bin", "heed")
		testkit.Must(t, os.MkdirAll(filepath.Dir(far.CLI), 0o700))
		testkit.Must(t, os.Symlink(program, far.CLI))
	})
}

func TestAHostWithTheFirstReleaseGetsACopyBesideIt(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box", withFirstRelease(t))
	wantWords(t, l.heedFails("host", "add", "box"), "too old", "--yes")

	l.heed("host", "add", "box", "--yes")
	if listed := l.wantState("box", api.HostConnected); len(listed.Lacks) > 0 {
		t.Errorf("it lacks %v", listed.Lacks)
	}
	l.wantWorkingShell("box")
	if _, err := os.Readlink(host.Far.CLI); err != nil {
		t.Errorf("the host's own heed was replaced: %v", err)
	}
}

func TestTheFirstReleasesDaemonServesAndEndsOnlyWithConsent(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box", withFirstRelease(t))
	host.Far.Launch()
	agent := workingAgent(host.Far)

	wantWords(t, l.console("host", "add", "box", "--yes").succeeds(), "older", "heed host update box")
	if len(l.wantState("box", api.HostConnected).Lacks) == 0 {
		t.Error("it is said to lack nothing")
	}
	wantWords(t, l.heedFails("host", "update", "box", "--yes"), "nothing was ended", agent.ID)
	declining := l.console("host", "update", "box")
	declining.answer(asksConsent, "n\r")
	declining.fails()
	l.wantState("box", api.HostConnected)
	l.wantSameAgent("box", agent)

	updating := l.console("host", "update", "box")
	updating.answer(asksConsent, "y\r")
	updating.succeeds()
	if listed := l.wantState("box", api.HostConnected); len(listed.Lacks) > 0 {
		t.Errorf("it still lacks %v", listed.Lacks)
	}
	l.wantWorkingShell("box")
}
