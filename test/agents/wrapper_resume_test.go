//go:build agents

package agents_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
)

func TestAnAgentResumesBehindTheWrapperThatAStartUpFileRuns(t *testing.T) {
	launches := agents.Launches()
	wrapper := launches[slices.IndexFunc(launches, func(launch agents.Launch) bool { return launch.Name == "second-pty" })]
	for _, agent := range []agents.Agent{agents.Claude(), agents.Pi()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			// With no scrollback saved, only the agent itself can show the earlier answer again.
			options := []agents.Option{agents.WithLaunch(wrapper), agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n"))}
			if agent.ID != agents.Pi().ID { // pi reports its own command
				options = append(options, agents.WithHooks())
			}
			lab := agents.Start(t, agent, options...)
			tab := lab.NewTab(t)
			tab.Type(lab.Line + agents.Enter)
			tab.AwaitRest()
			answer := completeTurn(tab)
			lab.Stop()
			lab.Daemon.Launch()

			testkit.Must(t, lab.Client.ResumeIfSure(t.Context(), tab.ID, api.ResumeIfSure{}))
			tab.AwaitScreen(answer.LastWord)
			resumed := lab.Await(tab.ID, "the agent is in front", func(terminal api.Terminal) bool { return terminal.Agent == agent.ID })
			if resumed.Resume != nil || resumed.ResumeWarning != "" {
				t.Errorf("the terminal is %+v", resumed)
			}
		})
	}
}
