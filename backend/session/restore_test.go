package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func withState(t *testing.T, name, content string) testkit.Option {
	t.Helper()
	return func(d *testkit.Daemon) { testkit.WriteFile(t, d.StatePath(name), content) }
}

func sampleTabs(t *testing.T) testkit.Option {
	t.Helper()
	sample, err := os.ReadFile("testdata/tabs-v1.json")
	testkit.Must(t, err)
	return withState(t, "tabs.json", string(sample))
}

func TestEverythingComesBackAfterAKill(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("project/file", ""))
	d.OpenShell()
	left := d.Open(api.NewTerminal{Name: "left", Run: "cd project; echo earlier-$((6*7)); heed report busy; heed report idle"})
	right := d.Open(api.NewTerminal{Beside: left, Split: api.DirectionRight, Cwd: "/usr"})
	before := d.AwaitStatus(left, api.StateIdle, api.AttentionFinished)
	testkit.Must(t, d.Client.ChangeTab(t.Context(), before.TabID, api.TabChange{Index: new(0), Selected: true}))
	layout, err := d.Client.Layout(t.Context())
	testkit.Must(t, err)
	d.Run("rename", right, "last change")
	testkit.AwaitStored(t, d.StatePath("tabs.json"), "last change")
	testkit.AwaitStored(t, d.StatePath("scrollback", left), "earlier-42")

	d.Kill()
	d.Launch()
	events := d.Record()
	if !reflect.DeepEqual(events.Snapshot.Layout, layout) {
		t.Errorf("the layout is %+v, want %+v", events.Snapshot.Layout, layout)
	}
	after := d.Terminal(left)
	if after.Name != "left" || after.Cwd != d.Home+"/project" || after.Attention != api.AttentionFinished || after.PID == before.PID || d.Terminal(right).Cwd != "/usr" {
		t.Errorf("restored %+v and %+v", after, d.Terminal(right))
	}
	d.AwaitText(left, "earlier-42")
	for _, path := range []string{d.StatePath("tabs.json"), d.StatePath("scrollback", left)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is %v (%v)", path, info, err)
		}
	}
}

func TestTheFirstFormatOfTabsOpens(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, sampleTabs(t))
	layout, err := d.Client.Layout(t.Context())
	if err != nil || len(layout.Tabs) != 1 || layout.Tabs[0].Root.Ratio != 0.3 || !layout.Tabs[0].Zoomed || layout.Tabs[0].ActiveTerminalID != "5f6a7b8c9d" {
		t.Fatalf("the layout is %+v (%v)", layout, err)
	}
	first, second := d.Terminal("fix checkout"), d.Terminal("5f6a")
	offer := api.ResumeOffer{Agent: "claude", AgentName: "Claude Code", Command: "claude --model opus --resume " + testkit.ConversationID, Exact: true}
	if first.Attention != api.AttentionFinished || first.Cols != 100 || first.Resume == nil || *first.Resume != offer {
		t.Errorf("the first terminal is %+v, offering %+v", first, first.Resume)
	}
	if !second.Muted || second.Cwd != "/usr" {
		t.Errorf("the second terminal is %+v", second)
	}
	d.Type(second.ID, "echo stage-$STAGE\r")
	d.AwaitText(second.ID, "stage-test")
}

func TestADamagedFileIsSetAsideAndANewerOneIsLeftAlone(t *testing.T) {
	t.Parallel()
	for cause, content := range map[string]string{"damaged": `{"version":1,"data":{"tabs":[{"id"`, "newer": `{"version":99,"data":{}}`} {
		d := testkit.Start(t, withState(t, "tabs.json", content), withState(t, "scrollback/0a1b2c3d4e", "kept"))
		d.AwaitProblem(cause)
		d.OpenShell()
		d.Stop()
		files, _ := filepath.Glob(d.StatePath("tabs*"))
		if want := map[string]int{"damaged": 2, "newer": 1}[cause]; len(files) != want {
			t.Fatalf("%s: the files are %v", cause, files)
		}
		testkit.AwaitStored(t, files[len(files)-1], content)
		testkit.AwaitStored(t, d.StatePath("scrollback", "0a1b2c3d4e"), "kept")
	}
}

func TestDamagedScrollbackCostsNoTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, sampleTabs(t), withState(t, "scrollback/0a1b2c3d4e", "not a history"))
	d.AwaitProblem("set aside")
	d.AwaitText("fix checkout", testkit.Prompt)
	aside, _ := filepath.Glob(d.StatePath("scrollback", "0a1b2c3d4e?*"))
	if len(aside) == 0 {
		t.Fatal("the damaged file is gone")
	}
	testkit.AwaitStored(t, aside[0], "not a history")
}

func TestAMissingShellLosesNoTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, sampleTabs(t), testkit.WithConfig(`shell = "/no/such/shell"`))
	d.AwaitProblem("kept for later")
	if _, stderr, code := d.Run("new"); code != 1 || !strings.Contains(stderr, "/no/such/shell") {
		t.Errorf("heed new gave %d: %s", code, stderr)
	}
	d.Open(api.NewTerminal{Command: []string{"cat"}})
	d.Stop()
	d.Launch()
	d.Run("config", "set", "shell", "")
	d.AwaitText("fix checkout", testkit.Prompt)
}

func TestScrollbackGoesWithItsTabOrTheSetting(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	closed, kept := d.OpenShell(), d.OpenShell()
	testkit.AwaitFile(t, d.StatePath("scrollback", closed), true)
	testkit.AwaitFile(t, d.StatePath("scrollback", kept), true)
	d.Run("close", closed)
	testkit.AwaitFile(t, d.StatePath("scrollback", closed), false)
	d.Run("config", "set", "saveScrollback", "false")
	d.Type(kept, "echo secret-$((6*7))\r")
	d.AwaitText(kept, "secret-42")
	d.Stop()
	if files, _ := os.ReadDir(d.StatePath("scrollback")); len(files) > 0 {
		t.Errorf("left on disk: %v", files)
	}
}

// killedMidConversation leaves a restored terminal whose agent had moved on to a second conversation.
func killedMidConversation(t *testing.T, options ...testkit.Option) (*testkit.Daemon, string) {
	t.Helper()
	d := testkit.Start(t, append(options, testkit.WithFile("bin/claude", testkit.FakeClaude), testkit.WithFile("my project/file", ""))...)
	id := d.Open(api.NewTerminal{Run: "cd 'my project'; claude --model opus 'the first prompt'"})
	d.AwaitText(id, "started in")
	d.Type(id, "11111111-2222-4333-8444-555555555555\r"+testkit.ConversationID+"\r")
	testkit.AwaitStored(t, d.StatePath("tabs.json"), testkit.ConversationID)
	d.Kill()
	return d, id
}

const resumedLine = "started in my project with: --resume " + testkit.ConversationID + " --model opus"

func TestResumeTakesUpTheLatestConversationIdleAndSilent(t *testing.T) {
	t.Parallel()
	d, id := killedMidConversation(t)
	d.Launch()
	d.Stop() // an offer that nobody took outlives another restart
	d.Launch()
	events := d.Record()
	if _, stderr, code := d.Run("resume", "--all"); code != 0 {
		t.Fatal(stderr)
	}
	d.AwaitText(id, resumedLine)
	if terminal := d.AwaitStatus(id, api.StateIdle, api.AttentionNone); terminal.Resume != nil || len(events.Of(api.EventNotify)) > 0 {
		t.Errorf("the terminal is %+v, after %v", terminal, events.Of(api.EventNotify))
	}
	d.Stop() // the agent has not named its conversation again, and it is still known
	d.Launch()
	if offer := d.Terminal(id).Resume; offer == nil || !strings.HasSuffix(offer.Command, "claude --resume "+testkit.ConversationID+" --model opus") {
		t.Errorf("the second offer is %+v", offer)
	}
}

func TestResumeCanBeAutomatic(t *testing.T) {
	t.Parallel()
	d, id := killedMidConversation(t, testkit.WithConfig("autoResume = true"))
	d.Launch()
	d.AwaitText(id, resumedLine)
}

