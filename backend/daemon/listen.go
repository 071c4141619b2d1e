package daemon

import (
	"net"
	"net/http"
	"sync"
	"time"

	"heed/backend/session/holder/link"
)

const (
	// headerTimeout frees the connection of a client that connects and says nothing.
	headerTimeout = 10 * time.Second
	idleTimeout   = time.Minute
	drainTimeout  = 2 * time.Second
	// requestDelay is how long a new connection is waited for at the end. A browser opens some that it never uses.
	requestDelay = 100 * time.Millisecond
	drainPoll    = 200 * time.Microsecond
)

// listening serves HTTP on the holder's listeners.
type listening struct {
	server *http.Server
	// closed is closed once no connection is accepted any more.
	closed    chan struct{}
	accepting sync.WaitGroup

	mu        sync.Mutex
	listeners *link.Listeners
	// busyUntil says, for each connection that has or may have a request, how long it is worth waiting for.
	busyUntil map[net.Conn]time.Time
}

func newListening(handler http.Handler) *listening {
	l := &listening{closed: make(chan struct{}), busyUntil: map[net.Conn]time.Time{}}
	l.server = &http.Server{Handler: handler, ConnContext: withPeer, ConnState: l.follow, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	return l
}

// serve answers on listeners, in place of any earlier ones.
func (l *listening) serve(listeners link.Listeners) {
	l.replace(&listeners)
	for _, listener := range []net.Listener{listeners.Socket, listeners.Loopback} {
		l.accepting.Go(func() { _ = l.server.Serve(listener) })
	}
}

func (l *listening) replace(next *link.Listeners) {
	l.mu.Lock()
	earlier := l.listeners
	l.listeners = next
	l.mu.Unlock()
	if earlier != nil {
		earlier.Close()
	}
}

func (l *listening) close() {
	l.replace(nil)
	l.accepting.Wait()
	l.server.SetKeepAlivesEnabled(false)
	close(l.closed)
}

func (l *listening) follow(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch state {
	case http.StateNew:
		l.busyUntil[conn] = time.Now().Add(requestDelay)
	case http.StateActive:
		l.busyUntil[conn] = time.Time{}
	default:
		delete(l.busyUntil, conn)
	}
}

// drain waits for the requests on accepted connections. The server's own Shutdown would drop one that it has yet to read.
func (l *listening) drain() {
	for deadline := time.Now().Add(drainTimeout); l.isBusy() && time.Now().Before(deadline); {
		time.Sleep(drainPoll)
	}
}

func (l *listening) isBusy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, until := range l.busyUntil {
		if until.IsZero() || time.Now().Before(until) {
			return true
		}
	}
	return false
}
