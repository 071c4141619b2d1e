package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api/client"
	"heed/backend/testkit"
)

func linkTo(t *testing.T, d *testkit.Daemon) *daemonLink {
	link := &daemonLink{Client: d.Client, environ: d.Env}
	link.onShellFailure = func(err error) { t.Errorf("the first shell failed: %v", err) }
	link.stopped.Store(true) // so that it never starts a daemon of its own
	return link
}

func expectTerminals(t *testing.T, d *testkit.Daemon, want int) {
	t.Helper()
	info, err := d.Client.Daemon(t.Context())
	testkit.Must(t, err)
	if info.Terminals != want {
		t.Fatalf("there are %d terminals, want %d", info.Terminals, want)
	}
}

func TestEachHolderGetsOneFirstShell(t *testing.T) {
	d := testkit.Start(t)
	link := linkTo(t, d)
	link.startEarly(t.Context())
	testkit.Must(t, link.start(t.Context()))
	expectTerminals(t, d, 1)

	terminals, err := d.Client.Terminals(t.Context())
	testkit.Must(t, err)
	d.AwaitText(terminals[0].ID, testkit.Prompt)
	d.Type(terminals[0].ID, "exit\r")
	testkit.Eventually(t, "the shell closes", func() bool {
		left, err := d.Client.Terminals(t.Context())
		return err == nil && len(left) == 0
	})
	testkit.Must(t, link.start(t.Context()))
	expectTerminals(t, d, 0)

	d.Restart()
	testkit.Must(t, link.start(t.Context()))
	expectTerminals(t, d, 0)

	d.Stop()
	d.Launch()
	testkit.Must(t, link.start(t.Context()))
	expectTerminals(t, d, 1)
}

func TestTheInstalledProgramGivesItsVersionOrSaysThatItIsBroken(t *testing.T) {
	d := testkit.Start(t)
	link, folder := linkTo(t, d), t.TempDir()
	bridge := &Bridge{window: &window{daemon: link}}
	info, err := d.Client.Daemon(t.Context())
	testkit.Must(t, err)
	t.Setenv("PATH", filepath.Dir(d.CLI))
	if got := bridge.InstalledVersion(); got != info.Version {
		t.Errorf("the installed version is %q, want %q", got, info.Version)
	}
	testkit.WriteFile(t, filepath.Join(folder, "heed"), "#!/bin/sh\nkill -SEGV $$\n")
	t.Setenv("PATH", folder)
	if said := fmt.Sprint(bridge.RestartDaemon()); !strings.Contains(said, "segmentation fault") || !strings.Contains(said, "install Heed again") {
		t.Errorf("the restart gave %s", said)
	}
}

func TestDaemonWithATerminalGetsNoShell(t *testing.T) {
	d := testkit.Start(t)
	d.OpenShell()
	testkit.Must(t, linkTo(t, d).start(t.Context()))
	expectTerminals(t, d, 1)
}

func TestFailedFirstShellIsReportedOnceAndStopsNothing(t *testing.T) {
	shell := filepath.Join(t.TempDir(), "shell")
	testkit.Must(t, os.Symlink("/bin/sh", shell))
	d := testkit.Start(t, testkit.WithConfig(`shell = "`+shell+`"`))
	testkit.Must(t, os.Remove(shell))

	link := linkTo(t, d)
	failures := 0
	link.onShellFailure = func(error) { failures++ }
	link.startEarly(t.Context())
	testkit.Must(t, link.start(t.Context()))
	if failures != 1 {
		t.Errorf("%d failures were reported, want 1", failures)
	}
}

func TestAStoppedDaemonIsStartedOnlyIfThePageAsks(t *testing.T) {
	d := testkit.Start(t)
	link := linkTo(t, d)
	testkit.Must(t, link.start(t.Context()))
	if link.isStopped(t.Context()) {
		t.Error("a daemon that runs counts as stopped")
	}
	d.Stop()
	if _, err := link.connect(t.Context(), false); !errors.Is(err, client.ErrNotRunning) || !link.isStopped(t.Context()) {
		t.Errorf("connecting after a stop gave %v, want a daemon that is left stopped", err)
	}
	if _, err := link.connect(t.Context(), true); !errors.Is(err, errQuitting) || link.isStopped(t.Context()) {
		t.Errorf("asking for a daemon gave %v, want a start that fails", err)
	}
}

func TestADaemonOnItsWayOutIsNotTakenForTheNext(t *testing.T) {
	d := testkit.Start(t)
	stream, err := d.Client.Events(t.Context())
	testkit.Must(t, err)
	// A daemon that stops waits for its holder, and answers requests meanwhile, as it does while it saves.
	holder := stream.Snapshot.Daemon.HolderPID
	testkit.Must(t, syscall.Kill(holder, syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(holder, syscall.SIGCONT) }()
	go func() { _ = d.Client.Stop(t.Context()) }()
	for err == nil {
		_, err = stream.Next(t.Context())
	}
	d.DaemonPID()

	brief, cancel := context.WithTimeout(t.Context(), awaitPause)
	defer cancel()
	if linkTo(t, d).await(brief) == nil {
		t.Error("the window would connect, and so start the daemon that the user has just stopped")
	}

	testkit.Must(t, syscall.Kill(holder, syscall.SIGCONT))
	d.Stop()
	d.Launch()
	patient, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	testkit.Must(t, linkTo(t, d).await(patient))
}
