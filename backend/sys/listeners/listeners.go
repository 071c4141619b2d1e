// Package listeners asks the system which TCP sockets listen, and which processes hold them.
// It opens no connection, so a server never notices.
package listeners

import "net/netip"

// Socket is one that listens.
type Socket struct {
	Address netip.AddrPort
	// id is what HeldBy knows it by: its inode on Linux, and its process on macOS.
	id uint64
}
