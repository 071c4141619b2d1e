package daemon

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api/client"
	"heed/backend/sys/memo"
)

// A test cannot become another user without root, so here the socket's owner is the one who differs.
// The listener and the kernel's word on who calls are the real ones.
func TestTheSocketServesOnlyItsOwner(t *testing.T) {
	t.Parallel()
	for owner, wantServed := range map[int]bool{os.Getuid(): true, os.Getuid() + 1: false} {
		folder, err := os.MkdirTemp("", "heed") //nolint:usetesting // t.TempDir is too long for a socket's path
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.RemoveAll(folder) })
		socket := filepath.Join(folder, "socket")
		listener, err := net.Listen("unix", socket)
		if err != nil {
			t.Fatal(err)
		}
		noTerminals := handler(func(*http.Request) (any, error) { return []struct{}{}, nil })
		server := newListening(newAccess(owner, "http://127.0.0.1:1", "", memo.InMemory()).restrict(noTerminals)).server
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { server.Close() })

		_, err = client.New(socket).Terminals(t.Context())
		isRefused := strings.Contains(fmt.Sprint(err), "belongs to another user")
		if (err == nil) != wantServed || isRefused == wantServed {
			t.Errorf("user %d calling the socket of user %d got %v", os.Getuid(), owner, err)
		}
	}
}
