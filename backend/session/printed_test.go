package session_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// replayedTrail lists the words "in-…" and the folders that were left, in the order in which a new view gets them.
func replayedTrail(t *testing.T, d *testkit.Daemon, id string) string {
	t.Helper()
	view, err := d.Client.Attach(t.Context(), id)
	testkit.Must(t, err)
	defer view.Close()
	var output []byte
	for !bytes.Contains(output, []byte("in-last")) {
		next, err := view.Read(t.Context())
		testkit.Must(t, err)
		if next[0] == api.FrameOutput {
			output = append(output, next[1:]...)
		}
	}
	trail := bytes.Join(regexp.MustCompile(`in-\w+|\x1b]7772;[^\x1b]*`).FindAll(output, -1), []byte(" "))
	return strings.NewReplacer("\x1b]7772;", "left:", d.Home, "~").Replace(string(trail))
}

func TestTheOutputTellsWhichFolderItWasPrintedIn(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "")
		id := d.OpenShell()
		say := func(word string) {
			d.Type(id, `printf '\033]7772;/forged\007in-%s\n' `+word+"\r")
			d.AwaitText(id, "in-"+word)
		}
		say("home")
		d.Type(id, "mkdir sub; cd sub\r")
		awaitShown(d, id, d.Home+"/sub")
		testkit.Eventually(t, "the prompt shows", func() bool { return strings.HasSuffix(strings.TrimSpace(d.Screen(id)), testkit.Prompt) })
		say("last")
		for _, between := range []func(){func() {}, d.Restart, func() { d.Stop(); d.Launch() }} {
			between()
			if got, want := replayedTrail(t, d, id), "in-home left:~ in-last"; got != want {
				t.Fatalf("a view gets %q, want %q", got, want)
			}
		}
	})
}

func TestAShellThatTellsNoFolderIsFollowedToo(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"bash", "--norc"}})
	awaitShown(d, id, d.Home)
	d.Type(id, "cd /\r")
	awaitShown(d, id, "/")
	d.Type(id, "printf 'in-%s\\n' last\r")
	d.AwaitText(id, "in-last")
	if got, want := replayedTrail(t, d, id), "left:~ in-last"; got != want {
		t.Errorf("a view gets %q, want %q", got, want)
	}
}
