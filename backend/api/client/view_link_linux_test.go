package client_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/api/frame"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

// remoteView shows a program on a host, which prints what the test gives it and keeps its keys in a file.
type remoteView struct {
	t       *testing.T
	host    *sshtest.Host
	view    *client.View
	printer *os.File

	mu     sync.Mutex
	output []byte
	// lives counts the connections that have become live, and drops those that were lost.
	resets, lives, drops int
}

func openRemoteView(t *testing.T) *remoteView {
	local := testkit.Start(t, sshtest.Client(t))
	v := &remoteView{t: t, host: sshtest.Start(t)}
	v.host.Introduce(local, "box")
	if _, stderr, code := local.Run("host", "add", "box", "--yes"); code != 0 {
		t.Fatal(stderr)
	}
	far := v.host.Far
	pipe := filepath.Join(far.Home, "output")
	testkit.Must(t, syscall.Mkfifo(pipe, 0o600))
	var err error
	v.printer, err = os.OpenFile(pipe, os.O_RDWR, 0)
	testkit.Must(t, err)
	t.Cleanup(func() { v.printer.Close() })
	id := far.Open(api.NewTerminal{Cwd: far.Home, Command: []string{"sh", "-c", "stty raw -echo; printf set.; cat output & exec cat >keys"}})
	far.AwaitText(id, "set.")

	v.view, err = local.Client.OnHost("box").OpenView(t.Context(), far.Terminal(id))
	testkit.Must(t, err)
	v.view.WatchLink(func(isUp bool) {
		v.mu.Lock()
		defer v.mu.Unlock()
		if !isUp {
			v.drops++
		}
	})
	var reading sync.WaitGroup
	reading.Go(func() { v.read(t.Context()) })
	t.Cleanup(func() { reading.Wait(); v.view.Close() })
	v.until("the view is live", func() bool { return v.lives == 1 })
	return v
}

func (v *remoteView) read(ctx context.Context) {
	for {
		encoded, err := v.view.Read(ctx)
		if err != nil {
			if ctx.Err() == nil {
				v.t.Errorf("the view ended: %v", err)
			}
			return
		}
		received, _ := frame.DecodeFromDaemon(encoded) // Read has decoded it once
		_ = v.view.Write(ctx, frame.Ack(len(received.Output)))
		v.mu.Lock()
		v.output = append(v.output, received.Output...)
		switch received.Kind {
		case api.FrameReset:
			v.output = nil
			v.resets++
		case api.FrameLive:
			v.lives++
		}
		v.mu.Unlock()
	}
}

func (v *remoteView) until(what string, done func() bool) {
	v.t.Helper()
	testkit.Eventually(v.t, what, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		return done()
	})
}

func (v *remoteView) print(text string) {
	_, err := v.printer.WriteString(text)
	testkit.Must(v.t, err)
}

func (v *remoteView) press(key int) error {
	return v.view.Write(v.t.Context(), frame.Input(fmt.Appendf(nil, "%d ", key)))
}

// keysUpTo waits for a key, and returns all that the program has got.
func (v *remoteView) keysUpTo(last int) (keys []int) {
	v.t.Helper()
	testkit.Eventually(v.t, "the last key arrives", func() bool {
		text, _ := os.ReadFile(filepath.Join(v.host.Far.Home, "keys"))
		keys = nil
		for field := range strings.FieldsSeq(string(text)) {
			key, _ := strconv.Atoi(field)
			keys = append(keys, key)
		}
		return slices.Contains(keys, last)
	})
	return keys
}

func TestALinkCutAtSeededMomentsLosesNoOutputAndDoublesNoKey(t *testing.T) {
	t.Parallel()
	const cuts = 4
	v := openRemoteView(t)
	v.print("first.")
	v.until("the view has a position", func() bool { return strings.HasSuffix(string(v.output), "first.") })
	v.host.Network.Shape(20*time.Millisecond, 10_000_000)
	random := rand.New(rand.NewPCG(16, 1))
	want := vt.Leftovers + "set.first."
	line, key := 0, 0
	// sure holds the keys that were typed with the link up and had arrived before the next cut.
	var sure, refused []int
	for cut := 1; cut <= cuts; cut++ {
		key++
		testkit.Must(t, v.press(key))
		v.keysUpTo(key)
		sure = append(sure, key)

		var lines strings.Builder
		for range 1000 + random.IntN(1000) {
			line++
			fmt.Fprintf(&lines, "line %d %x\r\n", line, random.Uint64())
		}
		moment := len(want) + random.IntN(lines.Len())
		want += lines.String()
		for piece := range slices.Chunk([]byte(lines.String()), 1+random.IntN(4000)) {
			v.print(string(piece))
			key++
			testkit.Must(t, v.press(key))
		}
		if cut%2 == 0 {
			v.until("some of the output has come", func() bool { return len(v.output) >= moment })
		}
		v.host.Network.Refuse()
		v.until("the view knows of the drop", func() bool { return v.drops == cut })
		key++
		if err := v.press(key); !errors.Is(err, client.ErrLinkDown) {
			t.Fatalf("a key during the drop gave %v", err)
		}
		refused = append(refused, key)
		v.print("missed.")
		want += "missed."
		v.host.Network.Restore()
		v.until("the view is back", func() bool { return v.lives == cut+1 })
	}
	key++
	testkit.Must(t, v.press(key))
	keys := v.keysUpTo(key)
	for i := 1; i < len(keys); i++ {
		if keys[i] <= keys[i-1] || slices.Contains(refused, keys[i]) {
			t.Errorf("key %d came after %d; the refused ones are %v", keys[i], keys[i-1], refused)
		}
	}
	if slices.ContainsFunc(sure, func(key int) bool { return !slices.Contains(keys, key) }) {
		t.Errorf("the program got %v, and lacks one of %v", keys, sure)
	}
	v.print("END")
	v.until("the output ends", func() bool { return strings.HasSuffix(string(v.output), "END") })
	v.mu.Lock()
	defer v.mu.Unlock()
	if string(v.output) != want+"END" || v.resets != 1 {
		t.Errorf("the view has %d bytes of %d, after %d replays", len(v.output), len(want)+len("END"), v.resets)
	}
}

func TestKeysCrossARestartOfTheHostsDaemon(t *testing.T) {
	t.Parallel()
	v := openRemoteView(t)
	restarted := make(chan struct{})
	go func() {
		defer close(restarted)
		if _, stderr, code := v.host.Far.Run("daemon", "restart"); code != 0 {
			t.Error(stderr)
		}
	}()
	var want []int
	v.until("the view is replayed", func() bool {
		want = append(want, len(want)+1)
		testkit.Must(t, v.press(len(want)))
		return v.lives == 2
	})
	<-restarted
	if got := v.keysUpTo(len(want)); !slices.Equal(got, want) {
		t.Errorf("the program got %v of %d keys", got, len(want))
	}
}
