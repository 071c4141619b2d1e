package tracker

import (
	"fmt"
	"testing"
	"time"
)

func TestAnAgentThatStopsReportingIsGuessed(t *testing.T) {
	agent, opens, line := agentWith(Rules{}), Event{Step: Open}, types("fix it\r")
	works := func(duration time.Duration) func(*rig) {
		return animates(duration, func(n int) string { return fmt.Sprint(n, " esc to interrupt") })
	}
	streams := animates(5*time.Second, func(n int) string { return fmt.Sprintf("line %d\nline %d\nline %d", n, n+1, n+2) })
	done := shows("Done.\n> ")
	playAll(t, map[string][]step{
		"hooks that tell only of the start": {
			agent, opens, line, works(2 * time.Second), is("idle none hook"), works(2 * time.Second), is("working none guess"),
			done, 3 * time.Second, is("idle finished guess", finished),
			line, works(time.Second), is("working none guess", finished),
		},
		"status reports that stop":        {agent, says("idle"), line, streams, is("working none guess"), done, 3 * time.Second, is("idle finished guess", finished)},
		"a request that no hook tells of": {agent, opens, line, works(time.Second), shows("Sure? [y/n]"), 3 * time.Second, is("blocked needs_input guess", needsInput)},
		"a hook that is only late takes the turn over": {
			agent, opens, line, works(4 * time.Second), submit, is("working none hook"), finish, time.Minute, is("idle finished hook", finished),
		},
		"a command needs no report":     {agent, opens, types("/login\r"), works(time.Minute), is("idle none hook")},
		"nor does a line for the shell": {agent, opens, types("!make\r"), streams, is("idle none hook")},
		"an ornament is no lapse":       {agent, opens, line, spins(time.Minute), is("idle none hook")},
		"nor is a redraw":               {agent, opens, line, works(time.Second), done, time.Minute, is("idle none hook")},

		"hooks that begin turns and never end one": {
			agent, line, submit, works(5 * time.Second), done, stall - time.Second, is("working none hook"), 2 * time.Second, is("idle finished guess", finished),
		},
		"such a turn can fail":                      {agent, line, submit, works(5 * time.Second), shows("Error: 400\n> "), time.Minute, is("idle failed guess", failed)},
		"or be interrupted":                         {agent, line, submit, works(5 * time.Second), escape, done, time.Minute, is("idle none guess")},
		"an offer to interrupt holds":               {agent, line, submit, works(5 * time.Second), time.Hour, is("working none hook")},
		"hooks that have ended a turn are believed": {agent, interrupt, line, submit, works(5 * time.Second), done, time.Hour, is("working none hook")},

		"a rest with no reason":       {agent, line, submit, time.Second, Event{Step: Rest}, time.Minute, is("idle finished guess", finished)},
		"a title's rest with no hook": {agent, line, submit, titleWorking, time.Second, titleIdle, time.Minute, is("idle finished title", finished)},
		"a key explains a rest":       {agent, line, submit, titleWorking, time.Second, types("n"), titleIdle, time.Minute, is("idle none hook")},
	})
}
