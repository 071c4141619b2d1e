package forward

import (
	"context"
	"errors"
	"io"
	"net"

	"github.com/coder/websocket"
)

const maxMessage = 32 << 10

// join passes bytes both ways until both ends have said all, or one fails. An empty message says that no more comes that way.
func join(ctx context.Context, link *websocket.Conn, socket *net.TCPConn) {
	defer func() { _ = link.CloseNow() }()
	defer socket.Close()
	link.SetReadLimit(maxMessage)
	// A reset keeps an answer that was cut off from passing for a whole one.
	abort := func() {
		_ = socket.SetLinger(0)
		_ = socket.Close()
		_ = link.CloseNow()
	}
	defer context.AfterFunc(ctx, abort)()

	sent := make(chan struct{})
	go func() {
		defer close(sent)
		if send(ctx, link, socket) != nil {
			abort()
		}
	}()
	if receive(ctx, link, socket) != nil {
		abort()
	}
	select {
	case <-sent:
	case <-link.CloseRead(ctx).Done():
		_ = socket.Close()
		<-sent
	}
}

func send(ctx context.Context, link *websocket.Conn, socket *net.TCPConn) error {
	buffer := make([]byte, maxMessage)
	for {
		n, err := socket.Read(buffer)
		if errors.Is(err, io.EOF) {
			return link.Write(ctx, websocket.MessageBinary, nil)
		}
		if err != nil {
			return err
		}
		if err := link.Write(ctx, websocket.MessageBinary, buffer[:n]); err != nil {
			return err
		}
	}
}

func receive(ctx context.Context, link *websocket.Conn, socket *net.TCPConn) error {
	for {
		_, data, err := link.Read(ctx)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			return socket.CloseWrite()
		}
		if _, err := socket.Write(data); err != nil {
			return err
		}
	}
}
