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
	// allowed is how many checkpoints may be wrong for an agent; none, unless it is listed.
	allowed map[string]int
}

// unlimited leaves only the rule that no agent stays working at rest.
const unlimited = -1

func modes() []mode {
	claudeSilent := agents.WithDaemon(testkit.WithEnv("CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1"))
	return []mode{
		{name: "on", heading: "Hooks on", agents: agents.All(), hooks: true, allowed: map[string]int{"copilot": 2}},
		{
			name: "silent", heading: "Hooks on, OSC 7501 silent", hooks: true,
			agents: []agents.Agent{agents.Claude(), agents.CodexWithoutStatus()}, options: []agents.Option{claudeSilent},
		},
		{name: "off", heading: "Hooks off", agents: agents.All(), allowed: map[string]int{
			"claude": 3, "codex": 3, "pi": 3, "gemini": 3, "qwen": 3, "opencode": unlimited, "grok": unlimited, "copilot": unlimited,
		}},
	}
}

func TestTheDotIsRight(t *testing.T) {
	checkSelection(t)
	var runs []*run
	t.Cleanup(func() { fmt.Print(tables(runs)) })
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
				run.judge(t)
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

// run is one agent in one mode, through all situations.
type run struct {
	mode    mode
	agent   agents.Agent
	results map[string]*result
}

// result is how one situation went.
type result struct {
	checkpoints []*checkpoint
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
		if !agents.Listed("SITUATION", situation.name) || situation.needs != nil && !situation.needs(r.agent) {
			continue
		}
		result := &result{}
		r.results[situation.name] = result
		result.stuck = !t.Run(situation.name, func(t *testing.T) { stage.play(t, situation, result) })
	}
}

func (r *run) checkpoints() []*checkpoint {
	var all []*checkpoint
	for _, situation := range situations() {
		if result := r.results[situation.name]; result != nil {
			all = append(all, result.checkpoints...)
		}
	}
	return all
}

func (r *run) judge(t *testing.T) {
	for _, checkpoint := range r.checkpoints() {
		if checkpoint.staysWorking {
			t.Errorf("%s/%s stays working after the agent has come to rest", checkpoint.situation, checkpoint.name)
		}
	}
	wrong := countWrong(r.checkpoints())
	if allowed := r.mode.allowed[r.agent.ID]; allowed != unlimited && wrong > allowed {
		t.Errorf("%d checkpoints are wrong, and %d may be", wrong, allowed)
	}
}
