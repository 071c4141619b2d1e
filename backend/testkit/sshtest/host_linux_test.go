package sshtest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"heed/backend/testkit"
)

func introduced(t *testing.T, options ...Option) (*testkit.Daemon, *Host) {
	t.Helper()
	t.Parallel()
	local := testkit.Prepare(t, Client(t))
	host := Start(t, options...)
	host.Introduce(local, "box")
	return local, host
}

func ssh(t *testing.T, local *testkit.Daemon, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), SSH(local), args...)
	command.Env = local.Env
	return command
}

func expect(t *testing.T, command *exec.Cmd, want string) {
	t.Helper()
	if output, err := command.CombinedOutput(); !strings.Contains(string(output), want) {
		t.Fatalf("%s ended with %v, and printed %q, not %q", command, err, output, want)
	}
}

func TestAHostHasOnlyItsScratchAccount(t *testing.T) {
	local, host := introduced(t, Far(testkit.WithEnv(`ODD=a "b" \c`)))
	expect(t, ssh(t, local, "box", `echo "$PWD $HEED_HOME $PATH $ODD"; cut -d: -f6 /etc/passwd`),
		fmt.Sprintf("%s %s /usr/bin:/bin a \"b\" \\c\n%[1]s\n", host.Far.Home, host.Far.HeedHome))
	expect(t, ssh(t, local, "-tt", "box", "tty"), "/dev/pts/")
	expect(t, ssh(t, local, "-J", "box", "box", "whoami"), User)
	if host.Logins() != 4 {
		t.Errorf("%d logins, not 4", host.Logins())
	}
	expect(t, ssh(t, local, "elsewhere", "true"), "Could not resolve hostname elsewhere..invalid")
}

func TestAHostTakesThePassword(t *testing.T) {
	local, _ := introduced(t, PasswordOnly())
	testkit.WriteFile(t, local.Home+"/answer", "#!/bin/sh\necho "+Password)
	expect(t, ssh(t, local, "-oBatchMode=yes", "box", "whoami"), "Permission denied (password)")
	local.Env = append(local.Env, "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS="+local.Home+"/answer")
	expect(t, ssh(t, local, "box", "echo in as $USER"), "in as "+User)
}

func TestWhatAHostStartedEndsWithTheTest(t *testing.T) {
	t.Parallel()
	var pid int
	t.Cleanup(func() {
		if mountsOf(pid) != "" {
			t.Errorf("process %d is left", pid)
		}
	})
	t.Run("host", func(t *testing.T) {
		local, _ := introduced(t)
		output, err := ssh(t, local, "box", "nohup sleep 600 >/dev/null 2>&1 & echo $!").Output()
		testkit.Must(t, err)
		pid, err = strconv.Atoi(strings.TrimSpace(string(output)))
		testkit.Must(t, err)
	})
}

func TestAHomeOnAMountOfItsOwnIsSeenOnlyByTheHost(t *testing.T) {
	local, host := introduced(t, NoexecHome())
	expect(t, ssh(t, local, "box", "cp /bin/true . && ./true"), "Permission denied")
	_, err := os.Stat(host.Path(host.Far.Home + "/true"))
	testkit.Must(t, err)
	if _, err := os.Stat(host.Far.Home + "/true"); err == nil {
		t.Error("the mount is seen outside")
	}
}

func TestTheNetworkSlowsStallsAndRefuses(t *testing.T) {
	local, host := introduced(t)
	cat := ssh(t, local, "box", "cat")
	input, err := cat.StdinPipe()
	testkit.Must(t, err)
	output, err := cat.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cat.Start())
	lines := bufio.NewReader(output)
	echo := func(size int) time.Duration {
		began := time.Now()
		go fmt.Fprintln(input, strings.Repeat("x", size))
		_, err := lines.ReadString('\n')
		testkit.Must(t, err)
		return time.Since(began)
	}
	echo(1)

	host.Network.Shape(100*time.Millisecond, 10_000_000)
	if took := echo(125_000); took < 200*time.Millisecond {
		t.Errorf("a megabit took only %v", took)
	}
	if up, down := host.Network.Bytes(); min(up, down) < 125_000 {
		t.Errorf("only %d and %d bytes were counted", up, down)
	}
	host.Network.Shape(0, 0)

	host.Network.Stall()
	expect(t, ssh(t, local, "-oConnectTimeout=1", "box", "true"), "timed out")
	host.Network.Restore()
	echo(1)

	host.Network.Refuse()
	if err := cat.Wait(); err == nil {
		t.Error("ssh did not notice the cut")
	}
	expect(t, ssh(t, local, "box", "true"), "Connection refused")
	host.Network.Restore()
	expect(t, ssh(t, local, "box", "echo back"), "back")
}
