package tracker

import (
	"fmt"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/sys/lazyregexp"
)

func TestProgramStatus(t *testing.T) {
	agent := agentWith(Rules{})
	playAll(t, map[string][]step{
		"nothing is known at first": {is("unknown none none")},
		"only done means finished": {
			agent, says("idle"), says("working"), says("idle"), is("idle none program"),
			says("working"), is("working none program"), says("done"), is("idle finished program", finished),
		},
		"an error fails with its reason": {
			agent, says("working"), says("error:msg=" + encoded("usage limit")), is("idle failed program", failed), detail("usage limit"),
		},
		"a request blocks, and a denial leaves nothing": {
			agent, says("working"), says("blocked:kind=auth"), is("blocked needs_input program", needsInput), detail("Needs a login"),
			says("idle"), is("idle none program", needsInput),
		},
		"done needs no working before it": {script, saidBy(scriptPID, "done"), is("idle finished program", finished)},
		"a done just before the work is no finish, where that is a known gap": {
			ownRulesOf("claude"), says("idle"), says("done"), is("idle none program"),
			says("working"), 3 * time.Second, is("working none program"), says("done"), is("idle finished program", finished),
		},
		"there, a done that no work follows counts a little later": {
			ownRulesOf("claude"), says("idle"), says("done"), 3 * time.Second, is("idle finished program", finished),
		},
		"a repeated done is one finish, also after a request": {
			agent, says("working"), says("done"), says("done"), says("blocked"), says("done"), is("idle none program", finished, needsInput),
		},
		"an ending that comes back after an editor is no second one": {
			agent, says("working"), says("done"), looks, says("clear"), time.Minute, says("done"), time.Minute, is("idle none program", finished),
			says("clear"), says("working"), says("error"), looks, says("clear"), says("error"), time.Minute, is("idle none program", finished, failed),
		},
		"a turn that ends meanwhile still counts": {
			agent, says("working"), says("clear"), time.Minute, says("done"), is("idle finished program", finished),
		},
		"a child that ends does not finish the tab": {
			agent, says("working"), says("working:id=a"), says("done:id=a"), says("error:id=b"), is("working none program"),
		},
		"a blocked child blocks the tab until its branch is cleared": {
			agent, says("working"), says("blocked:id=a/b"), says("clear:id=ab"), is("blocked needs_input program", needsInput),
			says("clear:id=a"), is("working none program", needsInput),
		},
		"finished children make room for a request": {
			agent, says("working"), children("done"), says("blocked:id=extra"), is("blocked needs_input program", needsInput),
			children("done"), is("blocked needs_input program", needsInput), says("done:id=extra"), is("working none program", needsInput),
		},
		"and so do working ones":   {agent, says("working"), children("working"), says("blocked:id=extra"), is("blocked needs_input program", needsInput)},
		"the root always has room": {agent, children("working"), says("done"), is("idle finished program", finished)},
		"no request is dropped for work past the limit": {
			agent, says("working"), says("blocked:id=first"), children("working"), is("blocked needs_input program", needsInput),
			func(r *rig) {
				if kept := len(r.tracker.front.program.records); kept != osc7501.MaxRecords {
					t.Errorf("%d records are kept", kept)
				}
			},
		},
		"clear gives the state up in silence": {script, saidBy(scriptPID, "working"), saidBy(scriptPID, "clear"), is("unknown none none")},
		"hooks and titles only add details": {
			agent, says("working"), submit, titleIdle, ask, Event{Step: Finish, Text: "All\ndone."}, time.Minute, is("working none program"),
			says("done"), is("idle finished program", finished), detail("All done."),
		},
		"a false start shows nothing, and a prompted start shows at once": {
			ownRulesOf("codex"), SetAttention(finished), says("working"), 300 * time.Millisecond, says("idle"), is("idle finished program"),
			types("go\r"), says("working"), is("working none program"),
		},
		"neither an answer nor a finished prompt excuses a false start": {
			ownRulesOf("codex"), says("blocked"), types("2"), enter, says("idle"), says("working"), is("idle none program", needsInput),
			types("go\r"), says("done"), types("/clear\r"), says("working"), is("idle finished program", needsInput, finished),
		},
		"a last message may come after done": {agent, says("working"), says("done"), Event{Step: Finish, Text: "Late"}, detail("Late")},
		"housekeeping finishes nothing": {
			agent, types("/compact"), enter, says("working"), time.Minute, says("done"), is("idle none program"),
			types("/review"), enter, says("working"), says("done"), is("idle finished program", finished),
		},
		"a subagent that outlives done keeps the turn open": {
			ownRulesOf("codex"), types("go\r"), says("working"), Event{Step: ChildStart, Child: "a"}, finish, says("done"),
			says("idle"), is("working none hook"), Event{Step: ChildStop, Child: "a"}, is("idle finished program", finished),
		},
		"a subagent that falls silent is given up": {
			ownRulesOf("codex"), types("go\r"), says("working"), Event{Step: ChildStart, Child: "a"}, says("done"),
			childSilence, is("idle finished program", finished),
		},
	})
}

