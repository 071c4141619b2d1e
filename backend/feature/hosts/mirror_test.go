package hosts

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/session/feed"
)

// bench is a service whose hosts are told their events by the test.
type bench struct {
	*Service

	t         *testing.T
	link      *link
	announced []string
	requests  chan string
}

func (*bench) Observe(api.Terminal)                 {}
func (*bench) SetFocused(string, bool)              {}
func (*bench) Closed(string)                        {}
func (*bench) KeepOnlyOn(string, func(string) bool) {}
func (b *bench) AnnouncePane(pane api.Terminal)     { b.Announce(pane, pane.Attention) }

func (b *bench) Announce(terminal api.Terminal, kind api.Attention) {
	b.announced = append(b.announced, strings.TrimSpace(terminal.Host+" "+terminal.ID+" "+string(kind)+" "+terminal.TmuxWindow))
}

func (b *bench) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	b.requests <- r.Method + " " + r.URL.Path + " " + string(body)
	return nil, errors.ErrUnsupported
}

func newBench(t *testing.T) *bench {
	t.Helper()
	b := &bench{t: t, requests: make(chan string, 10)}
	local := feed.New()
	local.Publish(api.Event{Type: api.EventTerminal, Terminal: &api.Terminal{ID: "local"}})
	b.Service = New(Options{File: filepath.Join(t.TempDir(), "hosts.json"), Local: local, Notifier: b, Report: func(string, error) {}})
	b.link = &link{life: t.Context(), http: &http.Client{Transport: b}}
	return b
}

func snapshotOf(terminals ...api.Terminal) *api.Snapshot {
	snapshot := &api.Snapshot{Terminals: terminals, Capabilities: DaemonCapabilities()}
	for _, terminal := range terminals {
		snapshot.Layout.Tabs = append(snapshot.Layout.Tabs, tabOf(terminal.ID))
	}
	return snapshot
}

func tabOf(id string) api.Tab {
	return api.Tab{ID: "tab-" + id, Root: api.Pane{TerminalID: id}, ActiveTerminalID: id}
}

func (b *bench) load(host *Host, terminals ...api.Terminal) {
	b.t.Helper()
	if err := host.mirror.load(b.link, snapshotOf(terminals...)); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) host(name string, terminals ...api.Terminal) *Host {
	b.t.Helper()
	host := newHost(b.Service, record{Name: name})
	b.load(host, terminals...)
	return host
}

func (b *bench) tell(host *Host, terminal api.Terminal) {
	b.t.Helper()
	if err := host.mirror.apply(b.link, api.Event{Type: api.EventTerminal, Terminal: &terminal}, 1); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) expect(announced ...string) {
	b.t.Helper()
	if !slices.Equal(b.announced, announced) {
		b.t.Errorf("announced %q, want %q", b.announced, announced)
	}
	b.announced = nil
}

func working(id string) api.Terminal {
	return api.Terminal{ID: id, Turn: 1, Activity: api.Activity{State: api.StateWorking, Attention: api.AttentionNone}}
}

func finished(id string, at time.Time) api.Terminal {
	return api.Terminal{
		ID: id, Turn: 1, Outcome: api.OutcomeFinished, StateSince: at, Call: api.Call{At: at, Kind: api.AttentionFinished},
		Activity: api.Activity{State: api.StateIdle, Attention: api.AttentionFinished},
	}
}

func TestEachCallIsAnnouncedOnceThroughDropsAndRestarts(t *testing.T) {
	b, start := newBench(t), time.Now().Add(-time.Hour)
	old, live, missed := finished("old", start), finished("live", start.Add(time.Second)), finished("missed", start.Add(2*time.Second))
	box := b.host("box", old, working("live"), working("missed"))
	b.expect()
	b.tell(box, live)
	b.tell(box, live)
	b.expect("box live finished")
	b.load(box, old, live, missed)
	b.load(box, old, live, missed)
	b.expect("box missed finished")

	box.forget()
	b.load(newHost(b.Service, box.stored()), old, live, missed, finished("overnight", start.Add(3*time.Second)))
	b.expect("box overnight finished")
}

func TestOnlyACallThatTheUserHasNotSeenIsAnnounced(t *testing.T) {
	b := newBench(t)
	box := b.host("box", working("seen"), working("unread"), working("watched"), working("tmux"))
	seen, unread, tmux := finished("seen", time.Now()), finished("unread", time.Time{}), working("tmux")
	seen.Attention = api.AttentionNone
	tmux.Call = api.Call{At: time.Now(), Kind: api.AttentionFailed, TmuxWindow: "2:api"}
	viewer := box.Join()
	defer viewer.Leave()
	viewer.Report(api.Presence{Focused: "watched"})
	b.load(box, seen, unread, finished("watched", time.Now()), tmux)
	b.expect("box tmux failed 2:api")
}

