//go:build agents

package agents_test

import (
	"regexp"
	"testing"

	"heed/backend/testkit"
	"heed/test/agents"
)

func TestPiResumesExactlyWithNoHooks(t *testing.T) {
	const sandbox = "bwrap --ro-bind / / --dev /dev --proc /proc --bind ~ ~ --unshare-pid --die-with-parent "
	for name, launcher := range map[string]string{"plain": "", "sandbox": "MODE=careful " + sandbox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pi := agents.Pi()
			// With no scrollback saved, only the agent itself can show the earlier answer again.
			lab := agents.Start(t, pi, agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")))
			tab := lab.NewTab(t)
			tab.Run(launcher + "pi --no-skills")
			restart := func() {
				lab.Stop()
				lab.Daemon.Launch()
			}
			clearConversation := func(answer agents.Answer) {
				tab.Submit(pi.Commands.Clear)
				tab.Await("the conversation leaves the screen", func() bool { return !tab.Shows(answer.LastWord) })
				tab.AwaitRest()
			}
			clearConversation(completeTurn(tab))
			answer := completeTurn(tab)

			want := regexp.MustCompile("^" + regexp.QuoteMeta(launcher) + `pi (--no-skills )?--session [0-9a-f-]{36}( --no-skills)?$`)
			for range 2 {
				restart()
				tab.AwaitShell()
				if offered := lab.Terminal(tab.ID); offered.Resume == nil || !offered.Resume.Exact || !want.MatchString(offered.Resume.Command) || offered.ResumeDoubt != "" {
					t.Fatalf("the offer is %+v, with the doubt %q", offered.Resume, offered.ResumeDoubt)
				}
				testkit.Must(t, lab.Client.Resume(t.Context(), tab.ID))
				tab.AwaitScreen(answer.LastWord)
				tab.AwaitRest()
				if warning := lab.Terminal(tab.ID).ResumeWarning; warning != "" {
					t.Error(warning)
				}
			}

			clearConversation(answer)
			restart()
			if offer := lab.Terminal(tab.ID).Resume; offer != nil {
				t.Errorf("after a clear, the offer is %+v", offer)
			}
		})
	}
}
