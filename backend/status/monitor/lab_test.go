package monitor_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/testkit"
)

// These tests run the real daemon and the real hook command, on real ptys. The
// agents are stand-ins: scripts with an agent's name that run each typed line.

// standIn defines `hook AGENT EVENT [PAYLOAD]` and `say STATE` for those lines. With
// a first argument of -p or exec it runs its second; as app-server it reads a pipe.
var standIn = `#!/bin/sh
hook() { printf '%s' "${3:-}" | sh -c '` + hooks.Command(`$0`, `$1`) + `' "$1" "$2"; }
say() { printf '\033]7501;state=%s\007' "$1"; }
case "${1:-}" in
-p | exec) eval "$2"; exit ;;
app-server) exec <>"$HOME/server" ;;
esac
echo "stand-in is up"
while read -r line; do eval "$line"; done
`

type lab struct {
	*testkit.Daemon
	t      *testing.T
	events *testkit.Recorder
	steps  int
}

func newLab(t *testing.T, options ...testkit.Option) *lab {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "grok", "ssh", "tool"} {
		options = append(options, testkit.WithFile(filepath.Join("stand-ins", name), standIn))
	}
	d := testkit.Start(t, options...)
	return &lab{Daemon: d, t: t, events: d.Record()}
}

// launch opens a shell, and starts a stand-in in it.
func (l *lab) launch(name string) string {
	id := l.OpenShell()
	l.Type(id, "PATH=~/stand-ins:$PATH; "+name+"\r")
	l.AwaitText(id, "stand-in is up")
	return id
}

// run has a terminal's shell or stand-in run a line, and waits for its end.
func (l *lab) run(id, line string) {
	l.t.Helper()
	l.steps++
	l.Type(id, fmt.Sprintf("%s; echo step''%d.\r", line, l.steps))
	l.AwaitText(id, fmt.Sprintf("step%d.", l.steps))
}

func (l *lab) awaitDrop(id, signal, reason string) {
	l.t.Helper()
	testkit.Eventually(l.t, signal+" is dropped because "+reason, func() bool {
		explanation, err := l.Client.Explain(context.Background(), id)
		testkit.Must(l.t, err)
		return slices.ContainsFunc(explanation.Signals, func(s api.SignalRecord) bool {
			return s.Signal == signal && !s.Used && strings.Contains(s.Reason, reason)
		})
	})
}

// wantChimes checks every notification of a terminal so far. A rename flushes the event stream first.
func (l *lab) wantChimes(id string, want ...api.Attention) {
	l.t.Helper()
	l.steps++
	name := fmt.Sprint("flush", l.steps)
	l.Run("rename", id, name)
	l.events.Await(api.EventTerminal, func(e api.Event) bool { return e.Terminal.Name == name })
	var got []api.Attention
	testkit.Eventually(l.t, "the notifications have come", func() bool {
		got = nil
		for _, event := range l.events.Of(api.EventNotify) {
			if event.Notification.TerminalID == id {
				got = append(got, event.Notification.Kind)
			}
		}
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		l.t.Errorf("got notifications %v, want %v", got, want)
	}
}

func payload(conversation, more string) string {
	return fmt.Sprintf(`'{"session_id":"%[1]s","sessionId":"%[1]s"%s}'`, conversation, more)
}
