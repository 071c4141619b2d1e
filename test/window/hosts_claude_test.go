//go:build window && agents

package window

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
	"heed/test/agents"
)

// startLabOnHost starts the session's daemon, which needs an sshtest.Client, and adds a host that has a real agent.
func (s *session) startLabOnHost(name string, agent agents.Agent, options ...agents.Option) (lab *agents.Lab, host *sshtest.Host) {
	s.t.Helper()
	add := func() {
		host.Introduce(s.Daemon, name)
		s.Launch()
		if _, complaint, code := s.Run("host", "add", name, "--yes"); code != 0 {
			s.t.Fatalf("heed host add: %s", complaint)
		}
	}
	lab = agents.StartWith(s.t, agent, func(furnish testkit.Option) func() {
		host = sshtest.Start(s.t, sshtest.Far(furnish))
		return add
	}, options...)
	return lab, host
}

func TestRealClaudeOnAHostAsksFinishesBehindADroppedLinkAndIsReviewed(t *testing.T) {
	s := newSession(t, sshtest.Client(t), testkit.WithConfig("theme = \"dark\"\nsound = false\ndismissedHints = [\"autoTitle\"]\n"))
	service := s.startDunst()
	lab, host := s.startLabOnHost("box", agents.Claude(), agents.WithHooks())
	total := filepath.Join(lab.Project, "total.go")
	testkit.WriteFile(t, total, "func total() {\n\tround(net)\n\treturn gross\n}\n")
	s.Output("git", "init", "--quiet", lab.Project)
	tab := lab.Launch(t)
	s.OpenShell()
	w := s.openWindow()
	w.show(w.first)
	awaitBanners := func(count int) {
		t.Helper()
		tab.Await("the user is called", func() bool { return len(service.banners()) >= count })
	}

	// The request calls the user, and the attention key leads to it.
	last := agents.NewAnswer()
	tab.Prompt(useTool("Read", map[string]any{"file_path": total}), replaceText(total, "round(net)", "keep(net)"), last.Reply)
	awaitBanners(1)
	w.awaitTitle("(1) Heed")
	w.press("ctrl+shift+j")
	w.awaitFarKeyboard(lab.Daemon, tab.ID)
	w.awaitText("keep(net)")
	w.Output("sleep", "0.6") // Claude Code ignores keys in a dialog that has only just opened
	w.press("Return")
	tab.AwaitHeld(last)
	w.show(w.first)

	// The turn ends while the link is down, and is announced when that is back. A second drop repeats nothing.
	host.Network.Refuse()
	s.awaitLink(false)
	tab.Finish(last)
	lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
	host.Network.Restore()
	awaitBanners(2)
	w.awaitTitle("(1) Heed")
	host.Network.Refuse()
	s.awaitLink(false)
	host.Network.Restore()
	s.awaitLink(true)

	// Review.
	w.press("ctrl+shift+j")
	w.awaitFarKeyboard(lab.Daemon, tab.ID)
	w.awaitText(last.LastWord)
	tab.Await("the turn's changes are counted", func() bool { return lab.Terminal(tab.ID).Changes.Files == 1 })
	w.press("ctrl+shift+e")
	w.awaitDiff()
	w.press("j", "j", "j", "c")
	w.enter("Call it keepExact")
	w.eventually("the comment is stored on the host, with the agent's line", func() bool {
		comments, _ := lab.Client.Comments(context.Background(), tab.ID)
		return len(comments) == 1 && comments[0].Text == "Call it keepExact" && comments[0].StartLine == 2
	})

	banners := service.banners()
	namesNoHost := func(b banner) bool { return !strings.Contains(b.title, "box") }
	if len(banners) != 2 || slices.ContainsFunc(banners, namesNoHost) || !strings.Contains(banners[1].body, last.LastWord) {
		t.Errorf("the banners are %q, not one for the request and one for the finish on box", banners)
	}
}
