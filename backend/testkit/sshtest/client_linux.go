package sshtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"

	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
)

// editing lets parallel tests introduce their hosts to one client.
var editing sync.Mutex

// Client gives a scratch home an ssh, a key and a configuration of its own. It goes after any option that sets PATH.
// That ssh finds only the hosts that have been introduced to it, and sends no query for any other name.
func Client(t testing.TB) testkit.Option {
	return func(local *testkit.Daemon) {
		t.Helper()
		ssh, err := exec.LookPath("/usr/bin/ssh")
		if err != nil {
			t.Fatalf("%v: run build/setup.sh test", err)
		}
		// ssh passes -F on to the ssh that it runs for a jump host.
		testkit.WriteFile(t, SSH(local), "#!/bin/sh\nexec "+shellquote.Join(ssh, "-F", own(local, "config"))+" \"$@\"\n")
		testkit.WriteFile(t, own(local, "config"), strings.Join([]string{
			"Host *",
			"HostName %h..invalid", // a name with an empty label cannot be put in a query
			"IdentityFile " + quoted(own(local, "key")),
			"UserKnownHostsFile " + quoted(KnownHosts(local)),
			"IdentitiesOnly yes", "IdentityAgent none", "GlobalKnownHostsFile /dev/null", "UpdateHostKeys no",
		}, "\n  ")+"\n")
		testkit.WriteFile(t, KnownHosts(local), "")
		makeKey(t, own(local, "key"))
		testkit.WithEnv("PATH=" + filepath.Dir(SSH(local)) + ":" + loginenv.Get(local.Env, "PATH"))(local)
	}
}

// SSH is the path of the ssh that Client made.
func SSH(local *testkit.Daemon) string { return filepath.Join(local.Home, "bin", "ssh") }

// KnownHosts is the path of the file in which that ssh keeps the keys of hosts.
func KnownHosts(local *testkit.Daemon) string { return own(local, "known_hosts") }

func own(local *testkit.Daemon, name string) string { return filepath.Join(local.Home, ".ssh", name) }

// Introduce makes `ssh NAME` work in a home that has a Client: each side learns the other's key.
// Lines, such as "ProxyJump gate", go into the host's part of ~/.ssh/config, and take precedence.
func (h *Host) Introduce(local *testkit.Daemon, name string, lines ...string) {
	h.t.Helper()
	checkOwnSSH(h.t, local)
	lines = append(lines, "HostName 127.0.0.1", fmt.Sprint("Port ", h.Network.Port), "User "+User)
	prepend(h.t, own(local, "config"), "Host "+name+"\n  "+strings.Join(lines, "\n  ")+"\n")
	prepend(h.t, h.file("authorized_keys"), read(h.t, own(local, "key.pub")))
	h.ForgetKey(local)
	prepend(h.t, KnownHosts(local), h.knownAs()+read(h.t, h.file("host_key.pub")))
}

// checkOwnSSH fails a test whose daemon would find this machine's ssh, which reads the real home.
func checkOwnSSH(t testing.TB, local *testkit.Daemon) {
	t.Helper()
	login := exec.CommandContext(context.Background(), loginenv.Get(local.Env, "SHELL"), "-l", "-c", "command -v ssh")
	login.Env, login.Dir = local.Env, local.Home
	if found, _ := login.Output(); !strings.Contains(string(found), SSH(local)) {
		t.Fatalf("the scratch login finds %q, not %s: use Client, and keep ~/bin first on PATH", found, SSH(local))
	}
}

// ForgetKey makes the host's key new to a client.
func (h *Host) ForgetKey(local *testkit.Daemon) {
	h.t.Helper()
	editing.Lock()
	defer editing.Unlock()
	var kept strings.Builder
	for line := range strings.Lines(read(h.t, KnownHosts(local))) {
		if !strings.HasPrefix(line, h.knownAs()) {
			kept.WriteString(line)
		}
	}
	replace(h.t, KnownHosts(local), kept.String())
}

// ChangeKey makes the host's key differ from the one that a client remembers.
func (h *Host) ChangeKey(local *testkit.Daemon) {
	h.t.Helper()
	h.ForgetKey(local)
	prepend(h.t, KnownHosts(local), h.knownAs()+read(h.t, own(local, "key.pub")))
}

func (h *Host) knownAs() string { return fmt.Sprintf("[127.0.0.1]:%d ", h.Network.Port) }

func makeKey(t testing.TB, path string) {
	t.Helper()
	keygen := exec.CommandContext(context.Background(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "scratch", "-f", path)
	keygen.Env = []string{"HOME=" + filepath.Dir(path)}
	if output, err := keygen.CombinedOutput(); err != nil {
		t.Fatalf("ssh-keygen: %v\n%s", err, output)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

func prepend(t testing.TB, path, text string) {
	t.Helper()
	editing.Lock()
	defer editing.Unlock()
	before, _ := os.ReadFile(path)
	replace(t, path, text+string(before))
}

// replace never lets an ssh that is starting see half a file.
func replace(t testing.TB, path, content string) {
	t.Helper()
	testkit.WriteFile(t, path+".new", content)
	testkit.Must(t, os.Rename(path+".new", path))
}
