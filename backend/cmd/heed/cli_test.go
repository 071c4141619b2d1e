package main

import (
	"bufio"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestEventsPrintsTransitionsAsJSONLines(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Name: "looper", Command: []string{"sh", "-c", "while :; do heed report busy; heed report idle; sleep 0.1; done"}})
	events := d.Command("events")
	output, err := events.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, events.Start())
	line, err := bufio.NewReader(output).ReadBytes('\n')
	testkit.Must(t, err)
	_ = events.Process.Kill()
	_ = events.Wait()

	var event api.Event
	var fields map[string]any
	testkit.Must(t, json.Unmarshal(line, &event))
	testkit.Must(t, json.Unmarshal(line, &fields))
	if len(fields) != 6 || fields["type"] != "activity" || fields["terminalId"] != id || fields["name"] != "looper" || fields["cwd"] != d.Home ||
		event.Activity.State == event.Previous.State || event.Activity.ChangedAt.IsZero() || event.Previous.ChangedAt.IsZero() {
		t.Errorf("the line is %s", line)
	}
}

func TestTenStartsAtOnceOverAStaleSocketShareOneDaemon(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	testkit.Must(t, d.Paths().Create())
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.Paths().Socket})
	testkit.Must(t, err)
	stale.SetUnlinkOnClose(false)
	stale.Close()

	var starts sync.WaitGroup
	for range 10 {
		starts.Go(func() {
			if output, err := d.Command("new", "cat").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	starts.Wait()
	if terminals, err := d.Client.Terminals(t.Context()); len(terminals) != 10 {
		t.Errorf("the daemon has %d terminals (%v)", len(terminals), err)
	}
}

func TestADaemonThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	testkit.Must(t, os.MkdirAll(d.Paths().Lock, 0o700))
	if _, stderr, code := d.Run("ls"); code != 1 || !strings.Contains(stderr, d.Paths().Lock) {
		t.Errorf("heed ls gave %d: %s", code, stderr)
	}
}

func TestAFoldersNameStaysTextInTheList(t *testing.T) {
	t.Parallel()
	const folder = "a\x1b[2Jb\nc\u009bd"
	d := testkit.Start(t, testkit.WithFile(folder+"/file", ""))
	d.Open(api.NewTerminal{Cwd: "~/" + folder, Command: []string{"cat"}})
	if stdout, _, _ := d.Run("ls"); !strings.Contains(stdout, "/a[2Jb cd\t") || strings.Count(stdout, "\n") != 1 {
		t.Errorf("heed ls printed %q", stdout)
	}
}

func TestOnATerminalTheListIsAnAlignedTable(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Name: "世界 wide", Run: "heed ls"})
	d.AwaitText(id, "ID          TITLE      AGENT  STATUS   FOR")
	d.AwaitText(id, id+"  世界 wide  -      unknown  ")
}

func TestOnANarrowTerminalTheListKeepsOneLineForEach(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Name: "世界世界世界世界", Cols: 20, Command: []string{"sh", "-c", "heed ls; echo end; read x"}})
	d.AwaitText(id, id+"  世界世…\nend")
}

func TestAttachUsesATerminalFromAnotherAndHandsItBack(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	inner := d.Open(api.NewTerminal{Name: "inner", Run: "heed report busy; heed report idle"})
	d.AwaitStatus(inner, api.StateIdle, api.AttentionFinished)
	outer := d.Open(api.NewTerminal{Cols: 90, Rows: 20, Run: "heed attach inner; echo back-$?"})
	d.AwaitStatus(inner, api.StateIdle, api.AttentionNone)
	d.Await(inner, "it has the viewer's size", func(terminal api.Terminal) bool { return terminal.Cols == 90 && terminal.Rows == 20 })
	d.Type(outer, "echo from-outside-$((6*7))\r")
	d.AwaitText(inner, "from-outside-42")
	d.AwaitText(outer, "from-outside-42")
	d.Type(outer, "\x1c")
	d.AwaitText(outer, "[detached from inner]\nback-0")

	d.Type(inner, "clear; echo again-$((6*7))\r")
	d.Type(outer, "heed attach inner; echo second-$?\r")
	d.AwaitText(outer, "again-42")
	d.Run("close", "inner")
	d.AwaitText(outer, "[closed: inner]\nsecond-0")
}

func TestTerminalsInheritNoIgnoredSignalOrOpenFileFromTheDaemonsStarter(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	starter := exec.CommandContext(t.Context(), "sh", "-c", `trap '' TSTP; exec "$0" daemon start 7>held`, d.CLI)
	starter.Env, starter.Dir = d.Env, d.Home
	testkit.Must(t, starter.Run())
	id := d.Open(api.NewTerminal{Run: "[ -e /dev/fd/7 ] || echo closed-$?; sh -c 'kill -TSTP $$'"})
	d.AwaitText(id, "closed-1")
	d.AwaitText(id, "Stopped")
}

func TestALeftOverSocketVariableStopsNoStart(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t, testkit.WithEnv("HEED_HOME=", "HEED_SOCKET=/no/such/socket"))
	if _, stderr, code := d.Run("ls"); code != 0 {
		t.Errorf("heed ls gave %d: %s", code, stderr)
	}
}
