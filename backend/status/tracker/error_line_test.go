package tracker

import (
	"fmt"
	"testing"
	"time"

	"heed/backend/sys/lazyregexp"
)

func TestAnErrorThatOnlyTheScreenTellsOfEndsTheTurn(t *testing.T) {
	agent := agentWith(Rules{Own: []Rule{UnreportedError()}, FailureLine: lazyregexp.New(`(?m)^(?:■ (.+)|• )`)})
	line := types("fix it\r")
	works := animates(time.Second, func(n int) string { return fmt.Sprint("• ", n, " esc to interrupt") })
	playAll(t, map[string][]step{
		"an error":                   {agent, line, submit, works, shows("■ refused\n> "), 2 * time.Second, is("idle failed guess", failed)},
		"a pause with no error":      {agent, line, submit, works, shows("■ old\n• Reading\n> "), 10 * time.Second, is("working none hook")},
		"an error while it retries":  {agent, line, submit, works, shows("■ refused\nesc to interrupt"), 10 * time.Second, is("working none hook")},
		"a title knows better":       {agent, line, submit, titleWorking, shows("■ refused\n> "), 2 * time.Second, is("working none hook")},
		"an interrupt is no failure": {agent, line, submit, works, escape, shows("■ interrupted\n> "), 2 * time.Second, interrupt, is("idle none hook")},
	})
}
