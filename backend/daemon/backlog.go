package daemon

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	hookRequest = "POST /api/hook/"
	hookRoute   = hookRequest + "{agent}/{event}"
	// hookPatience is for a hook that is still writing its payload.
	hookPatience = 200 * time.Millisecond
	// backlogPatience ends the catching up if connections come as fast as they are taken.
	backlogPatience = 2 * time.Second
)

// takeMissedHooks serves those that the holder took from its owner's socket while no daemon could start.
func (s *server) takeMissedHooks() {
	routes := http.NewServeMux()
	routes.Handle(hookRoute, handler(s.hookEvent))
	for _, missed := range s.holder.MissedHooks {
		if request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(missed))); err == nil {
			routes.ServeHTTP(noAnswer{}, request)
		}
	}
}

// takeWaitingHooks serves the hooks that were sent while no daemon ran, one by one. Their agents have
// stopped waiting, so the HTTP server would take a turn's events all at once, and in any order.
// The listener that it returns gives the other waiting connections first.
func takeWaitingHooks(socket net.Listener, routes http.Handler) net.Listener {
	rest := &backlog{Listener: socket}
	for deadline := time.Now().Add(backlogPatience); hasConnection(socket) && time.Now().Before(deadline); {
		conn, err := socket.Accept()
		switch {
		case err != nil:
			return rest
		case startsWith(conn, hookRequest):
			takeHook(conn, routes)
		default:
			rest.waiting = append(rest.waiting, conn)
		}
	}
	return rest
}

func takeHook(conn net.Conn, routes http.Handler) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(hookPatience))
	if request, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
		routes.ServeHTTP(noAnswer{}, request.WithContext(withPeer(context.Background(), conn)))
		_, _ = io.WriteString(conn, "HTTP/1.1 204 No Content\r\n\r\n")
	}
}

func hasConnection(socket net.Listener) (has bool) {
	control(socket, func(fd int) {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		has = ready > 0
	})
	return has
}

func startsWith(conn net.Conn, prefix string) (does bool) {
	control(conn, func(fd int) {
		start := make([]byte, len(prefix))
		_, _, _ = unix.Recvfrom(fd, start, unix.MSG_PEEK|unix.MSG_DONTWAIT)
		does = string(start) == prefix
	})
	return does
}

func control(socket any, f func(fd int)) {
	if raw, err := socket.(syscall.Conn).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}

// backlog is a listener with connections that have been accepted already. One goroutine calls Accept.
type backlog struct {
	net.Listener
	waiting []net.Conn
}

func (b *backlog) Accept() (net.Conn, error) {
	if len(b.waiting) == 0 {
		return b.Listener.Accept()
	}
	conn := b.waiting[0]
	b.waiting = b.waiting[1:]
	return conn, nil
}

// noAnswer drops a response, of which a hook reads nothing.
type noAnswer struct{}

func (noAnswer) Header() http.Header            { return http.Header{} }
func (noAnswer) Write(data []byte) (int, error) { return len(data), nil }
func (noAnswer) WriteHeader(int)                {}
