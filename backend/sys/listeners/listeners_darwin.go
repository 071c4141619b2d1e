package listeners

import (
	"context"
	"slices"
	"time"
)

// Interval is how often All may be called without costing a noticeable share of a core.
const Interval = 10 * time.Second

// All lists the sockets of this user's processes.
func All() ([]Socket, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Interval)
	defer cancel()
	return askLsof(ctx, "/usr/sbin/lsof")
}

// HeldBy picks the sockets that a process has open.
func HeldBy(pid int, sockets []Socket) []Socket {
	return slices.DeleteFunc(slices.Clone(sockets), func(s Socket) bool { return s.id != uint64(pid) })
}
