//go:build window

package window

import (
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestTheResumeKeyLeavesALineInDoubtAtThePrompt(t *testing.T) {
	const claude = "#!/bin/sh\necho \"$*\" >> ~/starts; echo started; read line\n"
	s := newSession(t, testkit.WithFile("bin/claude", claude))
	s.Run("daemon", "start")
	id := s.Open(api.NewTerminal{Run: "nice claude --model opus", Env: map[string]string{"ANTHROPIC_API_KEY": "made-up"}})
	s.Await(id, "the agent runs", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	s.AwaitText(id, "started")
	s.Stop()
	s.Run("daemon", "start")
	s.Await(id, "it is in doubt", func(terminal api.Terminal) bool { return terminal.ResumeDoubt != "" })

	w := s.openWindow()
	w.press("ctrl+shift+Return")
	w.AwaitText(id, "nice claude --resume --model opus")
	w.enter(" --checked")
	testkit.Eventually(t, "the line runs as the user changed it", func() bool {
		starts, _ := os.ReadFile(s.Home + "/starts")
		return strings.HasSuffix(string(starts), "opus\n--resume --model opus --checked\n")
	})
}