func TestFocus(t *testing.T) {
	agent := agentWith(Rules{})
	playAll(t, map[string][]step{
		"a turn that ends while watched is silent": {agent, Focus(true), says("working"), says("done"), Focus(false), is("idle none program")},
		"a turn that ends after focus has lapsed stays marked until seen": {
			agent, Focus(true), says("working"), Focus(false), says("done"), time.Hour, is("idle finished program", finished),
			Focus(true), is("idle none program", finished),
		},
		"focus leaves a blocked agent blocked": {agent, says("blocked"), Focus(true), Focus(false), is("blocked none program", needsInput)},
		"new work clears attention":            {agent, says("done"), says("working"), is("working none program", finished)},
		"a mark by hand rings nothing":         {SetAttention(finished), is("unknown finished none"), Focus(true), is("unknown none none")},
	})
}

func TestStateEndsWithItsProcess(t *testing.T) {
	agent, dies := agentWith(Rules{}), Exit{PID: agentPID}
	playAll(t, map[string][]step{
		"an agent that dies mid-turn has failed": {
			agent, enter, says("working"), dies, prompt, time.Second, is("idle failed process", failed), detail("Agent ended in the middle of a turn"),
		},
		"also if it signs off first":            {agent, says("working"), says("clear"), dies, prompt, time.Second, is("idle failed process", failed)},
		"also after a finish that it took back": {agent, says("working"), finish, dies, prompt, time.Second, is("idle failed process", failed)},
		"also right after an approval": {
			agent, says("working"), says("blocked"), enter, says("working"), Hangup{Code: 137}, is("idle failed process", needsInput, failed),
		},
		"but not after the user's key":       {agent, says("working"), ctrlC, dies, prompt, time.Second, is("idle none process")},
		"nor with a clean exit":              {agent, says("working"), Hangup{}, is("idle none process")},
		"a script that exits leaves nothing": {script, Plain{scriptPID, api.PlainBusy}, Exit{scriptPID}, prompt, time.Second, is("idle none process")},
		"an exit clears no attention":        {agent, says("done"), dies, prompt, time.Second, is("idle finished process", finished)},
		"a report that is read after the exit still counts": {
			agent, says("working"), dies, prompt, saidBy(shellPID, "done"), time.Second, is("idle finished process", finished),
		},
		"a finish that was still held counts at the exit": {
			agentWith(Rules{SilentKeys: true}), submit, spins(time.Second), finish, dies, prompt, time.Second, is("idle finished process", finished),
		},
		"suspension is silent, and the turn goes on after it": {
			agent, says("working"), says("blocked"), Pause{agentPID, true}, prompt, time.Minute, is("idle none process", needsInput),
			agent, is("blocked none program", needsInput), says("working"), says("done"), is("idle finished program", needsInput, finished),
		},
		"a suspended agent that is killed is silent": {
			agent, says("working"), Pause{agentPID, true}, prompt, dies, time.Second, is("idle none process"),
		},
		"a remote agent that goes silent at work is given up": {
			Front{PID: agentPID, Kind: Relay, Rules: &Rules{}}, says("working"), spins(2 * remoteStall), is("working none program"),
			remoteStall, is("idle none process"),
		},
		"what is left of an agent goes with the next command": {
			agent, says("idle"), dies, prompt, time.Second, types("ls\r"), is("unknown none none"),
		},
	})
}

