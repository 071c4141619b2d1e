package holder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/api/frame"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestTerminalsAndTabsAreAsTheyWere(t *testing.T) {
	eachWay(t, func(t *testing.T, replace func(*testkit.Daemon)) {
		d, ctx := testkit.Start(t, logsCalls), t.Context()
		blocked, working := fakeagent.Start(t, d), fakeagent.Start(t, d)
		blocked.Do(fakeagent.Work, "")
		blocked.Do(fakeagent.Ask, "")
		working.Do(fakeagent.Work, "")
		d.AwaitStatus(blocked.ID, api.StateBlocked, api.AttentionNeedsInput)
		d.AwaitStatus(working.ID, api.StateWorking, api.AttentionNone)
		pane := d.Open(api.NewTerminal{Name: "pane", Beside: working.ID, Split: api.DirectionRight, Cols: 77, Rows: 11})
		d.AwaitText(pane, testkit.Prompt)
		_, err := d.Client.ChangeTerminal(ctx, pane, api.TerminalChange{Muted: new(true)})
		testkit.Must(t, err)
		failed := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "exit 7"}})
		d.Await(failed, "it has exited", func(got api.Terminal) bool { return got.Exited })
		testkit.Must(t, d.Client.CloseTerminal(ctx, d.OpenShell()))
		testkit.Must(t, d.Client.Focus(ctx, pane))
		testkit.Eventually(t, "the request is announced", func() bool { return calls(d) == 1 })

		terminals, _ := d.Client.Terminals(ctx)
		layout, _ := d.Client.Layout(ctx)
		before := info(t, d)
		for range 2 {
			replace(d)
		}
		terminalsAfter, _ := d.Client.Terminals(ctx)
		layoutAfter, _ := d.Client.Layout(ctx)
		if diff := cmp.Diff(terminals, terminalsAfter) + cmp.Diff(layout, layoutAfter); diff != "" {
			t.Error(diff)
		}
		if after := info(t, d); after.PID == before.PID || after.HolderPID != before.HolderPID || after.URL != before.URL {
			t.Errorf("the daemon was %+v, and is %+v", before, after)
		}

		working.Do(fakeagent.Finish, "")
		d.AwaitStatus(working.ID, api.StateIdle, api.AttentionFinished)
		if got := settledCalls(t, d); got != 2 {
			t.Errorf("the user was called %d times, want once for the request and once for the finish", got)
		}
	})
}

func TestARestartKeepsHistoryAndAHalfTypedLine(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("saveScrollback = false"))
	closed, id := d.OpenShell(), d.OpenShell()
	d.Type(closed, "echo from-$((1+1))\r")
	d.AwaitText(closed, "from-2")
	testkit.Must(t, d.Client.CloseTerminal(t.Context(), closed))
	d.Type(id, "seq 300\r")
	d.AwaitText(id, "300\n"+testkit.Prompt)
	d.Type(id, "echo half-$((6*")
	d.AwaitText(id, "$((6*")
	before, _ := d.Client.Text(t.Context(), id, 1000)

	if stdout, stderr, code := d.Run("daemon", "restart"); code != 0 || stdout+stderr != "" {
		t.Fatalf("restart exited with %d: %s%s", code, stdout, stderr)
	}
	if after, _ := d.Client.Text(t.Context(), id, 1000); !slices.Equal(before, after) {
		t.Error(cmp.Diff(before, after))
	}
	d.Type(id, "7))\r")
	d.AwaitText(id, "half-42")
	reopened, err := d.Client.ReopenTab(t.Context())
	testkit.Must(t, err)
	d.AwaitText(reopened.ID, "from-2")
	if problems, _ := d.Client.Problems(t.Context()); len(problems) > 0 {
		t.Errorf("a planned restart raised %v", problems)
	}
}

func TestAShellsEnvironmentStaysValidWhenItsBuildIsRemoved(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	current := d.CLI
	d.CLI = copyBuild(t, d, "old/heed")
	d.Launch()
	id := d.OpenShell()
	testkit.Must(t, d.Client.HandOver(t.Context(), current))
	testkit.Must(t, os.RemoveAll(filepath.Dir(d.CLI)))

	d.Type(id, "\"$HEED_HOOK_CLI\" report busy\r")
	d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	d.Type(id, `curl -s "$HEED_TERMINAL_ACTIVITY_URL" -d "{\"terminalId\":\"$HEED_TERMINAL_ID\",\"token\":\"$HEED_ACTIVITY_TOKEN\",\"state\":\"needs-input\"}"`+"\r")
	d.AwaitStatus(id, api.StateBlocked, api.AttentionNeedsInput)
	d.Type(id, "heed daemon restart && echo from-$((2+2))\r")
	d.AwaitText(id, "from-4")
}

func TestATurnThatEndsInTheGapIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		request api.NewTerminal
		ending  string
	}{
		"by hooks":             {api.NewTerminal{Run: "claude"}, "hook PreToolUse; hook PostToolUse; hook Stop"},
		"by a status report":   {api.NewTerminal{Run: "claude"}, `printf '\033]7501;state=working\007\033]7501;state=done\007'`},
		"by hooks, and exits":  {api.NewTerminal{Run: "claude -p go"}, "hook Stop; touch ~/obeyed; exit"},
		"as the first process": {api.NewTerminal{Command: []string{"claude", "-p", "go"}}, "hook Stop; touch ~/obeyed; exit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t, logsCalls, puppet)
			id := d.Open(c.request)
			d.AwaitText(id, "puppet is up")
			order(t, d, "hook UserPromptSubmit")
			turn := d.AwaitStatus(id, api.StateWorking, api.AttentionNone).Turn

			inGap(t, d, func() { order(t, d, c.ending) })
			if got := d.AwaitStatus(id, api.StateIdle, api.AttentionFinished); got.Turn != turn {
				t.Errorf("turn %d has become turn %d", turn, got.Turn)
			}
			d.AwaitProblem("was started again")
			testkit.Eventually(t, "the finish is announced", func() bool { return calls(d) > 0 })
			d.Restart()
			if got := settledCalls(t, d); got != 1 {
				t.Errorf("the user was called %d times", got)
			}
		})
	}
}

func TestAProgramThatEndsInTheGapKeepsItsLastWordsAndItsExitCode(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, puppet)
	id := d.Open(api.NewTerminal{Command: []string{"claude"}})
	d.AwaitText(id, "puppet is up")
	pid := d.Terminal(id).PID
	inGap(t, d, func() {
		order(t, d, "echo last words; touch ~/obeyed; exit 42")
		awaitGone(t, pid)
	})
	d.AwaitText(id, "last words")
	for _, replace := range []func(){func() {}, d.Restart, d.Crash} {
		replace()
		if got := d.Await(id, "it has exited", func(got api.Terminal) bool { return got.Exited }); got.ExitCode != 42 || got.PID != pid {
			t.Errorf("the terminal is %+v", got)
		}
	}
}

func TestAnAgentThatLivedThroughARestartIsResumedAsItWasStarted(t *testing.T) {
	eachWay(t, func(t *testing.T, replace func(*testkit.Daemon)) {
		d := testkit.Start(t, testkit.WithFile("bin/claude", testkit.FakeClaude))
		id := d.Open(api.NewTerminal{Run: "ANTHROPIC_BASE_URL=http://own claude --model opus"})
		d.AwaitText(id, "started in")
		d.Type(id, testkit.ConversationID+"\r")
		testkit.AwaitStored(t, d.StatePath("tabs.json"), testkit.ConversationID)
		replace(d)
		d.Stop()
		d.Launch()
		offered := d.Terminal(id)
		if offered.Resume == nil || offered.ResumeDoubt != "" {
			t.Fatalf("the terminal is %+v", offered)
		}
		testkit.Must(t, d.Client.Resume(t.Context(), id))
		d.AwaitText(id, "ANTHROPIC_BASE_URL=http://own claude --resume "+testkit.ConversationID+" --model opus")
	})
}

func TestALineThatWaitsForThePromptIsTypedOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, replace func(*testkit.Daemon)) {
		d := testkit.Start(t, testkit.WithFile(".bash_profile", "PS1='ready$ '; until [ -e ~/go ]; do sleep 0.02; done"))
		id := d.Open(api.NewTerminal{Run: "echo once >> ~/ran; echo over-$?"})
		replace(d)
		testkit.WriteFile(t, filepath.Join(d.Home, "go"), "")
		d.AwaitText(id, "over-0")
		replace(d)
		d.Type(id, "echo ran-$(wc -l < ~/ran | tr -d ' ')-times\r")
		d.AwaitText(id, "ran-1-times")
	})
}

func TestARestartGivesAShellThatFailedToStartAnotherTry(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile(".bash_profile", "[ -e ~/mended ] || exit 3; PS1='ready$ '"))
	id := d.Open(api.NewTerminal{Name: "unlucky"})
	d.AwaitText(id, "before it could be used")
	testkit.WriteFile(t, filepath.Join(d.Home, "mended"), "")
	d.Restart()
	d.AwaitText("unlucky", testkit.Prompt)
}

func TestStoppingLeavesNoProcess(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*testkit.Daemon, api.DaemonInfo){
		"heed daemon stop":      func(d *testkit.Daemon, _ api.DaemonInfo) { d.Run("daemon", "stop") },
		"SIGTERM to the holder": func(_ *testkit.Daemon, of api.DaemonInfo) { _ = syscall.Kill(of.HolderPID, syscall.SIGTERM) },
		"SIGTERM to the daemon": func(_ *testkit.Daemon, of api.DaemonInfo) { _ = syscall.Kill(of.PID, syscall.SIGTERM) },
		"SIGKILL to the holder": func(_ *testkit.Daemon, of api.DaemonInfo) { _ = syscall.Kill(of.HolderPID, syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testkit.Prepare(t)
			d.Run("daemon", "start")
			shell := d.OpenShell()
			stubborn := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "trap '' HUP; echo deaf; exec sleep 1000"}})
			d.AwaitText(stubborn, "deaf")
			d.Restart()
			before, shellPID := info(t, d), d.Terminal(shell).PID
			programs := []int{shellPID, d.Terminal(stubborn).PID}

			stop(d, before)
			awaitGone(t, append(programs, before.PID, before.HolderPID)...)
			if listed, _, _ := d.Run("ls"); !strings.Contains(listed, shell) || !strings.Contains(listed, stubborn) {
				t.Errorf("the tabs that came back:\n%s", listed)
			}
			d.AwaitText(stubborn, "The programs above have ended")
		})
	}
}

