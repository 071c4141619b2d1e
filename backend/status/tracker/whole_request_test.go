package tracker

import (
	"strings"
	"testing"
)

func TestTheWholeRequestIsTheOneOnShow(t *testing.T) {
	agent := agentWith(Rules{VagueRequests: []string{"permission prompt"}})
	blocked := func(message string) Program { return says("blocked:msg=" + encoded(message)) }
	hook := func(text string) Event { return Event{Step: Ask, Subject: text, Text: text} }
	lines, long := "Bash: cd a\nrm b", "Bash: "+strings.Repeat("x", 900)
	playAll(t, map[string][]step{
		"a report's, past one line":           {agent, blocked(long), asks(long), says("working"), asks("")},
		"a hook's, with its line breaks":      {agent, blocked("approve Bash: cd a rm b"), hook(lines), asks(lines)},
		"a hook's, where no report tells":     {agent, says("blocked"), hook(long), asks(long)},
		"a hook's, for a vague report":        {agent, hook(lines), blocked("permission prompt"), asks(lines)},
		"not that of a hook that waits":       {agent, blocked("approve Bash: ls"), hook(lines), asks("approve Bash: ls")},
		"not one of two, for a vague report":  {agent, hook(lines), hook(long), blocked("permission prompt"), asks("")},
		"none, for a vague report alone":      {agent, blocked("permission prompt"), asks("")},
		"with no mark that turns text around": {agent, submit, hook("Bash: a\u202eb\x1b"), asks("Bash: ab")},
		"cut, and saying so, past the limit":  {agent, submit, hook(strings.Repeat("é", maxWhole)), asks(strings.Repeat("é", maxWhole/2) + "…")},
	})
}
