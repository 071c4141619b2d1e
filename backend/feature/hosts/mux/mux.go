// Package mux carries many streams over one link, each with its own flow control, and finds a dead link by pings.
// Only the near end, where the user is, opens streams. It knows nothing of what they carry.
package mux

import (
	"errors"
	"io"
	"net"
	"time"

	"github.com/xtaci/smux"

	"heed/backend/sys/whole"
)

const (
	// A link counts as dead after one to two times pingPatience without a frame.
	pingInterval = 2 * time.Second
	pingPatience = 6 * time.Second
	// streamWindow bounds what one stream has in flight, and so how long a flood makes the others queue.
	streamWindow = 128 << 10
	frameBytes   = 16 << 10
	// maxBuffered bounds the memory that the other end can fill.
	maxBuffered = 16 << 20
)

// Target is the first byte of a stream, and says what the far end joins it to.
type Target byte

// The targets.
const (
	ToDaemon Target = 'd'
	ToRelay  Target = 'r'
)

// How a link can end, besides with an error of its carrier.
var (
	ErrSilent = errors.New("the other end stopped answering")
	ErrJunk   = errors.New("data that is not Heed's")
)

func config() *smux.Config {
	return &smux.Config{
		Version: 2, KeepAliveInterval: pingInterval, KeepAliveTimeout: pingPatience,
		MaxFrameSize: frameBytes, MaxStreamBuffer: streamWindow, MaxReceiveBuffer: maxBuffered,
	}
}

// Near is the end that opens streams.
type Near struct{ session *smux.Session }

// NewNear takes over a link.
func NewNear(link io.ReadWriteCloser) (Near, error) {
	session, err := smux.Client(link, config())
	return Near{session}, err
}

// Open costs no round trip. The stream never gives io.EOF, since a link that drops would give the same.
func (n Near) Open(target Target) (net.Conn, error) {
	stream, err := n.session.OpenStream()
	if err != nil {
		return nil, err
	}
	if _, err := stream.Write([]byte{byte(target)}); err != nil {
		_ = stream.Close()
		return nil, err
	}
	return whole.Conn{Conn: stream}, nil
}

// Wait returns why the link ended. A stream that the far end opens ends it.
func (n Near) Wait() error {
	_, err := n.session.AcceptStream()
	switch {
	case err == nil, errors.Is(err, smux.ErrInvalidProtocol):
		return ErrJunk
	case n.session.IsClosed():
		return ErrSilent
	}
	return err
}

// Close ends every stream, and the link.
func (n Near) Close() { _ = n.session.Close() }

// Serve is the far end. It calls serve for each stream, on a goroutine of its own, until the link ends.
func Serve(link io.ReadWriteCloser, serve func(Target, net.Conn)) error {
	session, err := smux.Server(link, config())
	if err != nil {
		return err
	}
	defer session.Close()
	for {
		stream, err := session.AcceptStream()
		if err != nil {
			return nil //nolint:nilerr // every link ends so
		}
		go func() {
			var target [1]byte
			if _, err := io.ReadFull(stream, target[:]); err != nil {
				_ = stream.Close()
				return
			}
			serve(Target(target[0]), stream)
		}()
	}
}

// Join copies both ways until either side ends, and then closes both.
func Join(a, b net.Conn) {
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go pass(a, b)
	pass(b, a)
}
