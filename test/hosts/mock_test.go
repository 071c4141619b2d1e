//go:build linux

package hosts

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/feature/hosts"
	"heed/backend/feature/hosts/mux"
	"heed/backend/feature/hosts/relay"
	"heed/backend/testkit"
)

// bridgeVerb makes the test program a carrier, which joins its standard streams to a mock's socket.
const bridgeVerb = "bridge"

func bridge(socket string) {
	conn, err := new(net.Dialer).DialContext(context.Background(), "unix", socket)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.Close()
	}()
	_, _ = io.Copy(os.Stdout, conn)
}

// mock is a far end that sends what a test tells it to.
type mock struct {
	t   *testing.T
	via string
	// ahead is how far its clock is ahead.
	ahead time.Duration
	// routes has a hello and an event stream. A test may add more.
	routes   *http.ServeMux
	terminal api.Terminal
	events   chan []byte

	mu   sync.Mutex
	link net.Conn
}

// addMock adds a host that has one terminal, and behaves well so far.
func (l laptop) addMock(name string, ahead time.Duration) *mock {
	l.t.Helper()
	m := &mock{t: l.t, ahead: ahead, routes: http.NewServeMux(), events: make(chan []byte)}
	m.terminal = api.Terminal{
		ID: name + "-terminal", TabID: name + "-tab", WorkspaceID: name + "-workspace", StateSince: m.now(),
		Activity: api.Activity{State: api.StateWorking, Attention: api.AttentionNone},
	}
	m.routes.HandleFunc("GET /link/hello", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(relay.Hello{Capabilities: relay.Capabilities(), Now: m.now()})
	})
	m.routes.HandleFunc("GET /api/events", m.sendEvents)

	socket := filepath.Join(testkit.Prepare(l.t).Home, "mock")
	listener, err := new(net.ListenConfig).Listen(l.t.Context(), "unix", socket)
	testkit.Must(l.t, err)
	l.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go m.serve(conn)
		}
	}()
	self, err := os.Executable()
	testkit.Must(l.t, err)
	m.via = shellquote.Join(self, bridgeVerb, socket)
	l.heed("host", "add", name, "--via", m.via)
	return m
}

func (m *mock) now() time.Time { return time.Now().Add(m.ahead) }

// serve answers the probe as a host that has a Heed, and is then its relay and its daemon.
func (m *mock) serve(link net.Conn) {
	defer link.Close()
	lines := bufio.NewScanner(link) // which cannot read too far, since the near end waits for each answer
	lines.Scan()
	fence := strings.TrimPrefix(lines.Text(), "fence=")
	fmt.Fprintf(link, "%s system Linux x86_64\n%[1]s usable\n%[1]s probed\n", fence)
	for lines.Scan() && lines.Text() != "link" { //nolint:revive // it skips the probe
	}
	m.mu.Lock()
	m.link = link
	m.mu.Unlock()
	fmt.Fprintf(link, "%s linked\n", fence)
	_ = mux.Serve(link, func(_ mux.Target, stream net.Conn) {
		_ = (&http.Server{Handler: m.routes}).Serve(&oneConnection{stream})
	})
}

type oneConnection struct{ net.Conn }

func (o *oneConnection) Accept() (conn net.Conn, err error) {
	if conn, o.Conn = o.Conn, nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return &net.UnixAddr{} }

func (m *mock) sendEvents(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(m.t.Context())
	defer cancel()
	go func() {
		defer cancel()
		for err := error(nil); err == nil; _, _, err = conn.Read(ctx) { //nolint:revive // presence means nothing here
		}
	}()
	next, _ := json.Marshal(api.Event{Type: api.EventSnapshot, Snapshot: &api.Snapshot{
		Daemon:       api.DaemonInfo{APIVersion: api.Version, Version: "mock", Socket: m.terminal.ID},
		Terminals:    []api.Terminal{m.terminal},
		Workspaces:   []api.Workspace{{ID: m.terminal.WorkspaceID}},
		Layout:       layoutOf(m.terminal.TabID, m.terminal.WorkspaceID, m.terminal.ID),
		Capabilities: hosts.DaemonCapabilities(),
	}})
	for conn.Write(ctx, websocket.MessageText, next) == nil {
		select {
		case next = <-m.events:
		case <-ctx.Done():
			return
		}
	}
}

func layoutOf(tab, workspace, terminal string) api.Layout {
	return api.Layout{Tabs: []api.Tab{{ID: tab, WorkspaceID: workspace, Root: api.Pane{TerminalID: terminal}, ActiveTerminalID: terminal}}}
}

// tell sends an event.
func (m *mock) tell(event api.Event) {
	message, err := json.Marshal(event)
	testkit.Must(m.t, err)
	m.events <- message
}

// tellOf sends its terminal with a change.
func (m *mock) tellOf(change func(*api.Terminal)) {
	changed := m.terminal
	change(&changed)
	m.tell(api.Event{Type: api.EventTerminal, Terminal: &changed})
}

// tellUntilCutOff sends events for as long as they are taken.
func (m *mock) tellUntilCutOff(event func(count int) api.Event) {
	go func() {
		for count := 0; ; count++ {
			message, _ := json.Marshal(event(count))
			select {
			case m.events <- message:
			case <-m.t.Context().Done():
				return
			}
		}
	}()
}

// wire is the link itself, below the streams.
func (m *mock) wire() net.Conn {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.link
}
