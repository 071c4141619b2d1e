package session_test

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAShellThatEndsAtOnceCostsItsTabNothing(t *testing.T) {
	t.Parallel()
	for name, breakShell := range map[string]func(*testkit.Daemon){
		"no shell":           func(d *testkit.Daemon) { d.Run("config", "set", "shell", "/bin/true") },
		"an option":          func(d *testkit.Daemon) { d.Run("config", "set", "shell", "bash --version") },
		"a failure":          func(d *testkit.Daemon) { d.Run("config", "set", "shell", "/bin/false") },
		"its start-up files": func(d *testkit.Daemon) { d.Run("config", "set", "shell", "zsh") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, id := killedMidConversation(t, testkit.WithFile(".zshrc", "exit 0"))
			withState(t, "messages/m.json", `{"version":1,"data":{"id":"m","terminalId":"`+id+`","text":"hello","agent":"claude"}}`)(d)
			d.Launch()
			d.Type(id, "echo earlier-$((6*7))\r")
			d.AwaitText(id, "earlier-42")
			before := d.Terminal(id)
			breakShell(d)
			d.Stop()
			d.Launch()
			d.AwaitText(id, `Check the setting "shell"`)
			d.Await(id, "it says why", func(terminal api.Terminal) bool { return strings.Contains(terminal.Detail, "The shell (") })
			d.Run("resume", "--all")
			if terminals, err := d.Client.Terminals(t.Context()); err != nil || len(terminals) != 1 || terminals[0].ID != id {
				t.Fatalf("the terminals are %+v (%v)", terminals, err)
			}

			d.Run("config", "set", "shell", "")
			d.Stop()
			d.Launch()
			after := d.Await(id, "its message is parked", func(terminal api.Terminal) bool { return terminal.Parked == 1 })
			if after.Exited || after.Resume == nil || after.Attention != before.Attention || after.Detail != before.Detail {
				t.Errorf("the terminal was %+v, and is %+v", before, after)
			}
			d.AwaitText(id, "earlier-42")
		})
	}
}

func TestRestartsAddNothingToTheHistoryOfAnIdleTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.OpenShell()
	restart := func(wantDividers int) {
		t.Helper()
		d.Stop()
		d.Launch()
		d.AwaitText(id, "──\n"+testkit.Prompt)
		if screen := d.Screen(id); strings.Count(screen, "have ended") != wantDividers {
			t.Fatalf("want %d dividers in:\n%s", wantDividers, screen)
		}
	}
	restart(1)
	restart(1)
	d.Type(id, "echo later-$((6*7))\r")
	d.AwaitText(id, "later-42")
	restart(2)
	d.AwaitText(id, "later-42")
}
