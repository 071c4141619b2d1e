package relay

import (
	"context"
	"net"
	"time"
)

// tidyPatience is how long requests get to clear up after the link has ended.
const tidyPatience = 2 * time.Second

// streams is a listener that is handed its connections.
type streams struct {
	next   chan net.Conn
	closed <-chan struct{}
}

func newStreams(ctx context.Context) streams { return streams{make(chan net.Conn), ctx.Done()} }

func (s streams) add(stream net.Conn) {
	select {
	case s.next <- stream:
	case <-s.closed:
	}
}

func (s streams) Accept() (net.Conn, error) {
	select {
	case stream := <-s.next:
		return stream, nil
	case <-s.closed:
		return nil, net.ErrClosed
	}
}

func (streams) Close() error   { return nil }
func (streams) Addr() net.Addr { return &net.UnixAddr{Name: "link", Net: "unix"} }
