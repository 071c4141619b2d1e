package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

// eachGap runs a test with each way in which one daemon follows another.
func eachGap(t *testing.T, test func(t *testing.T, d *testkit.Daemon, gap func())) {
	t.Parallel()
	for name, gap := range map[string]func(*testkit.Daemon){"restart": (*testkit.Daemon).Restart, "crash": (*testkit.Daemon).Crash} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t)
			test(t, d, func() { gap(d) })
		})
	}
}

// background is a run of heed that a test watches.
type background struct {
	t       *testing.T
	command *exec.Cmd
	output  string
}

func startHeed(t *testing.T, d *testkit.Daemon, args ...string) *background {
	b := &background{t: t, command: d.Command(args...), output: filepath.Join(t.TempDir(), "output")}
	output, err := os.Create(b.output)
	testkit.Must(t, err)
	defer output.Close()
	b.command.Stdout, b.command.Stderr = output, output
	testkit.Must(t, b.command.Start())
	t.Cleanup(func() { _, _ = b.command.Process.Kill(), b.command.Wait() })
	return b
}

func (b *background) printed() string {
	output, _ := os.ReadFile(b.output)
	return string(output)
}

func (b *background) awaitOutput(text string) {
	b.t.Helper()
	testkit.Eventually(b.t, "heed prints "+text, func() bool { return strings.Contains(b.printed(), text) })
}

// frozen keeps the command from hearing of anything, which makes the gap as long as a test needs.
func (b *background) frozen(meanwhile func()) {
	b.t.Helper()
	testkit.Must(b.t, b.command.Process.Signal(syscall.SIGSTOP))
	meanwhile()
	testkit.Must(b.t, b.command.Process.Signal(syscall.SIGCONT))
}

func (b *background) expectEnd(code int, text string) {
	b.t.Helper()
	b.awaitOutput(text)
	_ = b.command.Wait()
	if got := b.command.ProcessState.ExitCode(); got != code {
		b.t.Errorf("heed ended with %d, want %d; it printed:\n%s", got, code, b.printed())
	}
}

// openReporter opens a terminal that reports each line that is typed to it as its state, and ends at an empty one.
func openReporter(d *testkit.Daemon, name string) string {
	id := d.Open(api.NewTerminal{Name: name, Command: []string{"sh", "-c", `heed report busy; while read s && [ "$s" ]; do heed report $s; done`}})
	d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	return id
}

// endUnseen lets a reporter end while the user looks at it, so that its tab closes.
func endUnseen(t *testing.T, d *testkit.Daemon, id string) {
	events := d.Record()
	testkit.Must(t, events.Present(t.Context(), api.Presence{Focused: id}))
	testkit.Eventually(t, "the terminal is looked at", func() bool {
		explanation, err := d.Client.Explain(t.Context(), id)
		return err == nil && explanation.Focused
	})
	d.Type(id, "\r")
	events.Await(api.EventClosed, func(event api.Event) bool { return event.TerminalID == id })
}

func TestEventsPrintsWhatHappenedInAGapOnce(t *testing.T) {
	eachGap(t, func(t *testing.T, d *testkit.Daemon, gap func()) {
		asker, ender := openReporter(d, "asker"), openReporter(d, "ender")
		openReporter(d, "steady")
		events := startHeed(t, d, "events", "--all")
		events.awaitOutput("snapshot")
		events.frozen(func() {
			gap()
			d.Type(asker, "awaiting\r")
			d.AwaitStatus(asker, api.StateBlocked, api.AttentionNeedsInput)
			endUnseen(t, d, ender)
		})
		events.awaitOutput(`"closed"`)
		gap()
		d.Type(asker, "busy\r")
		events.awaitOutput(`"previous":{"state":"blocked"`)
		d.Stop()
		events.expectEnd(1, "lost the connection")

		var got []string
		for line := range strings.Lines(events.printed()) {
			var event api.Event
			if json.Unmarshal([]byte(line), &event) == nil && event.Type == api.EventActivity && event.Previous.State != event.Activity.State {
				got = append(got, fmt.Sprint(event.Name, " ", event.Previous.State, " ", event.Activity.State))
			}
		}
		if want := []string{"asker working blocked", "ender working idle", "asker blocked working"}; !slices.Equal(got, want) {
			t.Errorf("the transitions are %q, want %q", got, want)
		}
		if _, _, code := d.Run("daemon", "status"); code != 1 {
			t.Error("a daemon was started to reconnect to")
		}
	})
}

