package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

// pair is this machine and a host named box: two scratch homes, joined by --via.
type pair struct {
	t          *testing.T
	local, far *testkit.Daemon
	// carrier notes its pid in a file, and fails while the file down exists.
	carrier string
}

func preparePair(t *testing.T, far ...testkit.Option) pair {
	t.Helper()
	p := pair{t: t, far: testkit.Prepare(t, far...)} // first, so that it is stopped last
	p.local = testkit.Start(t, testkit.WithEnv("VIEWERS_OWN=secret"))
	p.carrier = filepath.Join(p.local.Home, "carrier")
	script := `[ ! -e "$0.down" ] || exit 255; echo $$ >"$0.pid"; cd /; exec env -i ` + shellword.Join(p.far.Env...) + ` /bin/sh -c "$1"`
	testkit.WriteFile(t, p.carrier, script+"\n")
	return p
}

// linked has heed on the host's PATH, which saves copying it.
func linked(t *testing.T, far ...testkit.Option) pair {
	t.Helper()
	p := preparePair(t, append(far, testkit.WithEnv("PATH="+filepath.Dir(testkit.Program(t))+":/usr/bin:/bin"))...)
	p.must("host", "add", "box", "--via", "sh "+p.carrier)
	return p
}

func (p pair) must(args ...string) string {
	p.t.Helper()
	stdout, stderr, code := p.local.Run(args...)
	if code != 0 {
		p.t.Fatalf("heed %q gave %d: %s%s", args, code, stdout, stderr)
	}
	return stdout
}

func (p pair) expect(wantCode int, wantError string, args ...string) {
	p.t.Helper()
	if _, stderr, code := p.local.Run(args...); code != wantCode || !strings.Contains(stderr, wantError) {
		p.t.Errorf("heed %q gave %d: %s\nwant %d: %s", args, code, stderr, wantCode, wantError)
	}
}

func (p pair) awaitState(state api.HostState) {
	p.t.Helper()
	testkit.Eventually(p.t, "the host is "+string(state), func() bool {
		hosts, _ := p.local.Client.Hosts(p.t.Context())
		return len(hosts) == 1 && hosts[0].State == state
	})
}

