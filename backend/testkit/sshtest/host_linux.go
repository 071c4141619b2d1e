package sshtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/kballard/go-shellquote"

	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
)

// The one account of every host.
const (
	User     = "visitor"
	Password = "correct-horse-7"
	// passwordHash is from `openssl passwd -6`.
	passwordHash = "$6$scratch$skF6wKBGKJjuSkkXoYXIWel8qTHSAnSt75vG8XcrCJN69UfBTDQJK8dHa1S8oQI0ndjaXraaP8xBJyuM8K0YZ0"
	// userID is not 0, since an sshd that is root would change to a second user, and a namespace has only one.
	userID = "1000"
)

// Host is a machine that can be reached with ssh.
type Host struct {
	// Far is the account's home and environment. Its daemon is not started, and is stopped when the test ends.
	Far *testkit.Daemon
	// Network carries every connection to sshd.
	Network *Proxy

	t      testing.TB
	folder string
	pid    int
}

type settings struct {
	far  []testkit.Option
	sshd []string
	// homeMount holds the mount options of a file system for the home alone. fill uses up its space.
	homeMount string
	fill      bool
}

// Option prepares a Host before it starts.
type Option func(*settings)

// Far prepares the account's home and environment. SHELL names its login shell.
func Far(options ...testkit.Option) Option {
	return func(s *settings) { s.far = append(s.far, options...) }
}

// WithSettings adds lines to sshd_config, which take precedence.
func WithSettings(lines ...string) Option {
	return func(s *settings) { s.sshd = append(s.sshd, lines...) }
}

// PasswordOnly makes the host take Password and no key.
func PasswordOnly() Option {
	return WithSettings("PasswordAuthentication yes", "PubkeyAuthentication no")
}

// FullHome leaves too little room in the home for any program. Look at its files through Host.Path.
func FullHome() Option {
	return func(s *settings) { s.homeMount, s.fill = "size=1m", true }
}

// NoexecHome forbids running any program that is in the home. Look at its files through Host.Path.
func NoexecHome() Option {
	return func(s *settings) { s.homeMount = "noexec" }
}

// Start runs an sshd. It, and every process that came from it, ends with the test.
func Start(t testing.TB, options ...Option) *Host {
	t.Helper()
	var chosen settings
	for _, option := range options {
		option(&chosen)
	}
	h := &Host{t: t, folder: t.TempDir()}
	// Cleanups run last to first: the network goes, so that no link starts a daemon anew, then the daemon, then the rest.
	var sshd *exec.Cmd
	t.Cleanup(func() { h.end(sshd) })
	h.Far = testkit.Prepare(t, chosen.far...)
	port := reservePort(t)
	h.writeFiles(chosen, port)

	sshd = exec.CommandContext(context.Background(), "/bin/sh", "-ec", h.script(chosen))
	sshd.Env, sshd.Dir = []string{"PATH=/usr/bin:/bin"}, h.folder
	sshd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:       true,
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := sshd.Start(); err != nil {
		t.Fatalf("sshd runs only in namespaces of its own, for which user namespaces must be allowed: %v", err)
	}
	h.pid = sshd.Process.Pid
	testkit.Eventually(t, "sshd listens", func() bool {
		if mountsOf(h.pid) == "" {
			t.Fatal("sshd ended")
		}
		return strings.Contains(h.Log(), "Server listening")
	})
	h.Network = NewProxy(t, loopback(port))
	return h
}

func (h *Host) file(name string) string { return filepath.Join(h.folder, name) }

func (h *Host) writeFiles(chosen settings, port int) {
	makeKey(h.t, h.file("host_key"))
	var variables []string
	for _, pair := range h.Far.Env {
		variables = append(variables, quoted(pair))
	}
	config := append(slices.Clone(chosen.sshd),
		"ListenAddress "+loopback(port),
		"HostKey "+quoted(h.file("host_key")),
		"AuthorizedKeysFile "+quoted(h.file("authorized_keys")),
		"SetEnv "+strings.Join(variables, " "),
		"PidFile none", "UsePAM no", "UseDNS no", "StrictModes no", "PrintMotd no", "PrintLastLog no",
		"PasswordAuthentication no", "KbdInteractiveAuthentication no", "MaxStartups 100",
		"KexAlgorithms curve25519-sha256", // the default costs a tenth of a second for each login
	)
	for name, content := range map[string]string{
		"sshd_config": strings.Join(config, "\n"),
		"passwd":      strings.Join([]string{User, "x", userID, userID, "", h.Far.Home, loginenv.Get(h.Far.Env, "SHELL")}, ":"),
		"shadow":      User + ":" + passwordHash + ":::::::",
		"group":       User + ":x:" + userID + ":",
		"profile":     "# This machine's own would put its programs on PATH.",
	} {
		testkit.WriteFile(h.t, h.file(name), content+"\n")
	}
}

// script makes the mounts, which only this namespace sees, and becomes sshd.
func (h *Host) script(chosen settings) string {
	lines := []string{
		"exec >>log 2>&1",
		"for file in passwd shadow group profile; do mount -n --bind $file /etc/$file; done",
		"for file in /usr/bin/heed /usr/local/bin/heed; do [ ! -e $file ] || mount -n --bind /dev/null $file; done",
	}
	if chosen.homeMount != "" {
		both := shellquote.Join(filepath.Dir(h.Far.Home)) // HOME and HEED_HOME
		lines = append(lines, "cp -R "+both+" kept", "mount -n -t tmpfs -o "+chosen.homeMount+" home "+both, "cp -R kept/. "+both)
		if chosen.fill {
			lines = append(lines, "head -c 900000 /dev/zero >"+both+"/ballast")
		}
	}
	sshd := shellquote.Join(findSSHD(h.t), "-D", "-e", "-f", h.file("sshd_config"))
	return strings.Join(append(lines, "exec unshare --map-user="+userID+" --map-group="+userID+" "+sshd), "\n")
}

func findSSHD(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"/usr/sbin/sshd", "sshd"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("there is no sshd: run build/setup.sh test")
	return ""
}

// end kills whatever is in sshd's mount namespace, which is all that came from it.
func (h *Host) end(sshd *exec.Cmd) {
	if h.pid == 0 {
		return
	}
	if h.t.Failed() {
		h.t.Logf("sshd's log:\n%s", h.Log())
	}
	// While it is open, no other namespace can get its number.
	if namespace, err := os.Open(fmt.Sprintf("/proc/%d/ns/mnt", h.pid)); err == nil {
		defer namespace.Close()
		mounts := mountsOf(h.pid)
		testkit.Eventually(h.t, "the host's processes end", func() bool { return !killAllIn(mounts) })
	}
	_ = sshd.Wait()
}

func killAllIn(mounts string) (found bool) {
	if mounts == "" || mounts == mountsOf(os.Getpid()) {
		return false
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && mountsOf(pid) == mounts {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			found = true
		}
	}
	return found
}

// mountsOf names a process's mount namespace. It is empty once the process has ended.
func mountsOf(pid int) string {
	name, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/mnt", pid))
	return name
}

// Path tells where the test finds a file as the host sees it. That differs only with FullHome and NoexecHome.
func (h *Host) Path(path string) string { return fmt.Sprintf("/proc/%d/root%s", h.pid, path) }

// Log returns what sshd has said so far.
func (h *Host) Log() string {
	log, _ := os.ReadFile(h.file("log"))
	return string(log)
}

// Logins counts the logins that sshd has accepted.
func (h *Host) Logins() int { return strings.Count(h.Log(), "Accepted ") }

// quoted makes one word of text, for the configuration of ssh or sshd.
func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
