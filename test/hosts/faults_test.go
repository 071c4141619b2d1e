//go:build linux

package hosts

import (
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

// besideBystanders runs each case at once on one laptop, which has a good host and a tab of its own. Neither may notice.
func besideBystanders(t *testing.T, l laptop, cases map[string]func(t *testing.T, l laptop, name string)) {
	t.Helper()
	good := l.addedHost("good")
	remote, local := workingAgent(l.on("good")), l.OpenShell()
	events, daemon := l.Record(), l.DaemonPID()
	t.Run("with", func(t *testing.T) {
		for name, run := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(t, l.in(t), name)
			})
		}
	})
	for _, event := range events.Of(api.EventHosts) {
		if host := named(event.Hosts, "good"); host.State != api.HostConnected {
			t.Errorf("the good host was %+v", host)
		}
	}
	if good.Logins() != 1 || l.DaemonPID() != daemon {
		t.Errorf("the daemon was replaced, or the good host saw %d logins", good.Logins())
	}
	l.wantSameAgent("good", remote)
	l.Type(local, "echo sum=$((6*7))\r")
	l.AwaitText(local, "sum=42")
	if terminal := l.Terminal(local); terminal.Attention != api.AttentionNone || terminal.Host != "" {
		t.Errorf("the local terminal is %+v", terminal)
	}
}

func TestEachFaultNamesItsCauseAndFixAndDisturbsNothingElse(t *testing.T) {
	t.Parallel()
	besideBystanders(t, newLaptop(t, testkit.AtFullSpeed()), map[string]func(*testing.T, laptop, string){
		"unknown-host":   unknownHost,
		"changed-key":    changedKey,
		"wrong-password": wrongPassword,
		"quiet-ssh":      quietSSH,
		"fish":           loginShell("/usr/bin/fish", ".config/fish/config.fish"),
		"zsh":            loginShell("/usr/bin/zsh", ".zshenv"),
		"bash":           loginShell("/bin/bash", ".bashrc"),
		"no-shell":       noShell,
		"other-system":   otherSystem,
		"full-home":      badHome(sshtest.FullHome(), "No space left", "Make room"),
		"noexec-home":    badHome(sshtest.NoexecHome(), "noexec", "XDG_DATA_HOME"),
		"stall":          stall,
		"twice":          sameHostTwice,
		"power-cut":      powerCut,
		"endless-answer": endlessAnswer, // here, since the race detector would take long over it
	})
}

func unknownHost(t *testing.T, l laptop, name string) {
	wantWords(t, l.heedFails("host", "add", name), name, "Could not resolve hostname", "~/.ssh/config")
	l.wantNoHost(name)
}

func changedKey(t *testing.T, l laptop, name string) {
	host := l.addedHost(name)
	host.ChangeKey(l.Daemon)
	host.Network.Cut()
	l.awaitState(name, api.HostError, "has changed", "ssh-keygen -R", "Host key verification failed")
	wantWords(t, l.console("host", "connect", name, "--yes").fails(), "has changed")
	if host.Logins() != 1 {
		t.Errorf("there were %d logins", host.Logins())
	}
	host.Introduce(l.Daemon, name)
	l.heed("host", "connect", name)
	l.wantState(name, api.HostConnected)
}

func wrongPassword(t *testing.T, l laptop, name string) {
	l.readyHost(name, sshtest.PasswordOnly())
	adding := l.console("host", "add", name)
	for range 3 {
		adding.answer(asksPassword, "wrong\r")
	}
	wantWords(t, adding.fails(), "Permission denied", "right password")
	l.wantNoHost(name)
}

func quietSSH(t *testing.T, l laptop, name string) {
	l.readyHost(name, sshtest.PasswordOnly()).Introduce(l.Daemon, name, "LogLevel QUIET")
	wantWords(t, l.heedFails("host", "add", name), "Permission denied")
	l.wantState(name, api.HostNeedsLogin)
}

// loginShell has a start-up file that prints on both outputs, and leaves its last line unfinished.
func loginShell(shell, startUpFile string) func(*testing.T, laptop, string) {
	return func(t *testing.T, l laptop, name string) {
		const banner = "echo Welcome; echo 'Permission denied (a joke)' >&2; touch ~/greeted; printf '\\033[1m\\377no end'\n"
		host := l.bareHost(name, sshtest.Far(testkit.WithEnv("SHELL="+shell), testkit.WithFile(startUpFile, banner), testkit.WithFile(".zshrc", "")))
		l.heed("host", "add", name, "--yes")
		testkit.AwaitFile(t, host.Far.Home+"/greeted", true)
		id := l.heed("--host", name, "new")
		l.heed("--host", name, "type", id, "echo in $SHELL\r")
		host.Far.AwaitText(id, "in "+shell)
	}
}

func noShell(t *testing.T, l laptop, name string) {
	l.bareHost(name, sshtest.Far(testkit.WithEnv("SHELL=/usr/sbin/nologin")))
	wantWords(t, l.heedFails("host", "add", name, "--yes"), name, "gives you a shell", "not available")
}

