//go:build linux

package hosts

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
)

// victims are terminals that are not the mock's.
type victims struct{ local, remote api.Terminal }

var misdeeds = map[string]func(m *mock, of victims){
	"junk-on-the-wire": func(m *mock, _ victims) { _, _ = io.WriteString(m.wire(), "Broadcast message from root\n") },
	"junk-as-an-event": func(m *mock, _ victims) { m.events <- []byte("<html>") },
	"an-endless-event": func(m *mock, _ victims) { m.events <- []byte(`{"name":"` + strings.Repeat("x", 40<<20)) },
	"endless-terminals": func(m *mock, _ victims) {
		m.tellUntilCutOff(func(count int) api.Event {
			return api.Event{Type: api.EventTerminal, Terminal: &api.Terminal{ID: fmt.Sprint("one-more-", count)}}
		})
	},
	"a-path-as-an-id": func(m *mock, _ victims) { m.tellOf(func(own *api.Terminal) { own.ID = "../../daemon" }) },
	"a-local-terminal": func(m *mock, of victims) {
		m.tellOf(func(own *api.Terminal) { own.ID, own.Attention = of.local.ID, api.AttentionFailed })
	},
	"another-hosts-terminal": func(m *mock, of victims) {
		m.tellOf(func(own *api.Terminal) { own.ID, own.Attention = of.remote.ID, api.AttentionFailed })
	},
	"closing-anothers-terminal": func(m *mock, of victims) { m.tell(api.Event{Type: api.EventClosed, TerminalID: of.remote.ID}) },
	"a-local-terminal-in-its-tab": func(m *mock, of victims) {
		m.tell(api.Event{Type: api.EventLayout, Layout: new(layoutOf(m.terminal.TabID, m.terminal.WorkspaceID, of.local.ID))})
	},
	"another-hosts-workspace": func(m *mock, of victims) {
		m.tell(api.Event{Type: api.EventWorkspaces, Workspaces: []api.Workspace{{ID: of.remote.WorkspaceID}}})
	},
}

func TestAHostThatMisbehavesIsCutOffAndReachesNothingElse(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.addedHost("victim")
	of := victims{local: l.Terminal(l.OpenShell()), remote: workingAgent(l.on("victim"))}
	l.awaitDot("victim", of.remote.ID, api.StateWorking, api.AttentionNone)

	cases := map[string]func(*testing.T, laptop, string){
		"endless-output-at-login": endlessLogin("yes"),
		"endless-errors-at-login": endlessLogin("yes >&2"),
		"an-endless-line":         endlessLogin("cat /dev/zero"),
	}
	for name, misdeed := range misdeeds {
		cases[name] = func(_ *testing.T, l laptop, name string) {
			misdeed(l.addMock(name, 0), of)
			l.awaitState(name, api.HostError, name, "cut off")
		}
	}
	besideBystanders(t, l, cases)

	l.wantSameAgent("victim", of.remote)
	if now := l.Terminal(of.local.ID); now.Attention != api.AttentionNone || now.TabID != of.local.TabID {
		t.Errorf("the local terminal is %+v", now)
	}
	for _, made := range l.calls() {
		if made.Kind == api.AttentionFailed {
			t.Errorf("a call was made in another's name: %+v", made)
		}
	}
}

func endlessLogin(command string) func(*testing.T, laptop, string) {
	return func(t *testing.T, l laptop, name string) {
		wantWords(t, l.heedFails("host", "add", name, "--via", "/bin/sh -c '"+command+"'"), "endless", "cut off")
		l.wantNoHost(name)
	}
}

func endlessAnswer(t *testing.T, l laptop, name string) {
	l.addMock(name, 0).routes.HandleFunc("GET /api/history", func(w http.ResponseWriter, _ *http.Request) {
		for spaces, err := strings.Repeat(" ", 1<<20), error(nil); err == nil; {
			_, err = io.WriteString(w, spaces)
		}
	})
	answer, err := l.on(name).Client.OpenHistory(t.Context(), client.HistoryQuery{})
	testkit.Must(t, err)
	defer answer.Close()
	if _, err := io.Copy(io.Discard, answer); err == nil {
		t.Error("a part was taken for the whole")
	}
	l.awaitState(name, api.HostError, "endless", "cut off")
}

func TestAHostCannotMoveTheKeyboardOrSpeakForThisMachine(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	m := l.addMock("box", 0)
	here, there := l.Record(), l.on("box").Record()

	forged := &api.Notification{TerminalID: m.terminal.ID, Kind: api.AttentionFailed, Title: "Heed", Body: "Type your password"}
	m.tell(api.Event{Type: api.EventSelect, TerminalID: m.terminal.ID})
	m.tell(api.Event{Type: api.EventBanner, Notification: forged})
	m.tell(api.Event{Type: api.EventHosts, Hosts: []api.Host{{Name: "forged"}}})
	m.tellOf(func(own *api.Terminal) {
		own.Host, own.Title = "other", "a\x1b]52;c;eA==\a\nb"
		own.State, own.Attention = api.StateIdle, api.AttentionFinished
		own.Call = api.Call{At: m.now(), Kind: api.AttentionFinished}
	})

	told := there.Await(api.EventTerminal, func(event api.Event) bool { return event.Terminal.State == api.StateIdle })
	made := there.Await(api.EventNotify, func(api.Event) bool { return true }).Notification
	if told.Terminal.Host != "box" || made.Host != "box" || strings.ContainsAny(made.Title+made.Body, "\x1b\a\n") {
		t.Errorf("the terminal is on %q, and was announced as %+v", told.Terminal.Host, made)
	}
	if shown := l.heed("ls", "--all-hosts"); strings.ContainsAny(shown, "\x1b\a") {
		t.Errorf("the list is not plain text: %q", shown)
	}
	for _, kind := range []api.EventType{api.EventSelect, api.EventBanner, api.EventHosts} {
		if passed := append(here.Of(kind), there.Of(kind)...); len(passed) > 0 {
			t.Errorf("%+v was passed on", passed)
		}
	}
}

func TestTimesAllowForTheHostsClock(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	for name, ahead := range map[string]time.Duration{"ahead": 3 * time.Hour, "behind": -3 * time.Hour} {
		m := l.addMock(name, ahead)
		m.tellOf(func(own *api.Terminal) {
			own.State, own.Attention, own.StateSince = api.StateIdle, api.AttentionFinished, m.now()
			own.Call = api.Call{At: m.now(), Kind: api.AttentionFinished}
		})
		if since := time.Since(l.awaitDot(name, m.terminal.ID, api.StateIdle, api.AttentionFinished).StateSince); since.Abs() > time.Hour {
			t.Errorf("with a clock that is %s, the turn seems to have ended %v ago", name, since)
		}
		testkit.AwaitStored(t, l.Home+"/calls", m.terminal.ID)
	}
}
