//go:build conformance

package conformance

import (
	"regexp"
	"strings"
	"testing"

	"heed/test/agents"
)

// absentMode is the value of MODE that picks this test.
const absentMode = "absent"

func TestHooksAreSilentWithoutHeed(t *testing.T) {
	if !agents.Listed("MODE", absentMode) {
		t.Skip("MODE leaves it out")
	}
	// The tab's PATH begins with the folder of heed.
	const dropPath = `PATH="${PATH#*:}"; `
	absences := map[string]string{
		"another terminal": dropPath + `unset "${!HEED_@}"; `,
		"heed deleted":     dropPath + `export HEED_HOOK_CLI="$HOME/deleted/heed" HEED_SOCKET="$HOME/deleted/socket"; `,
	}
	for _, agent := range agents.All() {
		for name, absence := range absences {
			t.Run(agent.ID+"/"+name, func(t *testing.T) {
				t.Parallel()
				// Each has a home of its own, since Codex's server keeps the first environment that it sees.
				lab := agents.Start(t, agent, agents.WithHooks())
				tab := lab.NewTab(t)
				tab.Run(absence + agent.ID)
				expectNoWarning(t, tab)
				job, answer := lab.NewJob(t), agents.NewAnswer()
				job.End()
				tab.Prompt(agents.Calling(agent.Tools.Guarded(job.Risky())), answer.Reply)
				tab.Answer(agent.Screens.Permission, agent.Keys.Approve...)
				tab.AwaitHeld(answer)
				expectNoWarning(t, tab)
				tab.Finish(answer)
				expectNoWarning(t, tab)
				if id := lab.Terminal(tab.ID).ConversationID; id != "" {
					t.Errorf("a hook reached Heed, with the conversation %s", id)
				}
			})
		}
	}
}

func expectNoWarning(t *testing.T, tab *agents.Tab) {
	t.Helper()
	warning := regexp.MustCompile(`(?i)warn|error|fail|invalid|blocked|denied|not found|no such|not executed|timed out|⚠`)
	grumbles := tab.Lab.Agent.Screens.Grumbles
	for line := range strings.Lines(tab.Screen()) {
		if warning.MatchString(line) && (grumbles == "" || !regexp.MustCompile(grumbles).MatchString(line)) {
			t.Fatalf("the screen shows %q:\n%s", strings.TrimSpace(line), squeeze(tab.Screen()))
		}
	}
}
