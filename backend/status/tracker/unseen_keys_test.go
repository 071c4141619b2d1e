package tracker

import (
	"fmt"
	"testing"
	"time"
)

func TestInAPaneTheScreenTellsOfKeysFromElsewhere(t *testing.T) {
	agent := agentWith(Rules{SilentKeys: true})
	inPane := func(r *rig) { r.tracker.KeysMayBeUnseen(true) }
	works := animates(2*time.Second, func(n int) string { return fmt.Sprint(n, " esc to interrupt") })
	dialog, rest := shows("Run it?\n❯ 1. Yes\n  2. No"), shows("Interrupted\n> ")
	playAll(t, map[string][]step{
		"an interrupt": {inPane, agent, submit, works, rest, 2 * time.Second, is("idle none hook")},
		"a denial":     {inPane, agent, submit, ask, dialog, time.Minute, is("blocked needs_input hook", needsInput), rest, 2 * time.Second, is("idle none hook", needsInput)},
		"an approval":  {inPane, agent, submit, ask, dialog, time.Second, works, is("working none hook", needsInput)},
		"a finish":     {inPane, agent, submit, works, rest, 500 * time.Millisecond, finish, 2 * time.Second, is("idle finished hook", finished)},

		"a denial, and a notice that goes": {
			inPane, agent, submit, ask, dialog, time.Minute, rest, 1100 * time.Millisecond, shows("Interrupted.\n> "), 700 * time.Millisecond, is("idle none hook", needsInput),
		},
		"an approval with a draft in place of the hint": {
			inPane, agent, submit, ask, dialog, time.Minute, animates(5*time.Second, func(n int) string { return fmt.Sprint(n, "\n> draft") }), is("working none hook", needsInput),
		},
		"an approval with a numbered draft": {
			inPane, agent, submit, ask, dialog, time.Minute, animates(5*time.Second, func(n int) string { return fmt.Sprint(n, "\n❯ 1. draft") }), is("working none hook", needsInput),
		},
		"a pause that still offers to interrupt": {inPane, agent, submit, works, 10 * time.Second, is("working none hook")},
		"an agent that never showed its work":    {inPane, agent, submit, shows("> fix it"), time.Minute, is("working none hook")},
		"a request that is not drawn yet":        {inPane, agent, submit, works, ask, shows(""), 5 * time.Second, is("blocked needs_input hook", needsInput)},
		"a request behind another view": {
			inPane, agent, submit, ask, dialog, time.Second, shows("Transcript"), time.Minute, dialog, time.Second, is("blocked needs_input hook", needsInput),
		},
		"a request in a pane that is made small": {
			inPane, agent, submit, ask, dialog, time.Second, shows("Run it?\n ❯ 1. Yes"), time.Minute, shows("Esc to cancel · Tab to amend\n↑ 10 more lines"), time.Minute,
			is("blocked needs_input hook", needsInput), works, is("working none hook", needsInput),
		},
		"work behind another view":          {inPane, agent, submit, works, shows("Transcript"), 10 * time.Second, is("working none hook")},
		"a terminal that sees all its keys": {agent, submit, ask, dialog, time.Second, rest, 5 * time.Second, is("blocked needs_input hook", needsInput)},
	})
}
