package holder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestDeletedFilesComeBack(t *testing.T) {
	t.Parallel()
	for _, deleted := range []string{"state/heed.sock", "state/heed.lock", "state/tabs.json", "state/scrollback", "state/bin/heed", "state", "."} {
		t.Run(deleted, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t)
			id := d.OpenShell()
			d.Type(id, "echo kept-$((1+1))\r")
			testkit.AwaitStored(t, d.StatePath("scrollback", id), "kept-2")
			testkit.AwaitStored(t, d.StatePath("tabs.json"), id)
			pid := d.DaemonPID()

			// Moved away first, since the daemon would fill a folder again while it is being emptied.
			testkit.Must(t, os.Rename(filepath.Join(d.HeedHome, deleted), filepath.Join(d.Home, "trash")))
			testkit.Must(t, os.RemoveAll(filepath.Join(d.Home, "trash")))
			for _, name := range []string{"heed.sock", "heed.lock", "bin/heed"} {
				testkit.AwaitFile(t, d.StatePath(name), true)
			}
			testkit.AwaitStored(t, d.StatePath("tabs.json"), id)
			testkit.AwaitStored(t, d.StatePath("scrollback", id), "kept-2")
			if _, said, _ := d.Run("daemon", "run"); !strings.Contains(said, "already running") || d.DaemonPID() != pid {
				t.Errorf("a second daemon said %q", said)
			}
			d.Restart()
			d.Type(id, "heed report busy\r")
			d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
		})
	}
}

func TestAStopJustAfterTheSocketIsDeletedStillStops(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	before := info(t, d)
	inGap(t, d, func() {})
	testkit.Must(t, os.Remove(d.Paths().Socket))
	if _, said, code := d.Run("daemon", "stop"); code != 0 {
		t.Errorf("heed daemon stop exited with %d: %s", code, said)
	}
	awaitGone(t, before.HolderPID)
}

func TestASocketThatIsDeletedWhileTheDaemonStartsComesBack(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	// The holder makes sure of the socket before it greets a daemon, on descriptor 3.
	script := fmt.Sprintf(`#!/bin/bash
if [ "$2" = serve ]; then
	until read -t 0 -u 3; do sleep 0.01; done
	rm %q && echo deleted >"$HOME/note"
fi
exec %q "$@"
`, d.Paths().Socket, d.CLI)
	_ = d.Client.HandOver(t.Context(), install(t, d.Home+"/deleting-heed", script)) // it may look for the socket in the gap
	testkit.AwaitStored(t, d.Home+"/note", "deleted")
	testkit.AwaitFile(t, d.Paths().Socket, true)
	d.OpenShell()
}

func TestWhatWasAnsweredSurvivesAPowerCut(t *testing.T) {
	t.Parallel()
	d, ctx := testkit.Start(t), t.Context()
	var first, second string
	for _, step := range []struct {
		change func()
		want   []string
	}{
		{func() { first = d.Open(api.NewTerminal{Name: "one"}) }, []string{"one"}},
		{func() { second = d.Open(api.NewTerminal{Name: "two"}) }, []string{"one", "two"}},
		{func() { d.Open(api.NewTerminal{Name: "pane", Beside: first, Split: api.DirectionRight}) }, []string{"one", "pane", "two"}},
		{func() { d.Run("rename", "two", "renamed") }, []string{"one", "pane", "renamed"}},
		{func() {
			testkit.Must(t, d.Client.ChangeTab(ctx, d.Terminal(second).TabID, api.TabChange{Index: new(0)}))
		}, []string{"renamed", "one", "pane"}},
		{func() { testkit.Must(t, d.Client.CloseTerminal(ctx, first)) }, []string{"renamed", "pane"}},
		{func() { testkit.Must(t, d.Client.CloseTab(ctx, d.Terminal(second).TabID)) }, []string{"pane"}},
	} {
		step.change()
		d.Kill()
		d.Launch()
		terminals, err := d.Client.Terminals(ctx)
		testkit.Must(t, err)
		var names []string
		for _, terminal := range terminals {
			names = append(names, terminal.Name)
		}
		if !slices.Equal(names, step.want) {
			t.Fatalf("the terminals are %v, want %v", names, step.want)
		}
	}
}
