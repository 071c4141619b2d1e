// Package ports notes on each terminal the TCP ports on which its programs listen.
//
// No system tells an ordinary user of a new listener. So it looks a few times after a terminal has printed or changed,
// and when a listener's process ends. While all terminals are quiet it has no timer. A look lists the
// machine's sockets, which is cheap, and goes through processes only for a socket that it has not seen.
package ports

import (
	"cmp"
	"context"
	"log"
	"net/netip"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/status/agent"
	"heed/backend/sys/guard"
	"heed/backend/sys/listeners"
	"heed/backend/sys/process"
)

const (
	// maxPorts bounds what one terminal lists.
	maxPorts = 16
	// firstLook lets a server that has announced its port begin to listen.
	firstLook = 200 * time.Millisecond
	// lastLook covers a server that compiles in silence and then says nothing.
	lastLook = time.Minute
)

// owner is the process in a terminal that holds a socket. The zero value stands for a socket that is not shown.
type owner struct {
	terminalID string
	pid        int
	unwatch    func()
}

type finder struct {
	terminals *manager.Manager
	stirred   chan struct{}
	owners    map[listeners.Socket]owner
	hasFailed bool
}

// Follow keeps the terminals' ports up to date until life ends.
func Follow(life context.Context, terminals *manager.Manager, report func(problem string, cause error)) {
	f := &finder{terminals: terminals, stirred: make(chan struct{}, 1), owners: map[listeners.Socket]owner{}}
	terminals.Subscribe(manager.Subscriber{Changed: func(manager.Change) { f.stir() }, Output: func(*manager.Entry) { f.stir() }})
	go f.run(life, guard.New("ports", report))
}

func (f *finder) stir() {
	select {
	case f.stirred <- struct{}{}:
	default:
	}
}

// run looks once in each interval while terminals stir, and then at doubling distances.
func (f *finder) run(life context.Context, guarded *guard.Guard) {
	var again <-chan time.Time
	var distance time.Duration
	for {
		select {
		case <-life.Done():
			return
		case <-f.stirred:
			distance = listeners.Interval
			time.Sleep(firstLook)
		case <-again:
			distance *= 2
		}
		guarded.Run(f.look)
		if again = nil; distance <= lastLook {
			again = time.After(distance)
		}
		time.Sleep(listeners.Interval - firstLook)
	}
}

func (f *finder) look() {
	sockets, err := listeners.All()
	if err != nil {
		if !f.hasFailed {
			log.Printf("cannot list the listening ports, so tabs show none: %v", err)
		}
		f.hasFailed = true
		return
	}
	hasChanged := f.forgetClosed(sockets)
	unknown := slices.DeleteFunc(sockets, func(s listeners.Socket) bool { _, isKnown := f.owners[s]; return isKnown })
	if len(unknown) > 0 {
		f.findOwners(unknown)
	}
	if hasChanged || len(unknown) > 0 {
		for _, entry := range f.terminals.Entries() {
			show(entry, f.portsOf(entry.ID))
		}
	}
}

// forgetClosed also forgets a socket whose process has ended, since a child may hold it still.
func (f *finder) forgetClosed(open []listeners.Socket) (hasForgotten bool) {
	for socket, holder := range f.owners {
		if holder.pid == 0 {
			if !slices.Contains(open, socket) {
				delete(f.owners, socket)
			}
		} else if _, err := process.Inspect(holder.pid); err != nil || !slices.Contains(open, socket) {
			holder.unwatch()
			delete(f.owners, socket)
			hasForgotten = true
		}
	}
	return hasForgotten
}

// findOwners passes over an agent's own sockets, by which its parts talk to each other.
func (f *finder) findOwners(sockets []listeners.Socket) {
	for _, socket := range sockets {
		f.owners[socket] = owner{}
	}
	for _, entry := range f.terminals.Entries() {
		root, err := process.Inspect(entry.Terminal.PID())
		if err != nil || entry.Info().Exited {
			continue
		}
		for _, program := range append([]process.Info{root}, process.Descendants(root.PID)...) {
			if _, isAgent := agent.Identify(program.Argv, program.Executable); isAgent {
				continue
			}
			for _, socket := range listeners.HeldBy(program.PID, sockets) {
				if f.owners[socket].pid == 0 {
					f.owners[socket] = owner{entry.ID, program.PID, process.OnExit(program.PID, f.stir)}
				}
			}
		}
	}
}

// portsOf lists each port once, by localhost if that leads there.
func (f *finder) portsOf(terminalID string) (ports []api.Port) {
	for socket, holder := range f.owners {
		if holder.terminalID == terminalID {
			ports = append(ports, api.Port{Port: int(socket.Address.Port()), Address: unlessLocalhost(socket.Address.Addr())})
		}
	}
	slices.SortFunc(ports, func(a, b api.Port) int { return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Address, b.Address)) })
	ports = slices.CompactFunc(ports, func(a, b api.Port) bool { return a.Port == b.Port })
	return ports[:min(len(ports), maxPorts)]
}

func unlessLocalhost(address netip.Addr) string {
	if address.IsUnspecified() || address == netip.IPv6Loopback() || address.String() == "127.0.0.1" {
		return ""
	}
	return address.String()
}

func show(entry *manager.Entry, ports []api.Port) {
	shown := entry.Info().Ports
	if shown == nil && len(ports) == 0 || shown != nil && slices.Equal(*shown, ports) {
		return
	}
	entry.Annotate(func(notes *manager.Notes) {
		if notes.Ports = nil; len(ports) > 0 {
			notes.Ports = &ports
		}
	})
}
