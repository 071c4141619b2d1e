// Package forward joins ports of this machine's loopback to those of a host's: service.go keeps the list, listener.go
// is the near end, and serve.go the far one. Each connection has a WebSocket of its own. A host can open none.
package forward

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	"github.com/coder/websocket"
)

// Route is where Serve is served. Its query gives the port.
const Route = "/link/ports"

// dialPatience ends the wait for a server that accepts nobody.
const dialPatience = 5 * time.Second

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// Serve joins a WebSocket to a port of this machine's loopback. It answers 404 if nothing listens there.
func Serve(w http.ResponseWriter, r *http.Request) {
	port, err := strconv.ParseUint(r.URL.Query().Get("port"), 10, 16)
	if err != nil || port == 0 {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	server, err := dialLoopback(r.Context(), uint16(port))
	if errors.Is(err, syscall.ECONNREFUSED) {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	if err != nil {
		w.WriteHeader(http.StatusGatewayTimeout)
		return
	}
	defer server.Close()
	if conn, err := websocket.Accept(w, r, nil); err == nil {
		join(r.Context(), conn, server)
	}
}

// dialLoopback gives IPv4's failure, since a machine may have no IPv6 at all.
func dialLoopback(ctx context.Context, port uint16) (_ *net.TCPConn, failure error) {
	dialer := net.Dialer{Timeout: dialPatience}
	for _, address := range loopbacks {
		conn, err := dialer.DialTCP(ctx, "tcp", netip.AddrPort{}, netip.AddrPortFrom(address, port))
		if err == nil {
			return conn, nil
		}
		if failure == nil {
			failure = err
		}
	}
	return nil, failure
}
