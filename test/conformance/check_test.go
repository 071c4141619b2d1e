//go:build conformance

package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
)

// How soon Heed must agree, counted from the moment that the screen or the model shows the truth.
const (
	promptly  = time.Second     // a dialog opens, or work begins
	afterKey  = 2 * time.Second // an interrupt or a denial
	afterTurn = 5 * time.Second // room to make sure that nothing follows
)

// How much longer a checkpoint waits for a Heed that does not agree.
const (
	waitWhenLate = 3 * time.Second  // to tell late from wrong
	forGood      = 30 * time.Second // to tell wrong from stuck at working
)

// How long Heed must then go on agreeing: longest where a late, false chime is likeliest.
const (
	glance = 500 * time.Millisecond
	stare  = 2500 * time.Millisecond
)

const pollInterval = 50 * time.Millisecond

// truth is what Heed should say at a checkpoint.
type truth struct {
	states    []api.State
	attention api.Attention
	// chimes lists the right numbers of notifications since the checkpoint before, all of the kind attention.
	chimes        []int
	within, watch time.Duration
	// gone is set once the agent has left the tab.
	gone bool
}

var (
	working    = truth{states: []api.State{api.StateWorking}, attention: api.AttentionNone, chimes: []int{0}, within: promptly, watch: glance}
	needsInput = truth{states: []api.State{api.StateBlocked}, attention: api.AttentionNeedsInput, chimes: []int{1}, within: promptly, watch: glance}
	finished   = truth{states: []api.State{api.StateIdle}, attention: api.AttentionFinished, chimes: []int{1}, within: afterTurn, watch: glance}
	failed     = truth{states: []api.State{api.StateIdle}, attention: api.AttentionFailed, chimes: []int{1}, within: afterTurn, watch: glance}
	quiet      = truth{states: []api.State{api.StateIdle}, attention: api.AttentionNone, chimes: []int{0}, within: afterKey, watch: stare}
)

func (t truth) chiming(counts ...int) truth { t.chimes = counts; return t }

func (t truth) watchedLong() truth { t.watch = stare; return t }

// withoutAgent allows unknown beside idle, which is as true of a shell at its prompt.
func (t truth) withoutAgent() truth {
	t.states, t.gone = []api.State{api.StateIdle, api.StateUnknown}, true
	return t
}

// fault says how what Heed shows differs from the truth, or is empty.
func (t truth) fault(agent string, terminal api.Terminal, chimes []api.Attention) string {
	if t.gone {
		agent = terminal.Agent
	}
	switch {
	case !slices.Contains(t.states, terminal.State) || terminal.Attention != t.attention:
		return fmt.Sprintf("%s/%s, not %s/%s", terminal.State, terminal.Attention, t.states[0], t.attention)
	case !slices.Contains(t.chimes, len(chimes)) || slices.ContainsFunc(chimes, func(kind api.Attention) bool { return kind != t.attention }):
		return fmt.Sprintf("notifications %v, not %d", chimes, t.chimes[0])
	case terminal.Agent != agent:
		return fmt.Sprintf("labelled %q", terminal.Agent)
	}
	return ""
}

// checkpoint is one comparison of Heed with the truth.
type checkpoint struct {
	situation, name string
	fault           string
	staysWorking    bool
	// amber is how long after a dialog the tab was blocked.
	amber time.Duration
}

func (c *checkpoint) wrong() bool { return c.fault != "" }

func countWrong(checkpoints []*checkpoint) (count int) {
	for _, checkpoint := range checkpoints {
		if checkpoint.wrong() {
			count++
		}
	}
	return count
}

// check compares the scene's tab with a truth that has just been established.
func (s *scene) check(name string, want truth) { s.t.Helper(); s.checkTab(s.tab, name, want) }

func (s *scene) checkTab(tab *agents.Tab, name string, want truth) {
	s.t.Helper()
	began := time.Now()
	var terminal api.Terminal
	var fault string
	var heard int
	agrees := func() bool {
		terminal = s.terminal(tab)
		notifications := tab.Notifications()
		var chimes []api.Attention
		for _, notification := range notifications[s.heard[tab.ID]:] {
			chimes = append(chimes, notification.Kind)
		}
		fault, heard = want.fault(s.agent.ID, terminal, chimes), len(notifications)
		return fault == ""
	}
	result := &checkpoint{name: name}
	if within(want.within+waitWhenLate, agrees) {
		// The daemon's own time, so that a slow poll is not held against it.
		delay := terminal.StateSince.Sub(began)
		if want.attention == api.AttentionNeedsInput {
			result.amber = delay
		}
		if !within(want.watch, func() bool { return !agrees() }) && delay > want.within {
			fault = fmt.Sprintf("right after %.1f s, not within %.0f s", delay.Seconds(), want.within.Seconds())
		}
	}
	result.fault = fault
	s.record(tab, result)
	if terminal.State == api.StateWorking && slices.Contains(want.states, api.StateIdle) {
		result.staysWorking = !within(forGood, func() bool { agrees(); return terminal.State != api.StateWorking })
	}
	s.heard[tab.ID] = heard
}

// expect is a checkpoint on something that only hooks can tell.
func (s *scene) expect(name string, right bool, fault string) {
	s.t.Helper()
	if right {
		fault = ""
	}
	if s.run.mode.hooks {
		s.record(s.tab, &checkpoint{name: name, fault: fault})
	}
}

func (s *scene) record(tab *agents.Tab, result *checkpoint) {
	s.t.Helper()
	result.situation = s.situation
	if result.wrong() {
		explanation, _, _ := s.lab.Run("explain", tab.ID)
		s.t.Logf("WRONG %s %s %s/%s: %s\nmake conformance AGENT=%[1]s MODE=%[2]s SITUATION=%[3]s\n%[6]s\n%s",
			s.agent.ID, s.run.mode.name, s.situation, result.name, result.fault, squeeze(tab.Screen()), explanation)
	}
	s.result.checkpoints = append(s.result.checkpoints, result)
}

func (s *scene) terminal(tab *agents.Tab) api.Terminal {
	s.t.Helper()
	terminal, err := s.lab.Client.Terminal(context.Background(), tab.ID)
	testkit.Must(s.t, err)
	return terminal
}

// within reports whether condition comes to hold before the limit.
func within(limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// squeeze drops a screen's blank lines.
func squeeze(screen string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(screen, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
}
