package tracker

import (
	"testing"
	"time"
)

func TestOnlyThisTerminalsConversationsCount(t *testing.T) {
	agent, line := agentWith(AgentRules["opencode"]), types("fix it\r")
	// tells is a change of one conversation, which comes after the sum of all.
	tells := func(sum, id, state string) func(*rig) {
		return func(r *rig) { r.play(t, []step{says(sum), says(state + ":id=" + id)}) }
	}
	starts, ends := tells("working", "own", "working"), tells("idle", "own", "clear")
	busy := shows("Looking\n  esc interrupt\n")
	playAll(t, map[string][]step{
		"another terminal's turn": {
			agent, says("idle"), tells("working", "other", "working"), shows("esc interrupt stops it\n> "), time.Second, is("idle none program"),
			tells("blocked", "other", "blocked"), is("idle none program"), tells("idle", "other", "clear"), time.Minute, is("idle none program"),
		},
		"a turn beside another terminal's": {
			agent, tells("working", "before", "working"), line, starts, busy, tells("blocked", "after", "blocked"), time.Second, is("working none program"),
			tells("blocked", "own", "blocked"), is("blocked needs_input program", needsInput), enter, tells("blocked", "own", "working"), time.Second,
			tells("blocked", "own", "clear"), shows("Done"), time.Second, is("idle finished program", needsInput, finished),
		},
		"a queued prompt claims nothing": {
			agent, line, starts, busy, time.Second, line, tells("blocked", "other", "blocked"), is("working none program"),
		},
		"a subagent that is linked to its parent a moment after that has stopped": {
			agent, line, starts, ends, 5 * time.Millisecond, starts, time.Minute, is("working none program"),
			ends, time.Second, is("idle finished program", finished),
		},
		"another terminal's later turn in the same conversation": {
			agent, line, starts, ends, time.Second, starts, time.Second, is("idle finished program", finished),
		},
		"a turn that no key began": {agent, says("idle"), starts, is("idle none program"), busy, time.Second, is("working none program")},
		"an interrupt":             {agent, line, starts, time.Second, escape, ends, time.Minute, is("idle none program")},
		"a denial":                 {agent, line, tells("blocked", "own", "blocked"), enter, starts, ends, time.Minute, is("idle none program", needsInput)},
		"an error": {
			agent, line, starts, ends, shows("     Error: no such model\n\n     Build · big · 110ms\n"), time.Second,
			is("idle failed program", failed), detail("no such model"),
		},
		"a release that says done": {agent, line, starts, tells("done", "own", "done"), is("idle finished program", finished)},
		"the reports take the place of a plugin that is unloaded": {
			agent, line, submit, starts, time.Second, Event{Step: Unload}, is("working none program"),
			tells("blocked", "own", "blocked"), is("blocked needs_input program", needsInput), enter, starts, time.Minute,
			ends, time.Second, is("idle finished program", needsInput, finished),
		},
		"also in a turn that only the plugin had claimed": {
			agent, starts, Event{Step: Work}, Event{Step: Unload}, time.Second, is("working none program"),
		},
		"an unloading at rest calls nobody": {
			agent, line, submit, starts, Event{Step: Interrupt}, ends, tells("working", "other", "working"), time.Second,
			Event{Step: Unload}, time.Minute, is("idle none guess"),
		},
		"and leaves a mark alone": {
			agent, line, submit, Event{Step: Fail}, time.Second, Event{Step: Unload}, time.Minute, is("idle failed guess", failed),
		},
		"hooks take the reports' place": {
			agent, says("idle"), Event{Step: Open}, line, starts, is("idle none hook"), submit, Event{Step: Fail}, ends, time.Minute, is("idle failed hook", failed),
		},
	})
}
