package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"
)

const (
	// headerTimeout frees the connection of a client that connects and says nothing.
	headerTimeout = 10 * time.Second
	idleTimeout   = time.Minute
	drainTimeout  = 2 * time.Second
)

type listeners struct{ socket, loopback net.Listener }

// listen opens the socket and a loopback port. The caller holds the lock, so a socket file already there is stale.
func listen(ctx context.Context, socketPath string) (listeners, error) {
	if err := os.Remove(socketPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return listeners{}, fmt.Errorf("cannot remove the stale socket: %w", err)
	}
	config := net.ListenConfig{KeepAlive: -1} // a local peer that dies closes its connections
	socket, err := config.Listen(ctx, "unix", socketPath)
	if err != nil {
		return listeners{}, err
	}
	loopback, err := config.Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		socket.Close()
		return listeners{}, err
	}
	both := listeners{socket, loopback}
	if err := os.Chmod(socketPath, 0o600); err != nil {
		both.close()
		return listeners{}, err
	}
	return both, nil
}

func (l listeners) url() string { return "http://" + l.loopback.Addr().String() }

func (l listeners) close() {
	l.socket.Close()
	l.loopback.Close()
}

// serve answers on both listeners until they close. Drain then waits for the requests under way.
func (l listeners) serve(handler http.Handler) (drain func()) {
	server := &http.Server{Handler: handler, ConnContext: withPeer, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	go func() { _ = server.Serve(l.socket) }()
	go func() { _ = server.Serve(l.loopback) }()
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		_ = server.Shutdown(ctx)
	}
}