func TestPlainReports(t *testing.T) {
	busy, awaiting, idle := Plain{shellPID, api.PlainBusy}, Plain{shellPID, api.PlainAwaiting}, Plain{shellPID, api.PlainIdle}
	playAll(t, map[string][]step{
		"busy to idle is one finish":   {busy, is("working none hook"), idle, idle, is("idle finished hook", finished)},
		"idle alone is silent":         {idle, is("idle none hook")},
		"awaiting to idle is a denial": {busy, awaiting, awaiting, is("blocked needs_input hook", needsInput), idle, is("idle none hook", needsInput)},
		"a shell's word holds while its commands run, and rings once": {
			busy, script, time.Minute, is("working none hook"), Exit{scriptPID}, prompt, time.Second, idle, time.Minute, is("idle finished hook", finished),
		},
		"another process can end the turn": {busy, script, Plain{scriptPID, api.PlainIdle}, is("idle finished hook", finished)},
		"Ctrl-C ends the word of a line that it cuts short": {
			busy, script, ctrlC, Exit{scriptPID}, prompt, time.Second, is("unknown none none"),
		},
		"an unknown word is dropped": {Plain{shellPID, "sleepy"}, is("unknown none none")},
	})
}

func TestKeysAndOutputCloseTheHolesInHooks(t *testing.T) {
	agent, dialog := agentWith(Rules{SilentKeys: true}), shows("Proceed?\n❯ 1. Yes\n  2. No")
	playAll(t, map[string][]step{
		"an interrupt is idle within two seconds": {agent, submit, spins(time.Second), escape, shows("Interrupted"), 1800 * time.Millisecond, is("idle none hook")},
		"an Esc that closes a menu changes nothing": {
			agent, submit, spins(time.Second), escape, spins(10 * time.Second), 5 * time.Second, is("working none hook"),
			finish, time.Millisecond, is("idle finished hook", finished),
		},
		"an approval is working within a second, and an arrow is no answer": {
			agent, submit, ask, dialog, arrow, types("\x1b[A"), time.Minute, is("blocked needs_input hook", needsInput), detail("Bash: rm x"),
			enter, spins(500 * time.Millisecond), is("working none hook", needsInput), spins(time.Minute), is("working none hook", needsInput),
		},
		"a pause is no interrupt while the screen offers one": {
			agent, submit, escape, shows("Working (esc to interrupt)"), 3 * time.Second, is("working none hook"), shows(">"), time.Second, is("idle none hook"),
		},
		"housekeeping with no hook at its end lasts as long as its output": {
			agent, Event{Step: Tidy}, spins(time.Minute), is("working none hook"), time.Second, is("idle none hook"),
		},
		"a subagent too new for its parent's list still counts": {
			agent, submit, Event{Step: ChildStart, Child: "a"}, Event{Step: Finish, Children: []string{}}, time.Minute, is("working none hook"),
		},
		"the first Esc after a slash only closes its menu": {
			agent, submit, types("/"), escape, shows("> /"), 5 * time.Second, is("working none hook"), escape, time.Second, is("idle none hook"),
		},
		"a denial is silent": {agent, submit, ask, dialog, arrow, enter, shows("Denied"), 1800 * time.Millisecond, is("idle none hook", needsInput)},
		"a key that leaves a question on the screen answers nothing": {
			agent, submit, ask, dialog, enter, dialog, time.Minute, is("blocked needs_input hook", needsInput),
		},
		"another tool's end answers nothing": {agent, submit, ask, Event{Step: Answered, Subject: "Read"}, is("blocked needs_input hook", needsInput)},
		"a late reminder does not block again": {
			agent, submit, ask, dialog, enter, spins(time.Second), Event{Step: Remind}, is("working none hook", needsInput),
		},
		"a finish that is taken back rings at the real end": {
			agent, submit, spins(time.Second), finish, spins(5 * time.Second), is("working none hook"), finish, time.Second, is("idle finished hook", finished),
		},
		"a queued prompt rings once": {agent, submit, types("more\r"), finish, 2 * time.Second, is("working none hook"), finish, queueGrace, is("idle finished hook", finished)},
		"a reminder that the agent is idle rings nothing": {
			agent, submit, finish, Focus(true), Focus(false), time.Minute, Event{Step: Rest}, finish, time.Minute, is("idle none hook", finished),
		},
		"a subagent's end is not the turn's": {
			agent, submit, Event{Step: ChildStop, Child: "a"}, Event{Step: Finish, Child: "a"}, time.Minute, is("working none hook"),
		},
		"a finish waits for subagents and their follow-up": {
			agent, submit, Event{Step: Finish, Children: []string{"a"}}, time.Minute, Event{Step: ChildStop, Child: "a"}, time.Second,
			Event{Step: Work}, time.Second, is("working none hook"), Event{Step: Finish, Children: []string{}}, is("idle finished hook", finished),
		},
		"an error counts only if no retry follows": {
			agent, submit, Event{Step: Trouble, Text: "503"}, spins(time.Minute), is("working none hook"),
			retryStillness, is("idle failed hook", failed), detail("503"),
		},
		"a stop waits for its reason": {agent, submit, Event{Step: Rest}, reasonGrace / 2, is("working none hook"), Event{Step: Fail}, is("idle failed hook", failed)},
		"a reason that comes later still counts": {
			agent, submit, Event{Step: Rest}, 2 * time.Second, is("idle none hook"), Event{Step: Fail}, is("idle failed hook", failed),
		},
		"an earlier turn's end is dropped":               {agent, Event{Step: Submit, Turn: "2"}, Event{Step: Interrupt, Turn: "1"}, is("working none hook")},
		"an animation that stops for good ends the turn": {agent, interrupt, submit, spins(time.Second), stall, is("idle none hook")},
		"an agent with no animation is believed":         {agent, submit, ask, dialog, enter, shows("Running"), time.Hour, is("working none hook", needsInput)},
	})
}

