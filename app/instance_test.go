package app

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"heed/app/siblings"
	"heed/backend/testkit"
)

func claim(t *testing.T, socket string) *instance {
	t.Helper()
	only, err := claimInstance(socket, "")
	testkit.Must(t, err)
	t.Cleanup(only.release)
	return only
}

// shortFolder leaves room for a socket's name, which t.TempDir may not.
func shortFolder(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "heed")
	testkit.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

func TestSecondLaunchHandsOverItsToken(t *testing.T) {
	socket := filepath.Join(shortFolder(t), "heed.sock")
	tokens := make(chan string, 1)
	go claim(t, socket).serve(func(token string) { tokens <- token })

	if _, err := claimInstance(socket, "permit"); !errors.Is(err, errRaisedOther) {
		t.Fatalf("the second launch got %v", err)
	}
	if token := <-tokens; token != "permit" {
		t.Errorf("the first window got the token %q", token)
	}
}

func TestEachDaemonHasItsOwnWindow(t *testing.T) {
	folder := shortFolder(t)
	claim(t, filepath.Join(folder, "one.sock"))
	claim(t, filepath.Join(folder, "two.sock"))
}

func TestANewWindowTakesTheLowestFreeNumber(t *testing.T) {
	socket := filepath.Join(shortFolder(t), "heed.sock")
	var open []*instance
	for range siblings.Max {
		next, err := claimFreeInstance(socket)
		testkit.Must(t, err)
		t.Cleanup(next.release)
		open = append(open, next)
	}
	if _, err := claimFreeInstance(socket); !errors.Is(err, errTooManyWindows) {
		t.Errorf("one window too many got %v", err)
	}
	open[1].release()
	again, err := claimFreeInstance(socket)
	testkit.Must(t, err)
	defer again.release()
	if again.number != 2 {
		t.Errorf("it got the number %d", again.number)
	}
}
