//go:build conformance

package conformance

import (
	"fmt"
	"slices"
	"testing"

	"heed/backend/testkit"
	"heed/test/agents"
)

func TestMain(m *testing.M) { agents.Main(m, append(agents.All(), agents.CodexWithoutStatus())...) }

// mode is one way of setting up Heed and the agents. It gets a table of its own.
type mode struct {
	name, heading string
	agents        []agents.Agent
	options       []agents.Option
	hooks         bool
	// isLaunch marks one way of starting the agents. All of those share a table.
	isLaunch bool
}

func modes() []mode {
	claudeSilent := agents.WithDaemon(testkit.WithEnv("CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1"))
	return append([]mode{
		{name: "on", heading: "Hooks on", agents: agents.All(), hooks: true},
		{
			name: "silent", heading: "Hooks on, OSC 7501 silent", hooks: true,
			agents: []agents.Agent{agents.Claude(), agents.CodexWithoutStatus()}, options: []agents.Option{claudeSilent},
		},
		{name: "off", heading: "Hooks off", agents: agents.All()},
	}, launchModes()...)
}

func TestTheDotIsRight(t *testing.T) {
	checkSelection(t)
	checkPins(t)
	var runs []*run
	t.Cleanup(func() { fmt.Print(tables(runs), gateSummary(runs)) })
	for _, mode := range modes() {
		for _, agent := range mode.agents {
			if !agents.Listed("MODE", mode.name) || !agent.Selected() {
				continue
			}
			run := &run{mode: mode, agent: agent, results: map[string]*result{}}
			runs = append(runs, run)
			t.Run(mode.name+"/"+agent.ID, func(t *testing.T) {
				t.Parallel()
				run.playAll(t)
				for _, finding := range run.findings() {
					if finding.fails {
						t.Error(finding.text)
					}
				}
			})
		}
	}
}

func checkSelection(t *testing.T) {
	modeNames, situationNames := []string{absentMode}, []string(nil)
	for _, mode := range modes() {
		modeNames = append(modeNames, mode.name)
	}
	for _, situation := range situations() {
		situationNames = append(situationNames, situation.name)
	}
	testkit.Must(t, agents.CheckList("MODE", modeNames))
	testkit.Must(t, agents.CheckList("SITUATION", situationNames))
}

// checkPins refuses a pin that no run would ever reach.
func checkPins(t *testing.T) {
	reachable := map[place]bool{}
	for _, mode := range modes() {
		for _, agent := range mode.agents {
			for _, situation := range situations() {
				reachable[place{mode: mode.name, agent: agent.ID, situation: situation.name}] = mode.plays(situation, agent)
			}
		}
	}
	for _, m := range knownMisses {
		if !reachable[place{mode: m.mode, agent: m.agent, situation: m.situation}] {
			t.Errorf("UNPIN %s: no run plays that situation", m.place)
		}
	}
}

// run is one agent in one mode, through all situations.
type run struct {
	mode    mode
	agent   agents.Agent
	results map[string]*result
}

// result is how one situation went.
type result struct {
	checkpoints []checkpoint
	// stuck is set when the agent itself did not do what the situation needs.
	stuck bool
}

// playAll keeps one agent running from situation to situation, since starting one costs more than most of them.
func (r *run) playAll(t *testing.T) {
	options := append(slices.Clone(r.mode.options), agents.WithStopHook())
	if r.mode.hooks {
		options = append(options, agents.WithHooks())
	}
	stage := &stage{run: r, lab: agents.Start(t, r.agent, options...), heard: map[string]int{}}
	for _, situation := range situations() {
		if !agents.Listed("SITUATION", situation.name) || !r.mode.plays(situation, r.agent) {
			continue
		}
		result := &result{}
		r.results[situation.name] = result
		result.stuck = !t.Run(situation.name, func(t *testing.T) { stage.play(t, situation, result) })
	}
}

func (r *run) checkpoints() []checkpoint {
	var all []checkpoint
	for _, situation := range situations() {
		if result := r.results[situation.name]; result != nil {
			all = append(all, result.checkpoints...)
		}
	}
	return all
}

// findings judges the situations that were played to their end. Any other has failed by itself.
func (r *run) findings() []finding {
	var findings []finding
	for _, situation := range situations() {
		switch result := r.results[situation.name]; {
		case result == nil:
		case result.stuck:
			again := fmt.Sprintf("make conformance AGENT=%s MODE=%s SITUATION=%s", r.agent.ID, r.mode.name, situation.name)
			findings = append(findings, finding{true, "NOT RUN, since the agent did not play its part: " + again})
		default:
			findings = append(findings, judge(result.checkpoints, knownMisses)...)
		}
	}
	return findings
}
