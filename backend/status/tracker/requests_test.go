package tracker

import (
	"testing"
	"time"

	"heed/backend/api"
)

// looks is a user who comes to the terminal and leaves again.
func looks(r *rig) {
	r.wait(time.Second)
	r.apply(Focus(true))
	r.apply(Focus(false))
}

func TestARequestAfterASeenOneCallsAgain(t *testing.T) {
	agent := agentWith(Rules{})
	first, second := says("blocked:msg="+encoded("Edit a.go")), says("blocked:msg="+encoded("Edit b.go"))
	awaiting := Plain{scriptPID, api.PlainAwaiting}
	again := func(source string) want { return is("blocked needs_input "+source, needsInput, needsInput) }
	playAll(t, map[string][]step{
		"the program's next words":       {agent, first, looks, second, again("program"), detail("Edit b.go")},
		"the same words after an answer": {agent, first, looks, enter, first, again("program")},
		"a subagent's, beside the first": {agent, first, looks, says("blocked:id=a"), again("program")},
		"a hook's, while the program says nothing new": {
			agent, says("blocked"), ask, looks, Event{Step: Ask, Subject: "Bash", Text: "Bash: rm y"}, again("program"), detail("Bash: rm y"),
		},
		"a hook's":                    {agent, submit, ask, looks, Event{Step: Ask, Subject: "Edit"}, again("hook")},
		"a script's, after an answer": {script, awaiting, looks, enter, awaiting, again("hook")},
		"a question on the screen": {
			script, shows("Remove a? [y/n]"), time.Second, looks, types("y\r"), shows("Remove b? [y/n]"), time.Second, again("guess"),
		},
	})
}

func TestOneRequestCallsOnce(t *testing.T) {
	agent := agentWith(Rules{})
	first, awaiting := says("blocked:msg="+encoded("Edit a.go")), Plain{scriptPID, api.PlainAwaiting}
	playAll(t, map[string][]step{
		"however often it is reported":      {agent, first, looks, arrow, first, is("blocked none program", needsInput)},
		"by a script too":                   {script, awaiting, looks, awaiting, is("blocked none hook", needsInput)},
		"however many sources report it":    {agent, first, ask, titleBlocked, is("blocked needs_input program", needsInput)},
		"when a hook reminds of it":         {agent, first, looks, Event{Step: Remind}, is("blocked none program", needsInput)},
		"and not at all for who watches it": {agent, Focus(true), first, says("blocked"), Focus(false), time.Second, is("blocked none program")},
		"when its question counts down": {
			script, shows("Go on in 9 s? [y/n]"), time.Second, looks, shows("Go on in 8 s? [y/n]"), time.Second, is("blocked none guess", needsInput),
		},
	})
}