func TestTitles(t *testing.T) {
	agent := agentWith(Rules{})
	playAll(t, map[string][]step{
		"working to rest is a finish":                  {agent, titleWorking, time.Second, titleIdle, time.Second, is("idle finished title", finished)},
		"but not after Esc":                            {agent, titleWorking, time.Second, escape, titleIdle, time.Second, is("idle none title")},
		"nor after a flicker":                          {agent, titleWorking, titleIdle, time.Second, is("idle none title")},
		"a spinner that stands expires":                {agentWith(Rules{TitleSpins: true}), titleWorking, spinnerLife, is("idle none guess")},
		"with hooks, rest without one is an interrupt": {agent, submit, titleWorking, time.Second, titleIdle, time.Second, is("idle none hook")},
		"or an error, where every interrupt has a hook": {
			ownRulesOf("codex"), submit, titleWorking, time.Second, titleIdle, time.Second, is("idle failed hook", failed),
		},
		"hook and title ring once":                  {agent, titleWorking, submit, time.Second, finish, titleIdle, time.Minute, is("idle finished hook", finished)},
		"a title shows the approval":                {agent, submit, ask, titleBlocked, time.Minute, titleWorking, is("working none hook", needsInput)},
		"a title that never left rest ends nothing": {agent, titleIdle, Event{Step: Work}, time.Minute, is("working none hook")},
		"a blink is no approval": {
			ownRulesOf("grok"), titleBlocked, titleWorking, time.Second, titleBlocked, is("blocked needs_input title", needsInput),
			types("2"), titleWorking, time.Second, is("working none title", needsInput),
		},
		"a request that a model reviews is not the user's": {
			ownRulesOf("codex"), submit, titleWorking, ask, time.Minute, is("working none hook"),
			titleBlocked, is("blocked needs_input hook", needsInput),
		},
		"progress shows work and its end": {
			script, Progress{scriptPID, 0}, is("unknown none none"), Progress{scriptPID, 3}, time.Minute, is("working none title"),
			Progress{scriptPID, 0}, time.Second, is("idle finished title", finished),
		},
		"progress left at a prompt expires": {Progress{shellPID, 1}, progressLife, is("unknown none none")},
	})
}

