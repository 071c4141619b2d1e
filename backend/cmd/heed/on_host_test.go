package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/hosts/verbs"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// script runs a line of bash on the viewer's machine.
func (p pair) script(line string) string {
	p.t.Helper()
	shell := exec.CommandContext(p.t.Context(), "bash", "-c", `heed() { "$0" "$@"; }; `+line, p.local.CLI)
	shell.Env, shell.Dir = p.local.Env, p.local.Home
	output, err := shell.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// openBusy opens a terminal on the host that works until it gets a line, and then needs input.
func (p pair) openBusy() string {
	p.t.Helper()
	id := p.far.Open(api.NewTerminal{Name: "agent", Command: []string{"sh", "-c", "heed report busy; read a; heed report awaiting; read b"}})
	p.far.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	return id
}

// awaitVerbs waits for a count of the processes that run a verb on the host.
func (p pair) awaitVerbs(count int) {
	p.t.Helper()
	testkit.Eventually(p.t, "the verbs on the host are counted", func() bool {
		found := 0
		for _, pid := range process.All() {
			if info, _ := process.Inspect(pid); slices.Contains(info.Argv, verbs.Argument) && loginenv.Get(process.Environ(pid), "HOME") == p.far.Home {
				found++
			}
		}
		return found == count
	})
}

func TestAVerbRunsOnTheHostWithItsArgumentsStreamsAndExitCode(t *testing.T) {
	t.Parallel()
	p := linked(t)
	const odd = "$(touch x) 'a b' *"
	id := strings.TrimSpace(p.must("--host", "box", "new", "--name", odd, "--", "sh", "-c",
		`stty raw -echo; echo "[$1|$VIEWERS_OWN]"; exec cat >typed`, "sh", "--host"))
	p.far.AwaitText(id, "[--host|]")
	if terminal := p.far.Terminal(id); terminal.Name != odd || terminal.Cwd != p.far.Home {
		t.Errorf("the terminal is %+v", terminal)
	}
	p.expect(1, "nowhere", "--host", "box", "read", "nowhere")
	p.expect(2, "unknown command", "--host", "box", "of-a-newer-heed")
	p.expect(124, "timed out after 10ms", "--host", "box", "wait", id, "--timeout", "10ms")

	printed := p.script(`printf '%s\n' --host $'\xff' | while LC_ALL=C read -r word; do heed --host box type ` + id + ` "$word"; done
		heed --host box type ` + id + ` </dev/null
		head -c 1100000 /dev/zero | tr '\0' x | heed --host box type ` + id + `
		heed --host box ls | cut -f 1`)
	if printed != id+"\n" {
		t.Errorf("the script printed %q", printed)
	}
	testkit.Eventually(t, "all that was typed arrives", func() bool {
		typed, _ := os.ReadFile(filepath.Join(p.far.Home, "typed"))
		return string(typed) == "--host\xff"+strings.Repeat("x", 1100000)
	})
}

func TestOnATerminalAVerbOnAHostAsksAttachesAndIsInterrupted(t *testing.T) {
	t.Parallel()
	repository := gittest.Repository(t)
	p := linked(t)
	agent := p.openBusy()
	user := p.local.Open(api.NewTerminal{Cols: 200, Run: "heed --host box ls"})
	p.local.AwaitText(user, "ID          TITLE")
	p.local.AwaitText(user, agent+"  agent")

	p.awaitVerbs(0)
	p.local.Type(user, "clear; for each in 1 2; do heed --host box wait agent; echo went-on-$each; done\r")
	p.awaitVerbs(1)
	p.local.Type(user, "\x03")
	p.awaitVerbs(0)
	p.local.AwaitText(user, "^C\n"+testkit.Prompt)
	p.local.Type(user, "echo code-$?\r")
	p.local.AwaitText(user, "code-130")

	p.must("--host", "box", "workspace", "add", repository, "--name", "app")
	task := strings.TrimSpace(p.must("--host", "box", "workspace", "worktree", "add", "app", "fix"))
	p.far.AwaitText(task, testkit.Prompt)
	p.far.Type(task, "echo made-$((6*7)) | tee unsaved\r")
	p.far.AwaitText(task, "made-42\n"+testkit.Prompt)
	p.local.Type(user, "clear; heed --host box workspace worktree rm fix; echo removed-$?\r")
	p.local.AwaitText(user, "On box: Remove the worktree? [y/N]")
	p.local.Type(user, "y\r")
	p.local.AwaitText(user, "removed-0")

	p.local.Type(user, "clear; heed --host box attach agent; echo back-$?\r")
	p.far.Await(agent, "it has the viewer's size", func(terminal api.Terminal) bool { return terminal.Cols == 200 })
	p.local.Type(user, "go\r")
	p.far.Await(agent, "it asks", func(terminal api.Terminal) bool { return terminal.State == api.StateBlocked })
	p.local.Type(user, "\x1c")
	p.local.AwaitText(user, "back-0")
	p.must("--host", "box", "focus", "agent")

	p.local.Type(user, "clear; heed --host box daemon stop; echo stopped-$?\r")
	p.local.AwaitText(user, "End every terminal on box? [y/N]")
	p.local.Type(user, "n\r")
	p.local.AwaitText(user, "stopped-1")
	p.far.Terminal(agent)
}

func TestADroppedLinkSendsNoHalfOfAVerbsInput(t *testing.T) {
	t.Parallel()
	p := linked(t)
	id := p.far.Open(api.NewTerminal{Command: []string{"cat"}})
	typing := p.local.Command("--host", "box", "type", id)
	var stderr bytes.Buffer
	typing.Stderr = &stderr
	stdin, err := typing.StdinPipe()
	testkit.Must(t, err)
	testkit.Must(t, typing.Start())
	_, err = stdin.Write(bytes.Repeat([]byte("half\n"), 300_000)) // more than a pipe holds, so the verb has read some
	testkit.Must(t, err)
	p.cut()
	if _ = typing.Wait(); typing.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "may or may not have been done") {
		t.Errorf("it ended with %v: %s", typing.ProcessState, &stderr)
	}
	p.awaitVerbs(0)
	p.far.Type(id, "after\r")
	p.far.AwaitText(id, "after")
	if screen := p.far.Screen(id); strings.Contains(screen, "half") {
		t.Errorf("the terminal got %s", screen)
	}
}

