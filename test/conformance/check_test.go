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

// How much longer a checkpoint waits for a Heed that does not agree.
const (
	waitWhenLate = 3 * time.Second  // to tell late from wrong
	forGood      = 30 * time.Second // to tell wrong from stuck at working
)

const pollInterval = 50 * time.Millisecond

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
		fault, heard = want.fault(s.agent.Provider(), terminal, chimes), len(notifications)
		return fault == ""
	}
	var result checkpoint
	if within(want.within+waitWhenLate, agrees) {
		// The daemon's own time, so that a slow poll is not held against it.
		delay := terminal.StateSince.Sub(began)
		if want.attention == api.AttentionNeedsInput {
			result.amber = delay
		}
		if !within(want.watch, func() bool { return !agrees() }) && delay > want.within {
			fault = fmt.Sprintf("right after %.1f s, not within %.0f s", delay.Seconds(), want.within.Seconds())
			result.isLate = true
		}
	}
	result.fault = fault
	s.record(tab, name, result)
	if terminal.State == api.StateWorking && slices.Contains(want.states, api.StateIdle) {
		recorded := &s.result.checkpoints[len(s.result.checkpoints)-1]
		recorded.staysWorking = !within(forGood, func() bool { agrees(); return terminal.State != api.StateWorking })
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
		s.record(s.tab, name, checkpoint{fault: fault})
	}
}

func (s *scene) record(tab *agents.Tab, name string, result checkpoint) {
	s.t.Helper()
	result.place = place{s.run.mode.name, s.agent.ID, s.situation, uniqueName(name, s.result.checkpoints)}
	if result.wrong() {
		explanation, _, _ := s.lab.Run("explain", tab.ID)
		s.t.Logf("WRONG %s %s %s/%s: %s\nmake conformance AGENT=%[1]s MODE=%[2]s SITUATION=%[3]s\n%[6]s\n%s",
			s.agent.ID, s.run.mode.name, s.situation, result.checkpoint, result.fault, squeeze(tab.Screen()), explanation)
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
