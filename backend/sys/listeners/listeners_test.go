package listeners

import (
	"net"
	"os"
	"slices"
	"testing"
)

func TestASocketIsFoundWithItsProcessUntilItCloses(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	isOurs := func(s Socket) bool { return s.Address.String() == listener.Addr().String() }
	all, err := All()
	if err != nil || !slices.ContainsFunc(HeldBy(os.Getpid(), all), isOurs) || slices.ContainsFunc(HeldBy(os.Getppid(), all), isOurs) {
		t.Errorf("%v is not found as ours alone in %v: %v", listener.Addr(), all, err)
	}
	told, err := askLsof(t.Context(), "lsof")
	if at := slices.IndexFunc(told, isOurs); at < 0 || told[at].id != uint64(os.Getpid()) {
		t.Errorf("lsof does not name %v as ours in %v: %v", listener.Addr(), told, err)
	}
	listener.Close()
	if all, _ = All(); slices.ContainsFunc(HeldBy(os.Getpid(), all), isOurs) {
		t.Error("a closed socket is listed")
	}
}

func FuzzReadLsof(f *testing.F) {
	f.Add("p12\nf5\nn*:3000\nf6\nn[::1]:80\np13\nn127.0.0.1:8080\n")
	f.Fuzz(func(t *testing.T, output string) {
		for _, socket := range readLsof(output) {
			if !socket.Address.IsValid() {
				t.Errorf("%q gives %v", output, socket)
			}
		}
	})
}
