package release

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

// eachWay runs a test after an update, when the release's daemon still runs, and
// after going back to the release, when the current daemon does.
func eachWay(t *testing.T, test func(t *testing.T, daemon, cli build)) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		t.Run("its daemon", func(t *testing.T) { test(t, release, current) })
		t.Run("its heed", func(t *testing.T) { test(t, current, release) })
	})
}

func TestVerbsWorkAcrossVersions(t *testing.T) {
	eachWay(t, func(t *testing.T, daemon, cli build) {
		m := newMachine(t, daemon)
		m.Launch()
		m.workingAgent("restored")
		m.Stop()
		m.Launch()
		pid := m.DaemonPID()
		m.install(cli)

		m.heed("resume", "restored")
		m.AwaitText("restored", "[--resume roof-1]")
		m.terminalVerbs()
		m.attachVerb()
		m.statusVerbs()
		m.agentVerbs()
		m.sendAndWait()
		m.workspaceVerbs()
		m.settingsVerbs()
		if m.DaemonPID() != pid {
			t.Error("a verb has replaced the daemon")
		}
		m.heed("daemon", "stop")
		m.heedExits(1, "daemon", "status")
	})
}

func TestRestartAfterAnUpdateResumesTheAgents(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := restartAcross(t, release, current)
		m.AwaitText("agent", "[--resume roof-1]")
	})
}

// A release need not understand all that a later Heed has stored, such as scrollback, but it must not destroy that.
func TestRestartAfterGoingBackKeepsTheTabs(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := restartAcross(t, current, release)
		m.heedPrints("agent", "ls")
		m.heed("daemon", "stop")
		m.install(current)
		m.heed("daemon", "start")
		m.AwaitText("agent", "stand-in is up")
	})
}

func restartAcross(t *testing.T, from, to build) *machine {
	m := newMachine(t, from)
	m.heed("daemon", "start")
	m.workingAgent("agent")
	pid := m.DaemonPID()
	m.install(to)
	m.heed("daemon", "restart", "--yes")
	if m.DaemonPID() == pid {
		t.Error("the daemon is the same")
	}
	return m
}

func (m *machine) terminalVerbs() {
	id := m.shell("first", "--size", "100x30")
	m.heed("rename", id, "sums")
	m.heed("type", "sums", "echo $((6 * 7))\r")
	m.AwaitText(id, "42")
	m.heedPrints("42", "read", "sums")
	m.heedPrints("42", "read", "sums", "--lines", "100")
	m.heedPrints("sums", "ls")
	isListed := func(t api.Terminal) bool { return t.ID == id && t.Name == "sums" && t.Cols == 100 }
	if listed := heedJSON[[]api.Terminal](m, "ls"); !slices.ContainsFunc(listed, isListed) {
		m.t.Errorf("heed ls gives %+v", listed)
	}

	window := result(m.Client.WindowEvents(m.t.Context())).of(m.t)
	m.heed("focus", "sums")
	window.Close()
	if selected := result(m.Client.Layout(m.t.Context())).of(m.t).SelectedTabID; selected != m.Terminal(id).TabID {
		m.t.Errorf("after heed focus, tab %q is selected", selected)
	}
	m.heed("close", "sums")
	m.heedExits(1, "read", "sums")

	m.heed("new", "--name", "fails", "--", "sh", "-c", "exit 7")
	m.heedExits(4, "wait", "fails", "--timeout", "1m")
}

func (m *machine) attachVerb() {
	inner := m.shell("inner")
	m.heed("type", inner, "echo before$((1 + 1))\r")
	outer := m.shell("outer")
	m.heed("type", outer, "heed attach inner; echo \"detached with $?.\"\r")
	m.AwaitText(outer, "before2")
	m.heed("type", outer, "echo during$((1 + 2))\r")
	m.AwaitText(inner, "during3")
	m.AwaitText(outer, "during3")
	m.heed("type", outer, "\x1c")
	m.AwaitText(outer, "detached with 0.")
}