func TestAFailedResumeLeavesAShellAndAMessage(t *testing.T) {
	t.Parallel()
	d, id := killedMidConversation(t)
	testkit.WriteFile(t, d.Home+"/broken", "")
	d.Launch()
	testkit.Must(t, d.Client.Resume(t.Context(), id))
	d.AwaitProblem("could not resume Claude Code")
	d.AwaitText(id, "No conversation found\n"+testkit.Prompt)
	if d.Terminal(id).Resume == nil {
		t.Fatal("the offer is gone")
	}
	testkit.Must(t, d.Client.DeclineResume(t.Context(), id))
	if offer := d.Terminal(id).Resume; offer != nil {
		t.Errorf("the declined offer is still %+v", offer)
	}
}

func TestAShellThatTheSystemEndsBeforeTheDaemonKeepsItsTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile(".bash_profile", "trap 'exit 0' HUP; echo trapped; while sleep 0.05; do :; done"))
	id := d.Open(api.NewTerminal{})
	d.AwaitText(id, "trapped")
	testkit.Must(t, syscall.Kill(d.Terminal(id).PID, syscall.SIGHUP))
	d.Await(id, "it has exited", func(terminal api.Terminal) bool { return terminal.Exited })
	d.Stop()
	d.Launch()
	if terminal := d.Terminal(id); terminal.Exited {
		t.Errorf("the restored terminal is %+v", terminal)
	}
}

func TestTheMessageOfAFailedResumeGoesWithItsTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, sampleTabs(t), testkit.WithConfig("autoResume = true"), testkit.WithFile("bin/claude", "#!/bin/sh\nexit 1\n"))
	d.AwaitProblem("could not resume")
	testkit.Must(t, d.Client.CloseTerminal(t.Context(), "fix checkout"))
	testkit.Eventually(t, "the problem goes", func() bool { problems, err := d.Client.Problems(t.Context()); return err == nil && len(problems) == 0 })
}

func TestStoredMessagesWaitForALateTabAndGoWithALostOne(t *testing.T) {
	t.Parallel()
	stored := func(id, terminalID string) testkit.Option {
		return withState(t, "messages/"+id+".json", fmt.Sprintf(`{"version":1,"data":{"id":%q,"terminalId":%q,"text":"hello","agent":"claude"}}`, id, terminalID))
	}
	d := testkit.Start(t, sampleTabs(t), stored("late", "0a1b2c3d4e"), stored("lost", "ffffffffff"), testkit.WithConfig(`shell = "/no/such/shell"`))
	testkit.AwaitFile(t, d.StatePath("messages", "lost.json"), false)
	d.Run("config", "set", "shell", "")
	d.Await("0a1b2c3d4e", "its message is parked again", func(terminal api.Terminal) bool { return terminal.Parked == 1 })
}

func TestRunAgainNeverStopsHeed(t *testing.T) {
	t.Parallel()
	d := shellKits[0].start(t, "")
	later := d.Open(api.NewTerminal{Run: "cat; heed daemon stop"})
	d.Await(later, "cat runs", func(terminal api.Terminal) bool { return terminal.Program == "cat" })
	stopper := d.OpenShell()
	_ = d.Client.Type(t.Context(), stopper, "heed daemon stop\r") // the stop may overtake the answer
	testkit.AwaitFile(t, d.Paths().Socket, false)
	d.Stop()
	d.Launch()
	if offered := d.Terminal(stopper).Rerun; offered != "" {
		t.Errorf("the terminal offers %q", offered)
	}
	if terminal := d.Terminal(later); terminal.Rerun == "" || !strings.Contains(terminal.RerunDoubt, "may stop Heed") {
		t.Errorf("the other terminal is %+v", terminal)
	}
}

func TestAReopenedTabSaysThatItsClosingCutTheTurnOff(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "").enter("claude")
	a.Type(a.id, "work\r")
	working := a.AwaitStatus(a.id, api.StateWorking, api.AttentionNone)
	testkit.Must(t, a.Client.CloseTab(t.Context(), working.TabID))
	reopened, err := a.Client.ReopenTab(t.Context())
	testkit.Must(t, err)
	if said := fmt.Sprint(reopened.Resume); !strings.Contains(said, "in the middle of a turn when its tab was closed") {
		t.Errorf("the offer is %s", said)
	}
}
