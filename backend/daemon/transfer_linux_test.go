package daemon_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

// linkedToBox returns a daemon with a host named box, and a shell there.
func linkedToBox(t *testing.T, options ...sshtest.Option) (local *testkit.Daemon, box *sshtest.Host, shell api.Terminal) {
	local = testkit.Start(t, sshtest.Client(t))
	box = sshtest.Start(t, options...)
	box.Introduce(local, "box")
	if _, stderr, code := local.Run("host", "add", "box", "--yes"); code != 0 {
		t.Fatal(stderr)
	}
	return local, box, openOnBox(t, local)
}

func openOnBox(t *testing.T, local *testkit.Daemon) api.Terminal {
	shell, err := local.Client.OnHost("box").NewTerminal(t.Context(), api.NewTerminal{})
	testkit.Must(t, err)
	testkit.Eventually(t, "the terminal is mirrored", func() bool {
		mirrored, _ := local.Client.HostTerminals(t.Context(), "box")
		return len(mirrored) > 0 && strings.Contains(fmt.Sprint(mirrored), shell.ID)
	})
	return shell
}

func awaitBox(t *testing.T, local *testkit.Daemon, what string, condition func(api.Host) bool) {
	t.Helper()
	testkit.Eventually(t, what, func() bool {
		hosts, _ := local.Client.Hosts(t.Context())
		return len(hosts) == 1 && condition(hosts[0])
	})
}

func isConnected(host api.Host) bool { return host.State == api.HostConnected }

func TestAFileReachesAHostWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	local, box, _ := linkedToBox(t)
	uploads := box.Far.StatePath("uploads")
	holds := func(count int) func() bool {
		return func() bool {
			entries, _ := os.ReadDir(uploads)
			return len(entries) == count
		}
	}
	small, large := filepath.Join(local.Home, "-it's 한글"), filepath.Join(local.Home, "large")
	content := strings.Repeat("0123456", 100_000)
	testkit.WriteFile(t, small, content)
	testkit.WriteFile(t, large, "")
	testkit.Must(t, os.Truncate(large, api.MaxUpload))

	paths, err := local.Client.Upload(t.Context(), "box", api.Upload{Paths: []string{small}}, func(api.UploadStep) {})
	testkit.Must(t, err)
	if got, err := os.ReadFile(paths[0]); string(got) != content || filepath.Dir(filepath.Dir(paths[0])) != uploads {
		t.Fatalf("%q has %d bytes: %v", paths, len(got), err)
	}

	box.Network.Shape(time.Millisecond, 10_000_000) // so that the large file cannot arrive
	interrupt := func(ctx context.Context, how func()) error {
		_, err := local.Client.Upload(ctx, "box", api.Upload{Paths: []string{large}}, func(step api.UploadStep) {
			if step.Done > 0 && step.Total == api.MaxUpload {
				how()
			}
		})
		testkit.Eventually(t, "no part of the file is left", holds(1))
		return err
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if interrupt(ctx, cancel) == nil {
		t.Error("a cancelled copy succeeded")
	}
	if err := interrupt(t.Context(), box.Network.Cut); err == nil || err.Error() != `cannot copy "large" to box: the link dropped` {
		t.Errorf("a cut gave %v", err)
	}
}

func TestAForwardOutlastsACutAndARestartAndEndsWithItsTabOrHost(t *testing.T) {
	t.Parallel()
	local, box, shell := linkedToBox(t)
	page := strings.Repeat("page", 100_000)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	defer site.Close()
	port := int(netip.MustParseAddrPort(site.Listener.Addr().String()).Port())
	forward := func(terminal api.Terminal) (serves func() bool) {
		made, err := local.Client.Forward(t.Context(), "box", api.NewForward{TerminalID: terminal.ID, Port: port})
		testkit.Must(t, err)
		if made.LocalPort == port {
			t.Fatal("the forward leads to this machine's own server")
		}
		awaitBox(t, local, "it is listed", func(host api.Host) bool { return len(host.Forwards) == 1 && host.Forwards[0] == made })
		browser := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
		return func() bool {
			answer, err := browser.Get(fmt.Sprintf("http://127.0.0.1:%d/", made.LocalPort))
			if err != nil {
				return false
			}
			defer answer.Body.Close()
			got, _ := io.ReadAll(answer.Body)
			return string(got) == page
		}
	}
	isUnlisted := func(host api.Host) bool { return len(host.Forwards) == 0 }

	serves := forward(shell)
	if !serves() {
		t.Fatal("the page does not come")
	}
	box.Network.Cut()
	testkit.Eventually(t, "it serves after a cut", serves)
	local.Restart()
	awaitBox(t, local, "it is listed after a restart", func(host api.Host) bool { return isConnected(host) && len(host.Forwards) == 1 })
	testkit.Eventually(t, "it serves after a restart", serves)
	testkit.Must(t, local.Client.OnHost("box").CloseTab(t.Context(), shell.TabID))
	awaitBox(t, local, "it ends with its tab", isUnlisted)

	shell = openOnBox(t, local)
	forward(shell)
	testkit.Must(t, local.Client.StopForward(t.Context(), "box", port))
	awaitBox(t, local, "it is stopped", isUnlisted)

	serves = forward(shell)
	testkit.Must(t, local.Client.RemoveHost(t.Context(), "box"))
	if serves() {
		t.Error("it outlasts its host")
	}
}

func TestAHostsFileOpensInRemoteModeOrInAPaneThere(t *testing.T) {
	t.Parallel()
	local, box, shell := linkedToBox(t)
	file := filepath.Join(box.Far.Home, "main.go")
	testkit.WriteFile(t, file, "")
	testkit.WriteFile(t, filepath.Join(local.Home, "only-here.go"), "")
	setEditor := func(d *testkit.Daemon, name, script string) {
		path := filepath.Join(d.Home, "editors", name)
		testkit.WriteFile(t, path, "#!/bin/sh\n"+script)
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"editor": path})
		testkit.Must(t, err)
	}
	edit := func(path string) (api.Edited, error) {
		return local.Client.EditOnHost(t.Context(), "box", api.HostEdit{TerminalID: shell.ID, FileLocation: api.FileLocation{Path: path, Line: 7}})
	}
	setEditor(box.Far, "vim", `echo "at $1 of ${2##*/}"; read line`)

	setEditor(local, "code", `echo "$*" >~/opened`)
	if edited, err := edit("main.go"); err != nil || edited.TerminalID != "" {
		t.Fatalf("got %+v, %v", edited, err)
	}
	testkit.Eventually(t, "the editor gets the host's file", func() bool {
		said, _ := os.ReadFile(filepath.Join(local.Home, "opened"))
		return string(said) == "--remote ssh-remote+box --goto "+file+":7:1\n"
	})
	if _, err := edit("~/only-here.go"); err == nil || !strings.HasPrefix(err.Error(), "box: ") || !strings.Contains(err.Error(), "is not a file") {
		t.Errorf("a file of this machine gave %v", err)
	}

	setEditor(local, "gedit", "")
	edited, err := edit("main.go")
	testkit.Must(t, err)
	box.Far.AwaitText(edited.TerminalID, "at +7 of main.go")
}