// The program kills the daemon as it wakes to read the report, a little later in each round.
func TestAReportThatIsReadAsTheDaemonDiesStillCounts(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps what a daemon has read")
	}
	d := testkit.Start(t)
	const reporter = `while read -r state pid spins; do
		printf '\e]7501;state=%s\a' $state
		for ((i = 0; i < spins; i++)); do :; done
		[ -z "$pid" ] || kill -9 $pid
	done`
	id := d.Open(api.NewTerminal{Command: []string{"bash", "-c", reporter}})
	for round := range 20 {
		d.Type(id, "working\r")
		d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
		pid := d.DaemonPID()
		_ = d.Client.Type(t.Context(), id, fmt.Sprintf("done %d %d\r", pid, round*round)) // the answer may come too late
		awaitGone(t, pid)
		if got := d.AwaitStatus(id, api.StateIdle, api.AttentionFinished); got.Turn != round+1 {
			t.Fatalf("round %d was turn %d", round+1, got.Turn)
		}
	}
}

func TestAShellThatStillCannotStartCostsNoOtherPane(t *testing.T) {
	eachWay(t, func(t *testing.T, replace func(*testkit.Daemon)) {
		d := testkit.Start(t, testkit.WithFile("myshell", "#!/bin/sh\nexit 3\n"))
		shell := filepath.Join(d.Home, "myshell")
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"shell": shell})
		testkit.Must(t, err)
		living := d.Open(api.NewTerminal{Name: "living", Command: []string{"cat"}})
		unlucky := d.Open(api.NewTerminal{Beside: living, Split: api.DirectionRight})
		d.AwaitText(unlucky, "before it could be used")
		testkit.Must(t, os.Remove(shell))
		before, _ := d.Client.Layout(t.Context())
		replace(d)
		if after, _ := d.Client.Layout(t.Context()); !cmp.Equal(before, after) || d.Terminal("living").Exited || !d.Terminal(unlucky).Exited {
			t.Errorf("the layout was %+v, and is %+v", before, after)
		}
	})
}

func TestAPasteThatACrashCutsIsEnded(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"sh", "-c", `cd; stty raw -echo; echo set; until [ -e go ]; do sleep .01; done; exec cat >got`}})
	d.AwaitText(id, "set")
	d.Type(id, input.PasteStart+strings.Repeat("x", 200_000)+input.PasteEnd)
	d.Restart() // which puts the memo beyond doubt
	d.Crash()
	d.AwaitProblem("during a paste")
	testkit.WriteFile(t, filepath.Join(d.Home, "go"), "")
	d.Type(id, "next")
	testkit.AwaitStored(t, filepath.Join(d.Home, "got"), "x"+input.PasteEnd+"next")
}

func TestATerminalWithTwoViewsKeepsItsSize(t *testing.T) {
	t.Parallel()
	d, ctx := testkit.Start(t), t.Context()
	id := d.Open(api.NewTerminal{Command: []string{"bash", "-c", `trap 'stty size' WINCH; echo set; while sleep .01; do read -t 0 && read && echo "got $REPLY"; done`}})
	d.AwaitText(id, "set")
	var replays atomic.Int64
	attach := func(cols, rows int) *client.View {
		view, err := d.Client.OpenView(ctx, d.Terminal(id))
		testkit.Must(t, err)
		t.Cleanup(view.Close)
		go func() {
			for encoded, err := view.Read(ctx); err == nil; encoded, err = view.Read(ctx) {
				if encoded[0] == api.FrameLive {
					replays.Add(1)
				}
			}
		}()
		testkit.Must(t, view.Write(ctx, frame.Resize(cols, rows)))
		d.AwaitText(id, fmt.Sprint(rows, cols))
		return view
	}
	small, large := attach(60, 20), attach(180, 50)
	for round := range int64(8) {
		testkit.Eventually(t, "both views are live", func() bool { return replays.Load() >= 2*(round+1) })
		d.Restart()
	}
	testkit.Must(t, large.Write(ctx, frame.Input([]byte("last\r"))))
	d.AwaitText(id, "got last")
	if screen := d.Screen(id); !strings.HasPrefix(screen, "set\n20 60\n50 180\nlast") {
		t.Errorf("the program was resized:\n%s", screen)
	}
	testkit.Must(t, small.Write(ctx, frame.Input([]byte("mine\r"))))
	d.Await(id, "the view that is used has its size", func(got api.Terminal) bool { return got.Cols == 60 })
}
