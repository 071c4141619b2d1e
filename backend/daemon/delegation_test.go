package daemon_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

func names(t *testing.T, d *testkit.Daemon) string {
	t.Helper()
	terminals, err := d.Client.Terminals(t.Context())
	testkit.Must(t, err)
	var listed []string
	for _, terminal := range terminals {
		listed = append(listed, terminal.Name)
	}
	return strings.Join(listed, ",")
}

func TestOnlyWhatAnAgentOpensIsListedUnderItInItsWorkspace(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	workspace, err := d.Client.NewWorkspace(t.Context(), api.NewWorkspace{Folder: d.Home})
	testkit.Must(t, err)
	id := d.Open(api.NewTerminal{Name: "parent", Workspace: workspace.ID})
	d.Open(api.NewTerminal{Name: "other", Workspace: workspace.ID})
	d.AwaitText(id, testkit.Prompt)
	d.Type(id, "heed new --name users && echo opened-$?\r")
	d.AwaitText(id, "opened-0")
	parent := fakeagent.StartIn(t, d, id)
	parent.Do(fakeagent.Run, "heed new --name one --cwd /; heed new --name two")

	check := func(parentID string) {
		t.Helper()
		if got := names(t, d); got != "parent,one,two,other,users" {
			t.Errorf("the order is %s", got)
		}
		if one := d.Terminal("one"); one.ParentID != parentID || one.WorkspaceID != workspace.ID || d.Terminal("users").ParentID != "" {
			t.Errorf("the agent's is %+v, and the user's %+v", one, d.Terminal("users"))
		}
	}
	check(id)
	d.Crash()
	check(id)
	d.Stop()
	d.Launch()
	check(id)

	d.Run("close", "parent")
	if got := names(t, d); got != "one,two,other,users" {
		t.Errorf("closing the parent left %s", got)
	}
	reopened, err := d.Client.ReopenTab(t.Context())
	testkit.Must(t, err)
	check(reopened.ID)
}

func TestChildrenMoveWithTheirParentAndStayThereWhenItCloses(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	d.Open(api.NewTerminal{Name: "other"})
	parent := d.Open(api.NewTerminal{Name: "parent"})
	child := d.Open(api.NewTerminal{Name: "child", Parent: parent})
	d.Open(api.NewTerminal{Name: "grandchild", Parent: child})
	testkit.Must(t, d.Client.ChangeTab(t.Context(), d.Terminal(parent).TabID, api.TabChange{Index: new(0)}))
	d.Run("close", "parent")
	if got := names(t, d); got != "child,grandchild,other" {
		t.Errorf("the order is %s", got)
	}
}

// pair is an agent that has given another a task, on which that works.
type pair struct {
	*testkit.Daemon
	t             *testing.T
	parent, child *fakeagent.Agent
	events        *testkit.Recorder
}

// delegate has the parent run a command, in which $child is the other's id, and returns once that one has the task.
func delegate(t *testing.T, command string) *pair {
	t.Helper()
	t.Parallel()
	d := testkit.Start(t)
	p := &pair{Daemon: d, t: t, parent: fakeagent.Start(t, d), child: fakeagent.Start(t, d), events: d.Record()}
	p.parent.Do(fakeagent.Work, "")
	p.parent.Do(fakeagent.Spawn, "child="+p.child.ID+"; "+command+"; heed rename $child waited")
	p.AwaitStatus(p.child.ID, api.StateWorking, api.AttentionNone)
	return p
}

func (p *pair) awaitWaiter() api.Terminal {
	p.t.Helper()
	return p.Await(p.child.ID, "the wait is over", func(terminal api.Terminal) bool { return terminal.Name == "waited" })
}

// wantCalls checks the child's calls so far. One from the parent shows that they have all arrived.
func (p *pair) wantCalls(want ...api.Attention) {
	p.t.Helper()
	p.parent.Do(fakeagent.Ask, "")
	p.events.Await(api.EventNotify, func(event api.Event) bool { return event.Notification.TerminalID == p.parent.ID })
	var got []api.Attention
	for _, event := range p.events.Of(api.EventNotify) {
		if event.Notification.TerminalID == p.child.ID {
			got = append(got, event.Notification.Kind)
		}
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the child called with %v, want %v", got, want)
	}
}