func TestWaitNoticesWhatHappenedInAGap(t *testing.T) {
	eachGap(t, func(t *testing.T, d *testkit.Daemon, gap func()) {
		asker, ender, closed := openReporter(d, "asker"), openReporter(d, "ender"), openReporter(d, "closed")
		openReporter(d, "steady")
		waits := map[string]*background{}
		for _, name := range []string{"asker", "ender", "closed", "steady"} {
			waits[name] = startWait(t, d, name)
		}
		waits["asker"].frozen(func() {
			waits["ender"].frozen(func() {
				waits["closed"].frozen(func() {
					gap()
					d.Type(asker, "awaiting\r")
					d.AwaitStatus(asker, api.StateBlocked, api.AttentionNeedsInput)
					endUnseen(t, d, ender)
					d.Run("close", closed)
				})
			})
		})
		waits["asker"].expectEnd(3, `"state": "blocked"`)
		waits["ender"].expectEnd(0, `"exited": true`)
		waits["closed"].expectEnd(1, "closed was closed")
		d.Stop()
		waits["steady"].expectEnd(1, "lost the connection")
	})
}

// startWait returns once heed wait has looked its terminal up, which it does after it has subscribed.
// Only a relay in front of the socket can see that.
func startWait(t *testing.T, d *testkit.Daemon, name string) *background {
	relay := filepath.Join(filepath.Dir(d.Home), name)
	listener, err := net.Listen("unix", relay)
	testkit.Must(t, err)
	defer listener.Close()
	var isLookedUp atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "heed"})
	proxy.Transport = &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", d.Client.Socket())
	}}
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			proxy.ServeHTTP(w, r)
			if r.URL.Path == "/api/terminals/"+name {
				isLookedUp.Store(true)
			}
		}))
	}()
	relayed := *d
	testkit.WithEnv("HEED_HOME=", "HEED_SOCKET="+relay)(&relayed)
	wait := startHeed(t, &relayed, "wait", name, "--json")
	testkit.Eventually(t, "heed waits", isLookedUp.Load)
	// From here on the path leads to the daemon itself.
	testkit.Must(t, listener.Close())
	testkit.Must(t, os.Symlink(d.Client.Socket(), relay))
	return wait
}

func TestSendWaitsOnThroughAGap(t *testing.T) {
	eachGap(t, func(t *testing.T, d *testkit.Daemon, gap func()) {
		agent := fakeagent.Start(t, d)
		send := startHeed(t, d, "send", agent.ID, "go", "--wait")
		agent.AwaitPrompts("go")
		var message api.Message
		testkit.Eventually(t, "the message is accepted", func() bool {
			messages, err := d.Client.Messages(t.Context(), agent.ID)
			testkit.Must(t, err)
			message = messages[0]
			return message.Receipt == api.ReceiptAccepted
		})
		again := startHeed(t, d, "messages", "wait", message.ID)
		gap()
		gap()
		agent.Do(fakeagent.Finish, "")
		send.expectEnd(0, "ok")
		again.expectEnd(0, "ok")
		agent.AwaitPrompts("go")
	})
}

func TestARestartWaitsForNoClientThatHangs(t *testing.T) {
	t.Parallel()
	// libraryPatience is how long the WebSocket library would wait for each of them.
	const libraryPatience = 5 * time.Second
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "seq 100000; read stay"}})
	d.AwaitText(id, "100000")
	events, err := d.Client.Events(t.Context())
	testkit.Must(t, err)
	defer events.Close()
	view, err := d.Client.Attach(t.Context(), id)
	testkit.Must(t, err)
	defer view.Close()

	began := time.Now()
	d.Restart()
	if took := time.Since(began); took >= libraryPatience {
		t.Errorf("the restart took %s", took)
	} else {
		t.Logf("the restart took %s", took)
	}
}

func TestAttachLosesNoKeyInARestart(t *testing.T) {
	t.Parallel()
	d, desk := testkit.Start(t), testkit.Start(t)
	inner := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "stty raw -echo; echo listening; exec cat >keys"}})
	outer := desk.Open(api.NewTerminal{Cols: 90, Rows: 20, Run: "HEED_HOME=" + d.HeedHome + " heed attach " + inner + "; echo back-$?"})
	desk.AwaitText(outer, "listening")

	restarted := make(chan struct{})
	go func() {
		defer close(restarted)
		for range 5 {
			if output, err := d.Command("daemon", "restart").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		}
	}()
	var typed strings.Builder
	for n, isOver := 0, false; !isOver; n++ {
		select {
		case <-restarted:
			isOver = true
		default:
		}
		keys := fmt.Sprintf("%d\r", n)
		typed.WriteString(keys)
		desk.Type(outer, keys)
	}
	expectKeys := func(last string) {
		t.Helper()
		desk.Type(outer, last)
		typed.WriteString(last)
		var got []byte
		testkit.Eventually(t, "the last key arrives", func() bool {
			got, _ = os.ReadFile(filepath.Join(d.Home, "keys"))
			return strings.HasSuffix(string(got), last)
		})
		if string(got) != typed.String() {
			t.Fatalf("the program got %d bytes of %d:\n%q", len(got), typed.Len(), got)
		}
	}
	expectKeys("restarted\r")

	d.Crash()
	expectKeys("crashed\r")
	testkit.Eventually(t, "attaching still counts as looking", func() bool {
		explanation, err := d.Client.Explain(t.Context(), inner)
		return err == nil && explanation.Focused
	})
	d.Stop()
	desk.AwaitText(outer, "lost the connection to the Heed daemon\nback-1")
}