func TestWaitAndEventsCarryOnWhenTheLinkReturnsToTheSamePrograms(t *testing.T) {
	t.Parallel()
	p := linked(t)
	agent := p.openBusy()
	events := startHeed(t, p.local, "--host", "box", "events", "--all")
	events.awaitOutput(`"state":"working"`)
	wait := startHeed(t, p.local, "--host", "box", "wait", "agent")
	p.awaitVerbs(1)
	p.cut()
	wait.awaitOutput("the link to box dropped")
	events.awaitOutput("the link to box dropped")
	p.far.Type(agent, "go\r")
	p.far.AwaitStatus(agent, api.StateBlocked, api.AttentionNeedsInput)
	p.restore()
	events.awaitOutput(`"activity":{"state":"blocked"`)
	wait.expectEnd(int(exitNeedsInput), "")

	p.awaitVerbs(0)
	wait = startHeed(t, p.local, "--host", "box", "wait", "agent", "--for", "unknown")
	p.awaitVerbs(1)
	p.cut()
	p.far.Stop()
	p.restore()
	wait.expectEnd(1, "the programs on box ended while the link was down")

	p.must("--host", "box", "daemon", "stop")
	events.expectEnd(1, "Heed on box was stopped")
	p.must("--host", "box", "daemon", "start")
	p.must("--host", "box", "daemon", "status")
}

func TestWhatAHostPrintsToATerminalStaysTextHoweverItIsCut(t *testing.T) {
	const printed, want = "a\x1b]52;c;eA==\a\r世\u009b2J\x9b\tb\n", "a]52;c;eA==世2J\ufffd\tb\n"
	for cut := range len(printed) {
		var shown bytes.Buffer
		filter := withoutControls(&shown)
		for _, part := range []string{printed[:cut], printed[cut:]} {
			_, err := filter.Write([]byte(part))
			testkit.Must(t, err)
		}
		if shown.String() != want {
			t.Errorf("cut at %d, it shows %q", cut, &shown)
		}
	}
}
