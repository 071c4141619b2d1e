package daemon_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"golang.org/x/sys/unix"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	// headroom is what a capped daemon may add to its memory. The race detector takes most of it.
	headroom = 1 << 30
	// enormous is the size of input that would end a capped daemon which read it whole.
	enormous = 8 * headroom
)

// endless is a stream of one byte.
type endless byte

func (b endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = byte(b)
	}
	return len(into), nil
}

// postEndlessly sends a body that never ends, and returns the daemon's answer, or nothing if it just hung up.
func postEndlessly(t *testing.T, d *testkit.Daemon, path, opening string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", d.Paths().Socket)
	testkit.Must(t, err)
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	defer conn.Close()
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://heed"+path, io.MultiReader(strings.NewReader(opening), endless('x')))
	testkit.Must(t, err)
	r.Close = true
	go func() { _ = r.Write(conn) }()
	answer, _ := io.ReadAll(conn) // the daemon hangs up on the rest of the body
	return string(answer)
}

func TestUnderAMemoryCapEachLimitRefusesAndTheRestGoOn(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/claude", testkit.FakeClaude))
	id, pid := d.OpenShell(), d.DaemonPID()
	restrict(t, pid, unix.RLIMIT_DATA, uint64(statusMegabytes(t, pid, "VmData")<<20+headroom))
	wantWords := func(got string, words string) {
		t.Helper()
		if !strings.Contains(got, words) {
			t.Errorf("got %.300q, want %q", got, words)
		}
	}
	wantRefusal := func(words string, args ...string) {
		t.Helper()
		command := d.Command(args...)
		command.Stdin = endless('x')
		output, _ := command.CombinedOutput()
		wantWords(string(output), words)
	}

	wantRefusal("1000 columns", "new", "--size", "60000x60000")
	wantRefusal("200000", "config", "set", "scrollback", "2000000000")
	wantRefusal("16 MiB", "type", id)
	wantRefusal("16 MiB", "send", id)
	wantWords(postEndlessly(t, d, "/api/terminals/"+id+"/input", ""), "over the limit")
	wantWords(postEndlessly(t, d, "/api/terminals/"+id+"/messages", `{"text":"`), "over the limit")
	wantWords(postEndlessly(t, d, "/api/hook/claude/Stop?terminal="+id, `{"a":"`), "204 No Content")

	view, err := d.Client.Attach(t.Context(), id)
	testkit.Must(t, err)
	defer view.Close()
	go func() {
		if frame, err := view.Conn.Writer(t.Context(), websocket.MessageBinary); err == nil {
			_, _ = io.Copy(frame, endless(api.FrameInput))
		}
	}()
	for err == nil {
		_, err = view.Read(t.Context())
	}
	wantWords(err.Error(), "StatusMessageTooBig")

	settings := filepath.Join(d.Home, ".claude/settings.json")
	hookError := func() string {
		statuses, err := d.Client.SyncHooks(t.Context())
		testkit.Must(t, err)
		return statuses[slices.IndexFunc(statuses, func(s api.HookStatus) bool { return s.Agent == "claude" })].Error
	}
	testkit.WriteFile(t, settings, `{"a":`+strings.Repeat("[", 15<<20))
	d.Run("hooks", "enable")
	wantWords(hookError(), "200 deep")
	testkit.Must(t, os.Truncate(settings, enormous))
	wantWords(hookError(), "16 MiB")

	largest := d.Open(api.NewTerminal{Cols: api.MaxCols, Rows: api.MaxRows, Command: []string{"sh", "-c", "echo fits; read stay"}})
	d.AwaitText(largest, "fits")
	d.Type(id, "echo still-$((1+1))\r")
	d.AwaitText(id, "still-2")
}