func TestATurnThatTheHostWronglyTookForWatchedIsAnnouncedAndMarked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		box := b.host("box", working("left"), working("other"))
		viewer := box.Join()
		viewer.Report(api.Presence{Focused: "left"})
		viewer.Leave() // which the dead link does not pass on
		box.viewers.noteLoss()
		left, other := finished("left", time.Time{}), finished("other", time.Time{})
		left.Attention, other.Attention = api.AttentionNone, api.AttentionNone
		b.load(box, left, other)
		b.expect("box left finished")
		if request := <-b.requests; request != `PATCH /api/terminals/left {"unread":true}` {
			t.Errorf("the host was asked %s", request)
		}
		b.load(box, left, other)
		b.expect()
		time.Sleep(time.Minute)
	})
}

func TestAHostLearnsNoIDButItsOwn(t *testing.T) {
	b := newBench(t)
	box := b.host("box", working("mine"))
	b.host("other", working("theirs"))
	viewer := box.Join()
	defer viewer.Leave()
	viewer.Report(api.Presence{Focused: "local", Visible: []string{"local", "mine", "theirs"}})
	if said := box.viewers.merged(); said.Focused != "" || !slices.Equal(said.Visible, []string{"mine"}) {
		t.Errorf("the host is told %+v", said)
	}
}

func TestTimesAllowForTheHostsClock(t *testing.T) {
	b := newBench(t)
	b.link.clockAhead = time.Hour
	box := b.host("box", working("a"))
	now := time.Now()
	b.tell(box, finished("a", now.Add(time.Hour)))
	b.expect("box a finished")
	if got := box.mirror.feed.Terminals()[0]; !got.StateSince.Equal(now) || !got.ChangedAt.IsZero() {
		t.Errorf("the state dates from %v, and the change from %v", got.StateSince, got.ChangedAt)
	}
}

func TestAnEventThatNoHeedWouldSendCutsTheHostOff(t *testing.T) {
	for event, cause := range map[string]string{
		`{"type":"terminal","terminal":{"id":"local"}}`:                                                             "belongs to this machine",
		`{"type":"terminal","terminal":{"id":"theirs"}}`:                                                            "belongs to other",
		`{"type":"terminal","terminal":{"id":"mine","parentId":"theirs"}}`:                                          "belongs to other",
		`{"type":"terminal","terminal":{"id":"../../local"}}`:                                                       "an id that is none",
		`{"type":"terminal","terminal":{}}`:                                                                         "an id that is none",
		`{"type":"closed","terminalId":"local"}`:                                                                    "belongs to this machine",
		`{"type":"message","message":{"terminalId":"theirs"}}`:                                                      "belongs to other",
		`{"type":"workspaces","workspaces":[{"id":"tab-theirs"}]}`:                                                  "belongs to other",
		`{"type":"workspaces","workspaces":[{"id":"w"},{"id":"w","parentId":"w"}]}`:                                 "make no sense",
		`{"type":"layout","layout":{"tabs":[{"id":"t","root":{"split":"right"}}]}}`:                                 "make no sense",
		`{"type":"layout","layout":{"tabs":[{"id":"t","activeTerminalId":"local","root":{"terminalId":"local"}}]}}`: "belongs to this machine",
	} {
		b := newBench(t)
		b.host("other", working("theirs"))
		var decoded api.Event
		if err := json.Unmarshal([]byte(event), &decoded); err != nil {
			t.Fatal(err)
		}
		err := b.host("box", working("mine")).mirror.apply(b.link, decoded, len(event))
		if err == nil || carrier.StateAfter(err) != api.HostError || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v", event, err)
		}
	}
}

func FuzzMirror(f *testing.F) {
	f.Add(`{"type":"terminal","terminal":{"id":"mine","host":"other","stateSince":"9999-12-31T23:59:59-23:00"}}`)
	f.Add(`{"type":"layout","layout":{"tabs":[{"id":"t","activeTerminalId":"mine","root":{"first":{"terminalId":"mine"},"second":{"terminalId":"b"}}}]}}`)
	f.Add(`{"type":"settings","settings":{},"snapshot":{"terminals":[{"id":"local"}]}}`)
	f.Fuzz(func(t *testing.T, message string) {
		var event api.Event
		if json.Unmarshal([]byte(message), &event) != nil {
			return
		}
		b := newBench(t)
		b.host("other", working("theirs"))
		box := b.host("box", working("mine"))
		_ = box.mirror.apply(b.link, event, len(message))
		if event.Snapshot != nil {
			_ = box.mirror.load(b.link, event.Snapshot)
		}
		for _, terminal := range box.mirror.feed.Terminals() {
			if _, err := json.Marshal(terminal); err != nil || terminal.Host != "box" || terminal.ID == "local" || terminal.ID == "theirs" {
				t.Errorf("clients get %+v (%v)", terminal, err)
			}
		}
		if !b.claims.isOwner("other", "theirs") {
			t.Error("the other host lost its terminal")
		}
	})
}