func (m *machine) statusVerbs() {
	id := m.shell("script")
	m.heed("type", id, "heed report awaiting; read answer; heed report busy; heed report idle\r")
	m.heed("wait", id, "--for", "blocked", "--timeout", "1m")
	m.heedExits(3, "wait", id)
	m.heedExits(124, "wait", id, "--for", "finished", "--timeout", "10ms")
	m.heedPrints("report awaiting", "explain", id)

	events := m.Command("events", "--all")
	lines := bufio.NewReader(result(events.StdoutPipe()).of(m.t))
	testkit.Must(m.t, events.Start())
	defer func() {
		_ = events.Process.Kill()
		_ = events.Wait()
	}()
	if first := result(lines.ReadString('\n')).of(m.t); !strings.Contains(first, `"snapshot"`) {
		m.t.Errorf("heed events begins with %s", first)
	}
	m.heed("type", id, "yes\r")
	m.heed("wait", id, "--for", "finished", "--timeout", "1m")
	for line := ""; !strings.Contains(line, `"attention":"finished"`); {
		line = result(lines.ReadString('\n')).of(m.t)
	}
}

func (m *machine) agentVerbs() {
	id := m.workingAgent("agent")
	message := heedJSON[api.Message](m, "send", id, "paint the door")
	if message.Receipt != api.ReceiptParked {
		m.t.Errorf("heed send gives %+v", message)
	}
	m.heed("messages", "edit", message.ID, "paint the gate")
	m.heedPrints("paint the gate", "messages", "ls", id)
	m.heedExits(124, "messages", "wait", message.ID, "--timeout", "10ms")
	m.heed("messages", "cancel", message.ID)
	m.heedExits(1, "messages", "wait", message.ID)

	m.heed("type", id, "hook Stop\r")
	m.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
}

func (m *machine) sendAndWait() {
	agent := fakeagent.Start(m.t, m.Daemon)
	var reply strings.Builder
	send := m.Command("send", agent.ID, "mend the roof", "--wait", "--timeout", "1m")
	send.Stdout = &reply
	testkit.Must(m.t, send.Start())
	agent.AwaitPrompts("mend the roof")
	agent.Do(fakeagent.Finish, "It is mended.")
	if err := send.Wait(); err != nil || !strings.Contains(reply.String(), "It is mended.") {
		m.t.Errorf("heed send --wait prints %q, and ends with %v", &reply, err)
	}
}

func (m *machine) workspaceVerbs() {
	m.heed("workspace", "add", gittest.Repository(m.t))
	m.heed("workspace", "rename", "shop", "store")
	m.heed("workspace", "setup", "store", "true")
	m.heed("workspace", "move", "inner", "store")
	m.heed("wait", m.heed("workspace", "worktree", "add", "store", "fix/login"), "--timeout", "1m")
	workspaces := heedJSON[[]api.Workspace](m, "workspace", "ls")
	if len(workspaces) != 2 || workspaces[0].ID != m.Terminal("inner").WorkspaceID || workspaces[1].Branch != "fix/login" {
		m.t.Errorf("heed workspace ls gives %+v", workspaces)
	}
	m.heed("workspace", "worktree", "rm", "fix/login")
	m.heed("workspace", "rm", "store")
	if left := heedJSON[[]api.Workspace](m, "workspace", "ls"); len(left) != 0 {
		m.t.Errorf("these workspaces are left: %+v", left)
	}
}

func (m *machine) settingsVerbs() {
	m.heed("config", "set", "scrollback", "54321")
	m.heedPrints("54321", "config", "get", "scrollback")
	m.heed("hooks", "enable")
	m.wantHooksInstalled()
	m.heed("hooks", "disable")
	m.heedPrints(m.Paths().Socket, "daemon", "status")
	m.heedPrints("inner", "__complete", "read", "")

	// This machine has no desktop, so some checks fail. The one that makes a report with heed must not.
	if checks := m.heedExits(1, "doctor"); !strings.Contains(checks, "ok\tTest report") {
		m.t.Errorf("heed doctor prints:\n%s", checks)
	}
}