func otherSystem(t *testing.T, l laptop, name string) {
	uname := testkit.WithFile("bin/uname", "#!/bin/sh\ncase $1 in -s) echo SunOS ;; -m) echo sparc ;; *) echo SunOS sparc ;; esac")
	host := l.bareHost(name, sshtest.Far(uname, func(far *testkit.Daemon) { testkit.WithEnv("PATH=" + far.Home + "/bin:/usr/bin:/bin")(far) }))
	wantNothingLeft := expectNoNewFiles(t, host)
	wantWords(t, l.heedFails("host", "add", name, "--yes"), "SunOS sparc", "not supported", "Linux")
	wantNothingLeft()
}

func badHome(home sshtest.Option, words ...string) func(*testing.T, laptop, string) {
	return func(t *testing.T, l laptop, name string) {
		wantNothingLeft := expectNoNewFiles(t, l.bareHost(name, home))
		wantWords(t, l.heedFails("host", "add", name, "--yes"), words...)
		wantNothingLeft()
		l.wantNoHost(name)
	}
}

func stall(t *testing.T, l laptop, name string) {
	host := l.addedHost(name)
	agent, shell := workingAgent(host.Far), host.Far.OpenShell()
	host.Network.Stall()
	if down := l.awaitState(name, api.HostConnecting, "stopped answering", "network"); down.DownSince.IsZero() {
		t.Errorf("it does not say since when: %+v", down)
	}
	wantWords(t, l.heedFails("--host", name, "type", shell, "too late"), name, "not connected")
	l.wantWorkingShell("good")

	host.Network.Restore()
	l.awaitState(name, api.HostConnected)
	l.wantSameAgent(name, agent)
	l.on(name).Type(shell, "in time")
	host.Far.AwaitText(shell, testkit.Prompt+" in time")
}

func sameHostTwice(t *testing.T, l laptop, name string) {
	host := l.addedHost(name)
	agent := workingAgent(host.Far)
	wantWords(t, l.heedFails("host", "add", "again", name), "the same", name)
	l.wantNoHost("again")
	l.wantSameAgent(name, agent)
}

func powerCut(t *testing.T, l laptop, name string) {
	host := l.addedHost(name)
	agent := workingAgent(host.Far)
	l.awaitDot(name, agent.ID, api.StateWorking, api.AttentionNone)
	host.Network.Refuse()
	host.Far.Kill()
	l.awaitState(name, api.HostConnecting, "refused", "sshd")

	host.Network.Restore()
	l.awaitState(name, api.HostConnected)
	terminals, err := l.Client.HostTerminals(t.Context(), name)
	testkit.Must(t, err)
	for _, terminal := range terminals {
		if terminal.State == api.StateWorking {
			t.Errorf("an agent that died is shown at work: %+v", terminal)
		}
	}
}

func TestALoginThatStallsIsGivenUpOn(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	host := l.bareHost("box")
	host.Network.Stall()
	wantWords(t, l.heedFails("host", "add", "box"), "box", "did not answer", "network")
	l.wantNoHost("box")
	host.Network.Restore()
	awaitHangUp(t, host)
}

func TestWithoutSSHHeedSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	far := testkit.Prepare(t, withHeed(t))
	l := laptop{testkit.Start(t, testkit.WithEnv("PATH="+t.TempDir())), t}
	l.heed("host", "add", "other", "--via", via(far))
	wantWords(t, l.heedFails("host", "add", "box", "no..where"), "ssh", "openssh-client")
	wantWords(t, l.heedFails("host", "add", "box", "--via", "no-such-carrier -i"), "no-such-carrier", "Install")
	l.wantNoHost("box")
	l.wantWorkingShell("other")
}

func TestANameOrDestinationNeverBecomesAnOptionOrACommand(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.AtFullSpeed())
	testkit.WriteFile(t, sshtest.SSH(l.Daemon), "#!/bin/sh\nprintf '%s\\n' \"$@\" >>\"$HOME/arguments\"")
	for _, word := range []string{
		"-oProxyCommand=touch ran", "-V", "--", "me@-oProxyCommand=true", "ssh://-V", "ssh://-V@box", "box -V", "box;touch ran", "$(touch ran)", "`touch ran`",
		"box|true", "box\ntouch ran", "'box'", "box\x1b[2J", "../box", " ",
	} {
		for _, args := range [][]string{{word}, {word, "box"}, {"box", word}} {
			complaint := l.heedFails(append([]string{"host", "add", "--yes", "--"}, args...)...)
			if strings.Contains(complaint, "\x1b") {
				t.Errorf("the complaint about %q is not plain text: %q", args, complaint)
			}
		}
		// The command line refuses some by itself, and the window has only the daemon.
		_, err := l.Client.SetUpHost(t.Context(), api.HostSetup{Action: api.SetupAdd, Name: "box", Destination: word},
			func(api.SetupStep) (api.SetupAnswer, error) { return api.SetupAnswer{}, nil })
		if given, _ := os.ReadFile(l.Home + "/arguments"); err == nil || len(given) > 0 {
			t.Fatalf("for %q, ssh was given %q", word, given)
		}
	}
	l.heedFails("host", "add", "box", "ssh://me@box:22")
	testkit.AwaitStored(t, l.Home+"/arguments", "\n--\nssh://me@box:22\n")
}
