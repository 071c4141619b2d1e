//go:build linux

package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

const (
	asksPassword = "password:"
	asksAboutKey = "(yes/no"
	asksConsent  = "[y/N]"
	password     = sshtest.Password + "\r"
)

func TestANewKeyAndAnInstallAreAskedAboutAndOneLoginServesAll(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box", sshtest.PasswordOnly())
	host.ForgetKey(l.Daemon)

	declining := l.console("host", "add", "box", "--yes") // which is consent to the install, and to no key
	declining.answer(asksAboutKey, "no\r")
	wantWords(t, declining.fails(), "SHA256:", "host key")
	if known, _ := os.ReadFile(sshtest.KnownHosts(l.Daemon)); len(known) > 0 || host.Logins() > 0 {
		t.Fatalf("after a no, there were %d logins, and the known keys are %q", host.Logins(), known)
	}
	l.wantNoHost("box")

	adding := l.console("host", "add", "box")
	adding.answer(asksAboutKey, "yes\r")
	adding.answer(asksPassword, "a-slip\r")
	adding.answer(asksPassword, password)
	adding.answer(asksConsent, "y\r")
	if screen := adding.succeeds(); strings.Contains(screen, sshtest.Password) || strings.Contains(screen, "a-slip") {
		t.Errorf("a password was shown:\n%s", screen)
	}
	if listed := l.wantState("box", api.HostConnected); listed.Version == "" || listed.Error != "" {
		t.Errorf("it is listed as %+v", listed)
	}
	l.wantWorkingShell("box")
	if host.Logins() != 1 {
		t.Errorf("there were %d logins", host.Logins())
	}

	l.Stop() // which writes all that it keeps
	for _, machine := range []*testkit.Daemon{l.Daemon, host.Far} {
		for _, path := range filesOf(t, filepath.Dir(machine.Home)) {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), sshtest.Password) {
				t.Errorf("%s holds the password", path)
			}
		}
	}
}

func TestARetryInTheBackgroundNeverPrompts(t *testing.T) {
	t.Parallel()
	for name, jumps := range map[string]bool{"at the host": false, "at a jump host": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLaptop(t, testkit.WithFile("askpass", "#!/bin/sh\ntouch ~/prompted; echo "+sshtest.Password), func(d *testkit.Daemon) {
				testkit.WithEnv("SSH_ASKPASS="+d.Home+"/askpass", "SSH_ASKPASS_REQUIRE=force")(d)
			})
			asking := l.readyHost("box", sshtest.PasswordOnly())
			if jumps {
				asking.Introduce(l.Daemon, "gate")
				l.readyHost("box").Introduce(l.Daemon, "box", "ProxyJump gate")
			}
			adding := l.console("host", "add", "box")
			adding.answer(asksPassword, password)
			adding.succeeds()
			agent := workingAgent(l.on("box"))

			asking.Network.Cut()
			l.awaitState("box", api.HostNeedsLogin, "box", "Log in")
			if _, err := os.Stat(l.Home + "/prompted"); err == nil || asking.Logins() != 1 || strings.Contains(asking.Log(), "Failed password") {
				t.Error("a password was asked for or tried")
			}
			wantWords(t, l.heedFails("host", "connect", "box"), "Log in", "ssh said", "password")

			connecting := l.console("host", "connect", "box")
			connecting.answer(asksPassword, password)
			connecting.succeeds()
			l.wantSameAgent("box", agent)
		})
	}
}

func TestGivingUpAtThePasswordLeavesNoLoginWaiting(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.readyHost("box", sshtest.PasswordOnly())
	adding := l.console("host", "add", "box")
	adding.answer(asksPassword, "\x03")
	adding.fails()
	awaitHangUp(t, host)
	l.wantNoHost("box")
}

func awaitHangUp(t *testing.T, host *sshtest.Host) {
	t.Helper()
	testkit.Eventually(t, "ssh has hung up", func() bool {
		open, _ := host.Network.Connections()
		return open == 0
	})
}

func TestAHostIsReachedThroughAJumpHost(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	gate, host := l.bareHost("gate"), l.readyHost("inner")
	host.Introduce(l.Daemon, "inner", "ProxyJump gate")
	wantGateUntouched := expectNoNewFiles(t, gate)
	l.heed("host", "add", "box", sshtest.User+"@inner")
	agent := workingAgent(l.on("box"))

	gate.Network.Refuse()
	l.awaitState("box", api.HostConnecting, "Connection refused")
	gate.Network.Restore()
	l.awaitState("box", api.HostConnected)
	l.wantSameAgent("box", agent)
	wantGateUntouched()

	l.heed("host", "rm", "box")
	awaitHangUp(t, gate)
}

// The settings are those that people have for their own logins to the same machine.
func TestTheUsersOwnSettingsForAHostDoNotBreakItsLink(t *testing.T) {
	t.Parallel()
	for _, settings := range [][]string{
		{"RequestTTY force", "RemoteCommand exec tmux new -A"},
		{"ControlMaster auto", "ControlPath HOME/master", "ControlPersist yes"},
		{"PermitLocalCommand yes", "LocalCommand echo welcome", "LogLevel DEBUG3"},
	} {
		t.Run(settings[0], func(t *testing.T) {
			t.Parallel()
			l := newLaptop(t, testkit.AtFullSpeed())
			host := l.readyHost("box")
			for i := range settings {
				settings[i] = strings.Replace(settings[i], "HOME", l.Home, 1)
			}
			host.Introduce(l.Daemon, "box", settings...)
			l.heed("host", "add", "box")
			l.wantWorkingShell("box")
			l.heed("host", "rm", "box")
			awaitHangUp(t, host)
		})
	}
}

// via is a carrier to a second scratch home, in the manner of `docker exec -i BOX sh -c`.
func via(far *testkit.Daemon) string {
	return shellquote.Join(append(append([]string{"/usr/bin/env", "-i"}, far.Env...), "/bin/sh", "-c")...)
}

func TestAnyCarrierThatTakesAShellLineServes(t *testing.T) {
	t.Parallel()
	far := testkit.Prepare(t)
	l := newLaptop(t, testkit.AtFullSpeed())
	l.heed("host", "add", "box", "--via", via(far), "--yes")
	l.wantWorkingShell("box")

	there, err := far.Client.Terminals(t.Context())
	testkit.Must(t, err)
	if len(there) != 1 || l.heed("ls", "--json") != "[]" {
		t.Fatalf("the host has %d terminals, and this machine %s", len(there), l.heed("ls", "--json"))
	}
	wantWords(t, l.heed("ls", "--all-hosts", "--json"), there[0].ID, `"host": "box"`)
}
