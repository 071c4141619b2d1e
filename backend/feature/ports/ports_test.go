package ports_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

// TestMain also plays a server that says nothing, and ends with its input.
func TestMain(m *testing.M) {
	file := os.Getenv("PORT_FILE")
	if file == "" {
		os.Exit(m.Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil && os.WriteFile(file, fmt.Append(nil, listener.Addr().(*net.TCPAddr).Port), 0o600) == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
		listener.Close()
	}
}

func TestAPortShowsOnItsOwnTerminalForAsLongAsItsServerRuns(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	server, agent := d.OpenShell(), d.OpenShell()
	files := t.TempDir()
	serve := func(id, name string) {
		d.Type(id, fmt.Sprintf("(PORT_FILE=%s/%s exec -a %[2]s %s)\r", files, name, shellword.Join(os.Args[0])))
		testkit.Eventually(t, name+" listens", func() bool { _, err := os.Stat(filepath.Join(files, name)); return err == nil })
	}
	serve(agent, "opencode")
	serve(server, "server")
	showsItsPort := func(terminal api.Terminal) bool {
		port, _ := os.ReadFile(filepath.Join(files, "server"))
		return terminal.Ports != nil && fmt.Sprint(*terminal.Ports) == fmt.Sprintf("[{%s }]", port)
	}
	d.Await(server, "the port shows", showsItsPort)
	if ports := d.Terminal(agent).Ports; ports != nil {
		t.Errorf("an agent's own port shows: %v", *ports)
	}
	d.Restart()
	d.Await(server, "the port shows after a restart", showsItsPort)
	d.Type(server, "\x04")
	d.Await(server, "the port is gone", func(terminal api.Terminal) bool { return terminal.Ports == nil })
}