func TestScreenRules(t *testing.T) {
	agent := agentWith(Rules{
		Dialogs: []Dialog{
			{Name: "plan", Detail: "Go?", When: func(f Facts) bool { return f.State == api.StateIdle }, Pattern: lazyregexp.New("Implement")},
			{Name: "trust", When: Facts.BeforeFirstTurn, Pattern: lazyregexp.New("Trust")},
		},
		FailureLine: lazyregexp.New(`(?m)^(?:! (.+)|• )`),
	})
	playAll(t, map[string][]step{
		"a dialog after done is amber and never green": {
			agent, says("working"), says("done"), shows("Implement"), time.Second, is("blocked needs_input guess", needsInput), detail("Go?"),
			escape, says("idle"), shows(">"), time.Second, is("idle none program", needsInput),
		},
		"a start-up dialog is not looked for in a conversation": {
			agent, says("idle"), shows("Trust"), time.Second, is("blocked needs_input guess", needsInput),
			says("working"), says("done"), time.Second, is("idle finished program", needsInput, finished),
		},
		"an error on the screen explains a spinner that stands": {
			agentWith(Rules{TitleSpins: true, FailureLine: lazyregexp.New("! (.+)")}), titleWorking, shows("! 400"), spinnerLife, is("idle failed guess", failed),
		},
		"a dialog that is drawn once more after its answer rings once": {
			agent, says("idle"), shows("Trust"), time.Second, enter, shows(""), lookInterval, shows("Trust"), lookInterval, shows(">"), time.Second,
			is("idle none program", needsInput),
		},
		"the screen gives a failure its reason": {agent, says("working"), shows("! 500"), says("error"), time.Second, detail("500")},
		"an error on the screen fails a title's finish, but an old one does not": {
			agent, titleWorking, time.Second, shows("! 400"), titleIdle, time.Second, is("idle failed title", failed),
			titleWorking, time.Second, shows("! 400\n• Fine"), titleIdle, time.Second, is("idle finished title", failed, finished),
		},
	})
}

func TestChangedAtMovesOnlyWithTheValue(t *testing.T) {
	r := newRig()
	r.play(t, []step{agentWith(Rules{}), says("working")})
	began := r.tracker.Status()
	r.play(t, []step{time.Second, says("working"), Output{}, Focus(true)})
	if again := r.tracker.Status(); again != began {
		t.Errorf("got %+v, want %+v", again, began)
	}
	r.play(t, []step{says("working:msg=" + encoded("Reading"))})
	if got := r.tracker.Status(); got.ChangedAt != r.now || got.StateSince != began.StateSince || got.Turn != 1 {
		t.Errorf("after a new detail, got %+v", got)
	}
}

// children reports more subtasks in one state than a terminal keeps.
func children(state string) func(*rig) {
	return func(r *rig) {
		for n := range osc7501.MaxRecords + 1 {
			r.apply(says(fmt.Sprint(state, ":id=", n)))
		}
	}
}