// cut ends the link, which stays down until restore.
func (p pair) cut() {
	p.t.Helper()
	testkit.WriteFile(p.t, p.carrier+".down", "")
	written, err := os.ReadFile(p.carrier + ".pid")
	testkit.Must(p.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	testkit.Must(p.t, err)
	testkit.Must(p.t, syscall.Kill(pid, syscall.SIGKILL))
	p.awaitState(api.HostConnecting)
}

func (p pair) restore() {
	p.t.Helper()
	testkit.Must(p.t, os.Remove(p.carrier+".down"))
}

func (p pair) awaitRows(count int) {
	p.t.Helper()
	testkit.Eventually(p.t, "the host's terminals are known here", func() bool {
		terminals, _ := p.local.Client.HostTerminals(p.t.Context(), "box")
		return len(terminals) == count
	})
}

func TestAHostIsAddedUninstalledAndForgottenOnlyAfterAYes(t *testing.T) {
	t.Parallel()
	p := preparePair(t)
	if listed := p.must("host", "ls", "--json"); listed != "[]\n" {
		t.Errorf("no hosts are listed as %q", listed)
	}
	p.expect(1, "--yes", "host", "add", "box", "--via", "sh "+p.carrier)
	user := p.local.Open(api.NewTerminal{Cols: 200, Run: "heed host add box --via 'sh " + p.carrier + "'; echo added-$?"})
	p.local.AwaitText(user, "[y/N]")
	p.local.Type(user, "y\r")
	p.local.AwaitText(user, "added-0")
	var hosts []map[string]any
	testkit.Must(t, json.Unmarshal([]byte(p.must("host", "ls", "--json")), &hosts))
	if len(hosts) != 1 || hosts[0]["name"] != "box" || hosts[0]["state"] != "connected" || hosts[0]["version"] == "" || hosts[0]["error"] != "" {
		t.Errorf("the hosts are %v", hosts)
	}
	if stdout, stderr, code := p.local.Run("host", "connect", "box"); code != 0 || stdout+stderr != "" {
		t.Errorf("connecting in a script gave %d: %q", code, stdout+stderr)
	}

	id := p.far.Open(api.NewTerminal{Name: "server", Command: []string{"sleep", "1000"}})
	p.far.Await(id, "it runs", func(terminal api.Terminal) bool { return terminal.Program == "sleep" })
	p.expect(1, "sleep", "host", "uninstall", "box")
	p.local.Type(user, "clear; heed host uninstall box; echo removed-$?\r")
	p.local.AwaitText(user, "End every terminal on box, and remove heed")
	p.local.Type(user, "y\r")
	p.local.AwaitText(user, "removed-0")
	testkit.AwaitFile(t, filepath.Join(p.far.HeedHome, "program", "heed"), false)
	p.expect(0, "only forgotten box", "host", "rm", "box")
	p.expect(1, `there is no host "box"`, "host", "rm", "box")
}

func TestWhatCannotBeAHostOrRunOnOneIsWrongUsage(t *testing.T) {
	t.Parallel()
	p := pair{t: t, local: testkit.Prepare(t)}
	for line, message := range map[string]string{
		"host add -oProxyCommand=x":        "cannot start with a dash",
		"host add box -- -oProxyCommand=x": "cannot start with a dash",
		"host add box --via=":              "--via takes a command",
		"--host":                           "needs an argument",
		"--host box":                       "needs a command",
		"--host box --":                    "needs a command",
		"--host a --host b ls":             "needs a command",
		"--host= ls":                       "takes a host's name",
		"--host -x ls":                     "takes a host's name",
		"ls --host box":                    "must come first",
		"--host box host ls":               "`heed host` cannot be run",
		"--host box hook claude stop":      "`heed hook` cannot be run",
		"--host box report busy":           "`heed report` cannot be run",
		"--host box link":                  "`heed link` cannot be run",
		"--host=box daemon run":            "`heed daemon run` cannot be run",
		"--host box daemon serve":          "`heed daemon serve` cannot be run",
	} {
		p.expect(2, message, strings.Fields(line)...)
	}
	if _, err := p.local.Client.Daemon(t.Context()); err == nil {
		t.Error("wrong usage started a daemon")
	}
}

func TestAllHostsAreListedAndCheckedAlsoWhileOneIsDown(t *testing.T) {
	t.Parallel()
	p := linked(t, testkit.WithFile("bin/claude", "#!/bin/sh\n"))
	testkit.Must(t, os.Chmod(filepath.Join(p.far.Home, "bin", "claude"), 0o700))
	here := p.local.Open(api.NewTerminal{Name: "here", Command: []string{"cat"}})
	there := p.far.Open(api.NewTerminal{Name: "there", Command: []string{"cat"}})
	p.awaitRows(1)
	checkList := func(wantWarning string) {
		t.Helper()
		stdout, stderr, code := p.local.Run("ls", "--all-hosts", "--json")
		var rows []map[string]any
		testkit.Must(t, json.Unmarshal([]byte(stdout), &rows))
		if code != 0 || len(rows) != 2 || rows[0]["id"] != here || rows[0]["host"] != "" || rows[1]["id"] != there || rows[1]["host"] != "box" ||
			!strings.Contains(stderr, wantWarning) || (wantWarning == "") != (stderr == "") {
			t.Errorf("the list gave %d: %s%s", code, stdout, stderr)
		}
	}
	checkList("")
	if lines := strings.Split(p.must("ls", "--all-hosts"), "\n"); !strings.HasPrefix(lines[1], there+"\tthere\t") || !strings.HasSuffix(lines[1], "\tbox") {
		t.Errorf("the rows are %q", lines)
	}
	if plain := p.must("ls", "--json"); strings.Contains(plain, there) || strings.Contains(plain, `"host"`) {
		t.Errorf("a plain ls printed %s", plain)
	}
	for typed, offered := range map[string]string{"--host ": "box\t", "host rm ": "box\t", "--host box read ": "there\t"} {
		if choices := p.must(slices.Concat([]string{"__complete"}, strings.Split(typed, " "))...); !strings.Contains(choices, offered) {
			t.Errorf("after %q, Tab offers %q", typed, choices)
		}
	}
	checkDoctor := func(args string, wanted ...string) string {
		t.Helper()
		stdout, stderr, _ := p.local.Run(strings.Fields(args)...)
		for _, text := range wanted {
			if !strings.Contains(stdout, text) {
				t.Errorf("heed %s lacks %q:\n%s%s", args, text, stdout, stderr)
			}
		}
		return stdout
	}
	checkDoctor("doctor", "ok\tHost box\tConnected", "ok\tbox: Version", "box: Clock", "ok\tbox: Claude Code", "`heed --host box hooks enable`")
	if printed := checkDoctor("--host box doctor", "ok\tTest report", "`heed --host box hooks enable`"); strings.Contains(printed, "Banner") {
		t.Errorf("the host tried a banner:\n%s", printed)
	}

	p.cut()
	checkList("box is not connected (connecting), so its rows are the last that were heard")
	checkDoctor("doctor", "FAIL\tHost box\tNot connected")
	p.expect(1, "nothing was done, since box is not connected", "--host", "box", "close", there)
}

func TestTheNamesInSSHsConfigAreOffered(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile(".ssh/config", "Host build *.corp\nInclude more\n"), testkit.WithFile(".ssh/more", "Host=gpu\r\n"))
	if names, err := d.Client.SSHHosts(t.Context()); fmt.Sprint(names) != "[build gpu]" {
		t.Errorf("the names are %q (%v)", names, err)
	}
}