func TestAnAnswerThatAnAgentWaitedForCallsNobody(t *testing.T) {
	for _, command := range []string{"heed send $child task --wait", "heed send $child task && heed wait $child"} {
		t.Run(command, func(t *testing.T) {
			p := delegate(t, command)
			p.child.Do(fakeagent.Finish, "")
			if child := p.awaitWaiter(); child.Outcome != api.OutcomeFinished || child.Attention != api.AttentionNone {
				t.Errorf("the child is %+v", child)
			}
			if explanation, _, _ := p.Run("explain", p.child.ID); !strings.Contains(explanation, "another agent has read the answer") {
				t.Errorf("the answer was not consumed:\n%s", explanation)
			}
			p.wantCalls()
		})
	}
}

// No request is open when a parked message is typed, as none is while a receipt is on its way.
func TestAnAnswerThatComesJustBeforeItsWaitCallsNobody(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	p := &pair{Daemon: d, t: t, parent: fakeagent.Start(t, d), child: fakeagent.Start(t, d), events: d.Record()}
	p.parent.Do(fakeagent.Work, "")
	p.child.Do(fakeagent.Work, "")
	p.parent.Do(fakeagent.Run, "heed send "+p.child.ID+" task")
	begun := time.Now()
	p.child.Do(fakeagent.Finish, "")
	p.Await(p.child.ID, "the task's turn has begun", func(terminal api.Terminal) bool { return terminal.Turn == 2 })
	p.child.Do(fakeagent.Finish, "")
	ended := p.events.Await(api.EventTerminal, func(event api.Event) bool {
		return event.Terminal.ID == p.child.ID && event.Terminal.Turn == 2 && event.Terminal.Outcome == api.OutcomeFinished
	})
	if time.Since(begun) > 2*time.Second {
		t.Skip("the machine is too busy for a turn to end in the two seconds that a sender is given")
	}
	if ended.Terminal.Attention != api.AttentionNone {
		t.Errorf("the sender had no time to wait: %+v", ended.Terminal)
	}
}

func TestAWaitKeepsItsAnswerThroughACrash(t *testing.T) {
	p := delegate(t, "heed send $child task; heed rename $child sent; heed wait $child")
	p.Await(p.child.ID, "the sender has its receipt", func(terminal api.Terminal) bool { return terminal.Name == "sent" })
	if child := p.finishAfterCrash(); child.Attention != api.AttentionNone {
		t.Errorf("the child is %+v", child)
	}
	p.wantCalls()
}

// The child works a moment before the sender has its receipt. A crash in that moment fails the send, so nobody waits.
func TestASendThatWaitsThroughACrashTakesTheAnswerOrLeavesItToTheUser(t *testing.T) {
	p := delegate(t, `heed send $child task --wait || : >"$HOME/cut-off"`)
	child := p.finishAfterCrash()
	if _, err := os.Stat(p.Home + "/cut-off"); err == nil {
		p.AwaitStatus(p.child.ID, api.StateIdle, api.AttentionFinished)
		p.wantCalls(api.AttentionFinished)
		return
	}
	if child.Attention != api.AttentionNone {
		t.Errorf("the child is %+v", child)
	}
	p.wantCalls()
}

func (p *pair) finishAfterCrash() api.Terminal {
	p.Crash()
	p.events = p.Record()
	p.child.Do(fakeagent.Finish, "")
	return p.awaitWaiter()
}

func TestARequestOrAFailureCallsTheUserThoughAnAgentWaits(t *testing.T) {
	for verb, want := range map[fakeagent.Verb]api.Attention{fakeagent.Ask: api.AttentionNeedsInput, fakeagent.Fail: api.AttentionFailed} {
		t.Run(string(verb), func(t *testing.T) {
			p := delegate(t, "heed send $child task --wait")
			p.child.Do(verb, "")
			if child := p.awaitWaiter(); child.Attention != want {
				t.Errorf("the child is %+v", child)
			}
			p.wantCalls(want)
		})
	}
}

func TestAnAnswerThatNoAgentTookCallsTheUser(t *testing.T) {
	p := delegate(t, "heed send $child task; heed wait $child --timeout 100ms")
	p.awaitWaiter()
	p.child.Do(fakeagent.Finish, "")
	// A person's wait takes nothing either.
	if _, stderr, code := p.Run("wait", p.child.ID); code != 0 {
		t.Fatal(stderr)
	}
	p.AwaitStatus(p.child.ID, api.StateIdle, api.AttentionFinished)
	p.wantCalls(api.AttentionFinished)
}
