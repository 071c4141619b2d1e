package siblings

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"heed/backend/testkit"
)

func TestTheWindowThatShowsATabComesBeforeTheOneUsedLast(t *testing.T) {
	windows := []State{
		{Number: 1, UsedAt: time.Unix(2, 0), Shown: []string{"a", "both"}},
		{Number: 2, UsedAt: time.Unix(1, 0), Shown: []string{"b", "both"}},
		{Number: 3, UsedAt: time.Unix(3, 0)},
	}
	for id, want := range map[string]int{"a": 1, "b": 2, "both": 1, "hidden": 3, "": 3} {
		if got := Choose(windows, id); got != want {
			t.Errorf("%q goes to window %d, want %d", id, got, want)
		}
	}
	if first, second := (State{Number: 1}), (State{Number: 2}); Choose([]State{first, second}, "") != Choose([]State{second, first}, "") {
		t.Error("two windows disagree about a tie")
	}
}

func TestOnlyOtherWindowsThatAnswerCount(t *testing.T) {
	folder, err := os.MkdirTemp("", "heed") // short enough for a socket
	testkit.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	group := Group{DaemonSocket: filepath.Join(folder, "heed.sock"), Own: 1}
	testkit.WriteFile(t, group.Socket(2), "left by a window that was killed")
	testkit.WriteFile(t, group.Socket(3), "and by another")
	for _, number := range []int{1, 2} {
		listener, err := Group{group.DaemonSocket, number}.Listen(func(Request) State { return State{Number: number} })
		testkit.Must(t, err)
		defer listener.Close()
	}
	hung, err := net.Listen("unix", group.Socket(4))
	testkit.Must(t, err)
	defer hung.Close()

	if others := group.Others(); len(others) != 1 || others[0].Number != 2 {
		t.Errorf("the others are %v", others)
	}
}
