package sshtest

import (
	"bytes"
	"context"
	"net"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/testkit"
)

const (
	// queueTime is how much a slow network takes in before it holds the sender back, as a home router does.
	queueTime = 500 * time.Millisecond
	// queuePackets is more than fit into queueTime.
	queuePackets = 1024
	// Packets are small on a slow network, so that the first bytes of a burst do not wait for the last.
	slowPacket = 4 << 10
	fastPacket = 64 << 10
)

// Proxy is a TCP network that a test can break and slow down.
type Proxy struct {
	Port int

	t      testing.TB
	target string

	mu          sync.Mutex
	changed     *sync.Cond
	listener    net.Listener
	connections map[*connection]bool
	accepted    int
	stalled     bool
	roundTrip   time.Duration
	bitRate     int
	up, down    lane
}

// lane is one direction, which all connections share.
type lane struct {
	bytes int64
	// free is when all that is queued will have been sent.
	free time.Time
}

type connection struct {
	client, server net.Conn
	stranded       bool
}

type packet struct {
	data []byte
	due  time.Time
}

// NewProxy passes connections to a port of loopback on to target, until the test ends.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	p := &Proxy{Port: reservePort(t), t: t, target: target, connections: map[*connection]bool{}}
	p.changed = sync.NewCond(&p.mu)
	p.Restore()
	t.Cleanup(p.Refuse)
	return p
}

// Cut closes every connection, and loses what was on its way. New ones work.
func (p *Proxy) Cut() {
	p.change(func() {
		for c := range p.connections {
			p.drop(c)
		}
	})
}

// Refuse cuts, and refuses new connections until Restore.
func (p *Proxy) Refuse() {
	p.change(func() {
		if p.listener != nil {
			_ = p.listener.Close()
			p.listener = nil
		}
	})
	p.Cut()
}

// Stall closes nothing and passes nothing on, on old connections and new ones, until Restore.
func (p *Proxy) Stall() { p.change(func() { p.stalled = true }) }

// Strand stalls the present connections for good, as when a laptop wakes in another network. New ones work.
func (p *Proxy) Strand() {
	p.change(func() {
		for c := range p.connections {
			c.stranded = true
		}
	})
}

// Restore ends Refuse and Stall.
func (p *Proxy) Restore() {
	p.t.Helper()
	p.change(func() {
		p.stalled = false
		if p.listener == nil {
			listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", loopback(p.Port))
			testkit.Must(p.t, err)
			p.listener = listener
			go p.accept(listener)
		}
	})
}

// Shape sets the round trip, and the rate of each direction, from now on. Zero means no delay, or no limit.
func (p *Proxy) Shape(roundTrip time.Duration, bitsPerSecond int) {
	p.change(func() { p.roundTrip, p.bitRate = roundTrip, bitsPerSecond })
}

// Bytes counts what has been passed on, up to the host and down from it.
func (p *Proxy) Bytes() (up, down int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.up.bytes, p.down.bytes
}

// Connections counts those that are open, and those that have ever been.
func (p *Proxy) Connections() (open, ever int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.connections), p.accepted
}

func (p *Proxy) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	p.changed.Broadcast()
}

func (p *Proxy) drop(c *connection) {
	_ = c.client.Close()
	_ = c.server.Close()
	delete(p.connections, c)
}

func (p *Proxy) accept(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := new(net.Dialer).DialContext(context.Background(), "tcp", p.target)
		if err != nil {
			_ = client.Close()
			continue
		}
		c := &connection{client: client, server: server}
		p.change(func() {
			p.connections[c] = true
			p.accepted++
			if p.listener != listener {
				p.drop(c)
			}
		})
		go p.carry(c, client, server, &p.up)
		go p.carry(c, server, client, &p.down)
	}
}

func (p *Proxy) carry(c *connection, from, to net.Conn, way *lane) {
	queue := make(chan packet, queuePackets)
	go p.enqueue(from, queue, way)
	for next := range queue {
		if !p.awaitPassage(c) {
			continue
		}
		time.Sleep(time.Until(next.due))
		if p.awaitPassage(c) {
			p.count(way, len(next.data))
			_, _ = to.Write(next.data) // the other direction's read notices a failure
		}
	}
	p.awaitPassage(c) // a stall hides a hang-up too
	p.change(func() { p.drop(c) })
}

func (p *Proxy) count(way *lane, size int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	way.bytes += int64(size)
}

func (p *Proxy) enqueue(from net.Conn, queue chan<- packet, way *lane) {
	defer close(queue)
	buffer := make([]byte, fastPacket)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		for rest := bytes.Clone(buffer[:n]); len(rest) > 0; {
			next, sent := p.schedule(way, rest)
			rest = rest[len(next.data):]
			queue <- next
			time.Sleep(time.Until(sent) - queueTime)
		}
	}
}

// schedule makes a packet of the start of data, and tells when it will have left the queue.
func (p *Proxy) schedule(way *lane, data []byte) (next packet, sent time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); way.free.Before(now) {
		way.free = now
	}
	if p.bitRate > 0 {
		data = data[:min(len(data), slowPacket)]
		way.free = way.free.Add(time.Duration(len(data)) * 8 * time.Second / time.Duration(p.bitRate))
	}
	return packet{data: data, due: way.free.Add(p.roundTrip / 2)}, way.free
}

// awaitPassage waits while a connection is stalled, and tells whether it is still there.
func (p *Proxy) awaitPassage(c *connection) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.connections[c] && (p.stalled || c.stranded) {
		p.changed.Wait()
	}
	return p.connections[c]
}

// reservePort keeps a port of loopback from other tests, with a socket that is bound to it and does not listen.
// Connections to it are refused for as long as nothing else listens there.
func reservePort(t testing.TB) int {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = unix.Close(socket) })
	testkit.Must(t, unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	testkit.Must(t, unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := unix.Getsockname(socket)
	testkit.Must(t, err)
	return address.(*unix.SockaddrInet4).Port
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
