//go:build conformance

package conformance

import (
	"fmt"
	"slices"
	"strings"

	"heed/test/agents"
)

// launchSituations are those that each way of starting an agent is tried in: every state, and every source of one.
var launchSituations = []string{
	"start-up", "plain-turn", "approve", "deny", "interrupt-streaming", "api-error", "nested-headless",
	"two-tabs", "exit", "sigkill",
}

// launchModes has a mode for each way. Copilot CLI stands for the agents that report only through hooks.
func launchModes() []mode {
	var modes []mode
	for _, launch := range agents.Launches() {
		modes = append(modes, mode{
			name: launch.Name, heading: "Launch " + launch.Name, hooks: true, isLaunch: true,
			agents:  []agents.Agent{agents.Claude(), agents.Codex(), agents.Copilot()},
			options: []agents.Option{agents.WithLaunch(launch)},
		})
	}
	return modes
}

func (m mode) plays(s situation, agent agents.Agent) bool {
	return s.suits(agent) && (!m.isLaunch || slices.Contains(launchSituations, s.name))
}

// launchRows has a row for each way, and a column for each agent.
func launchRows(runs []*run) [][]string {
	table := [][]string{{""}, {"---"}}
	for _, r := range runs {
		if !slices.Contains(table[0], r.agent.ID) {
			table[0], table[1] = append(table[0], r.agent.ID), append(table[1], "---")
		}
		if table[len(table)-1][0] != r.mode.name {
			table = append(table, []string{r.mode.name})
		}
		table[len(table)-1] = append(table[len(table)-1], r.launchCell())
	}
	return table
}

func (r *run) launchCell() string {
	var faults []string
	for _, name := range launchSituations {
		if cell := r.results[name].cell(); cell != "ok" && cell != "-" {
			faults = append(faults, name+": "+cell)
		}
	}
	return strings.Join(append([]string{fmt.Sprintf("%d of %d", countWrong(r.checkpoints()), len(r.checkpoints()))}, faults...), ", ")
}
