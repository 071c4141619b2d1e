package tracker

import (
	"testing"
	"time"
)

func TestATurnThatBeginsDuringAnotherIsASubagents(t *testing.T) {
	cline := agentWith(AgentRules["cline"])
	lead := func(step Step) Event { return Event{Step: step, Turn: "lead", Text: "The lead's."} }
	mate := func(step Step) Event { return Event{Step: step, Turn: "mate", Text: "The teammate's."} }
	const later = 5 * time.Second
	playAll(t, map[string][]step{
		"it ends first": {
			cline, lead(Submit), mate(Submit), mate(Work), mate(Finish), later, is("working none hook"),
			lead(Finish), later, is("idle finished hook", finished), detail("The lead's."),
		},
		"it fails": {cline, lead(Submit), mate(Submit), mate(Fail), later, is("working none hook")},
		"it ends last": {
			cline, lead(Submit), mate(Submit), lead(Finish), later, is("working none hook"), mate(Finish), later, is("idle finished hook", finished),
		},
		"its tool call overtakes its start": {
			cline, lead(Submit), mate(Work), mate(Submit), mate(Finish), lead(Finish), later, is("idle finished hook", finished),
		},
		"the turn about its result gives no second chime": {
			cline, lead(Submit), mate(Submit), mate(Finish), later, lead(Finish), time.Second, lead(Submit), lead(Finish), later,
			is("idle finished hook", finished),
		},
		"one after a turn that got no ending is the agent's own": {
			cline, lead(Submit), shows("─────\n❯ \n─────"), time.Minute, is("idle finished guess", finished),
			shows(" ⠋ Thinking..."), time.Second, mate(Submit), mate(Finish), shows("─────\n❯ \n─────"), later,
			is("idle finished hook", finished, finished),
		},
		"one that begins at rest is the agent's own": {
			cline, lead(Submit), lead(Interrupt), later, mate(Submit), mate(Finish), later, is("idle finished hook", finished), detail("The teammate's."),
		},
	})
}
