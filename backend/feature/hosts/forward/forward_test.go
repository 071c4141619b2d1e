package forward

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/memo"
	"heed/backend/testkit"
)

type bench struct {
	*Service

	tabs   map[string]string
	listed []api.Forward
	isDown atomic.Bool
	// farPort replaces the port that the far end is asked for, since both ends share one loopback here.
	farPort atomic.Int64
}

func newBench(t *testing.T) *bench {
	b := &bench{tabs: map[string]string{"left": "one", "right": "one", "other": "two"}}
	far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if port := b.farPort.Load(); port != 0 {
			r.URL.RawQuery = "port=" + strconv.FormatInt(port, 10)
		}
		Serve(w, r)
	}))
	t.Cleanup(far.Close)
	link := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", far.Listener.Addr().String())
	}}}
	b.Service = New(Options{
		Link: func(string) (*http.Client, error) {
			if b.isDown.Load() {
				return nil, errors.New("box is not connected")
			}
			return link, nil
		},
		Tabs:    func(string) (map[string]string, bool) { return b.tabs, !b.isDown.Load() },
		Publish: func(_ string, forwards []api.Forward) { b.listed = forwards },
		Memos:   memo.InMemory(),
	})
	t.Cleanup(func() {
		b.tabs = nil
		b.isDown.Store(false)
		b.Follow("box")
	})
	return b
}

func (b *bench) open(t *testing.T, terminalID string, port int) api.Forward {
	t.Helper()
	made, err := b.Open(t.Context(), "box", api.NewForward{TerminalID: terminalID, Port: port})
	testkit.Must(t, err)
	return made
}

// echoAfterEnd answers only once the client has closed its half.
func echoAfterEnd(t *testing.T, address string) (port int) {
	server, err := net.Listen("tcp", address+":0")
	if err != nil {
		t.Skipf("this machine has no %s: %v", address, err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			go func() {
				defer conn.Close()
				said, _ := io.ReadAll(conn)
				_, _ = conn.Write(said)
			}()
		}
	}()
	return server.Addr().(*net.TCPAddr).Port
}

func exchange(port int, said []byte) ([]byte, error) {
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Write(said); err != nil {
		return nil, err
	}
	if err := conn.CloseWrite(); err != nil {
		return nil, err
	}
	return io.ReadAll(conn)
}

func expectEcho(t *testing.T, port int) {
	t.Helper()
	said := bytes.Repeat([]byte("0123456"), 50_000)
	if got, err := exchange(port, said); err != nil || !bytes.Equal(got, said) {
		t.Fatalf("%d of %d bytes came back: %v", len(got), len(said), err)
	}
}

// refusingPort is bound, so that nobody else takes it, and not listened on. Linux lets a listener share it.
func refusingPort(t *testing.T) int {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = syscall.Close(fd) })
	testkit.Must(t, syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	testkit.Must(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(fd)
	testkit.Must(t, err)
	return address.(*syscall.SockaddrInet4).Port
}

func TestAPortThatIsTakenOnEitherLoopbackGivesWayToAnother(t *testing.T) {
	for _, address := range []string{"127.0.0.1", "[::1]"} {
		t.Run(address, func(t *testing.T) {
			made := newBench(t).open(t, "left", echoAfterEnd(t, address))
			if made.LocalPort == made.Port {
				t.Fatalf("it shares the port %d with a server of this machine", made.Port)
			}
			expectEcho(t, made.LocalPort)
		})
	}
}

func TestAFreePortKeepsItsNumberOnTheLoopbackOnly(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can keep a port free for a test")
	}
	b := newBench(t)
	b.farPort.Store(int64(echoAfterEnd(t, "127.0.0.1")))
	made := b.open(t, "left", refusingPort(t))
	if made.LocalPort != made.Port {
		t.Fatalf("got %+v", made)
	}
	expectEcho(t, made.LocalPort)
	for _, socket := range b.listeners[remotePort{"box", made.Port}].sockets {
		if !socket.Addr().(*net.TCPAddr).IP.IsLoopback() {
			t.Errorf("it listens on %v", socket.Addr())
		}
	}

	b.Stop("box", made.Port)
	if _, err := exchange(made.LocalPort, nil); !errors.Is(err, syscall.ECONNREFUSED) || len(b.listed) > 0 {
		t.Errorf("after it was stopped: %v, %v", err, b.listed)
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	b := newBench(t)
	for request, want := range map[api.NewForward]string{
		{TerminalID: "left", Port: refusingPort(t)}:                "nothing listens on port",
		{TerminalID: "left", Port: 65536}:                          "is not a port",
		{TerminalID: "left"}:                                       "is not a port",
		{TerminalID: "nosuch", Port: echoAfterEnd(t, "127.0.0.1")}: "box has no terminal",
	} {
		if _, err := b.Open(t.Context(), "box", request); err == nil || !strings.Contains(err.Error(), want) || len(b.listeners) > 0 {
			t.Errorf("%+v gave %v", request, err)
		}
	}
}

func TestAForwardOutlastsADroppedLink(t *testing.T) {
	b := newBench(t)
	made := b.open(t, "left", echoAfterEnd(t, "127.0.0.1"))
	b.isDown.Store(true)
	b.Follow("box")
	if got, err := exchange(made.LocalPort, []byte("a")); err == nil {
		t.Errorf("with no link, the connection ended well, after %q", got)
	}
	b.isDown.Store(false)
	expectEcho(t, made.LocalPort)
}

func TestAForwardLastsAsLongAsATabThatAskedForIt(t *testing.T) {
	b := newBench(t)
	port := echoAfterEnd(t, "127.0.0.1")
	made := b.open(t, "left", port)
	if again, shared := b.open(t, "left", port), b.open(t, "other", port); again != made || shared.LocalPort != made.LocalPort || len(b.listed) != 2 {
		t.Fatalf("got %+v", b.listed)
	}
	closeTerminal := func(id string) {
		delete(b.tabs, id)
		b.Follow("box")
	}
	closeTerminal("other")
	closeTerminal("left")
	if len(b.listed) != 1 || b.listed[0].TerminalID != "right" {
		t.Fatalf("got %+v", b.listed)
	}
	expectEcho(t, made.LocalPort)

	open, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(made.LocalPort))
	testkit.Must(t, err)
	defer open.Close()
	closeTerminal("right")
	if _, err := io.ReadAll(open); err == nil || len(b.listed) > 0 || len(b.listeners) > 0 {
		t.Errorf("after the tab closed: %v, %v", err, b.listed)
	}
}

func TestLookingForAServerDoesNotResetItsConnection(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer server.Close()
	newBench(t).open(t, "left", server.Addr().(*net.TCPAddr).Port)
	conn, err := server.Accept()
	testkit.Must(t, err)
	defer conn.Close()
	_, err = io.ReadAll(conn)
	testkit.Must(t, err)
}
