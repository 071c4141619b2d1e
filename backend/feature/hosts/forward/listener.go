package forward

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"syscall"
	"time"

	"github.com/coder/websocket"
)

const (
	// maxConnections keeps a web page from using up the daemon's files. Later ones wait their turn.
	maxConnections = 128
	// otherPorts is how many ports the system is asked for, since one that is free for IPv4 may be taken for IPv6.
	otherPorts  = 10
	acceptPause = 100 * time.Millisecond
)

// listener holds one port on every loopback address, so that "localhost" cannot lead to another service of this machine.
type listener struct {
	port    int
	sockets []*net.TCPListener
	cancel  context.CancelFunc
}

// listen takes the wanted port if it is free, and otherwise any. Dial opens the way for one connection.
func listen(wanted int, dial func(context.Context) (*websocket.Conn, error)) (*listener, error) {
	l, err := bind(wanted)
	for tries := 0; err != nil && tries < otherPorts; tries++ {
		l, err = bind(0)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	for _, socket := range l.sockets {
		go accept(ctx, socket, dial)
	}
	return l, nil
}

func bind(port int) (*listener, error) {
	l := &listener{port: port, cancel: func() {}}
	config := net.ListenConfig{Control: shareWithNobody}
	for _, address := range loopbacks {
		socket, err := config.Listen(context.Background(), "tcp", netip.AddrPortFrom(address, uint16(l.port)).String())
		if address.Is6() && (errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT)) {
			continue // this machine has no IPv6
		}
		if err != nil {
			l.close()
			return nil, err
		}
		l.sockets = append(l.sockets, socket.(*net.TCPListener))
		l.port = socket.Addr().(*net.TCPAddr).Port
	}
	return l, nil
}

// shareWithNobody undoes Go's SO_REUSEADDR on macOS, where that takes the loopback from a server that listens on every address.
func shareWithNobody(_, _ string, socket syscall.RawConn) error {
	if runtime.GOOS == "linux" {
		return nil
	}
	return socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 0) })
}

// close frees the port, and ends its connections.
func (l *listener) close() {
	l.cancel()
	for _, socket := range l.sockets {
		_ = socket.Close()
	}
}

func accept(ctx context.Context, socket *net.TCPListener, dial func(context.Context) (*websocket.Conn, error)) {
	places := make(chan struct{}, maxConnections)
	for ctx.Err() == nil {
		client, err := socket.AcceptTCP()
		if err != nil {
			time.Sleep(acceptPause) // the process may be out of files for now
			continue
		}
		places <- struct{}{}
		go func() {
			defer func() { <-places }()
			defer client.Close()
			if link, err := dial(ctx); err == nil {
				join(ctx, link, client)
			} else {
				_ = client.SetLinger(0)
			}
		}()
	}
}
