package tracker

import (
	"fmt"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

// These cases are rare enough that no recording of a real agent holds them.

func TestWhoSpeaksForTheTerminal(t *testing.T) {
	agent, busy := agentWith(Rules{}), Plain{shellPID, api.PlainBusy}
	playAll(t, map[string][]step{
		"a report in front beats work behind":    {busy, agent, says("idle"), is("idle none program")},
		"work behind beats a guess in front":     {busy, agent, is("working none hook")},
		"a guess in front beats a shell at rest": {Plain{shellPID, api.PlainIdle}, script, shows("Sure? [y/n]"), time.Second, is("blocked needs_input guess", needsInput)},
		"an agent behind says nothing":           {agent, says("working"), script, is("idle none process"), hasOutcome(api.OutcomeInterrupted)},
		"nor does a suspended script":            {script, Plain{scriptPID, api.PlainBusy}, Pause{scriptPID, true}, prompt, is("idle none process")},
		"a shell's records go when another program reports": {
			saidBy(shellPID, "working"), script, saidBy(scriptPID, "idle"), Exit{scriptPID}, prompt, time.Second, is("idle none process"),
		},
		"a script that gave its status up starts afresh": {
			script, saidBy(scriptPID, "blocked"), looks, saidBy(scriptPID, "clear"), saidBy(scriptPID, "blocked"),
			is("blocked needs_input program", needsInput, needsInput),
		},
		"an agent behind ssh leaves nothing when it goes": {
			Front{PID: agentPID, Kind: Relay, Rules: &Rules{}}, titleWorking, Front{PID: agentPID, Kind: Relay}, is("unknown none none"),
		},
		"a question goes when its script turns into a shell": {
			script, shows("Sure? [y/n]"), time.Second, Front{PID: scriptPID, Kind: Shell}, is("unknown none none", needsInput),
		},
		"time suspended is not silence": {
			agentWith(Rules{TitleSpins: true}), titleWorking, Pause{agentPID, true}, prompt, time.Minute,
			agentWith(Rules{TitleSpins: true}), time.Second, is("working none title"),
		},
		"nothing counts after the terminal's end": {Hangup{}, busy, is("unknown none none")},
		"the number of processes is bounded": {
			agent, says("working"), func(r *rig) {
				for pid := 100; pid < 100+2*maxProcesses; pid++ {
					r.apply(saidBy(pid, "idle"))
				}
				if len(r.tracker.processes) > maxProcesses {
					t.Errorf("%d processes are kept", len(r.tracker.processes))
				}
			}, is("working none program"),
		},
	})
}

func TestWhatKeysExplain(t *testing.T) {
	agent, silent := agentWith(Rules{}), agentWith(Rules{SilentKeys: true})
	remote := Front{PID: agentPID, Kind: Relay}
	isHousekeeping := func(keys ...step) []step {
		return append(append([]step{agent}, keys...), enter, says("working"), says("done"), is("idle none program"))
	}
	isWork := func(keys ...step) []step {
		return append(append([]step{agent}, keys...), enter, says("working"), says("done"), is("idle finished program", finished))
	}
	playAll(t, map[string][]step{
		"a slash command after Backspace":    isHousekeeping(types("x"), types("\x7f"), types("/clear")),
		"after Ctrl-U":                       isHousekeeping(types("oops"), types("\x15"), types("/clear")),
		"pasted":                             isHousekeeping(types("\x1b[200~/clear\x1b[201~")),
		"picked from a menu, with a hook":    {agent, Event{Step: Tidy}, says("working"), says("done"), is("idle none program")},
		"an agent's own":                     {agentWith(Rules{Housekeeping: []string{"/tidy"}}), types("/tidy\r"), says("working"), says("done"), is("idle none program")},
		"but not work long after it":         {agent, types("/model\r"), time.Minute, says("working"), says("done"), is("idle finished program", finished)},
		"nor a part of a name":               isWork(types("/com")),
		"nor one that was completed":         isWork(types("/new"), types("\t")),
		"nor another from its menu":          isWork(types("/clear"), arrow),
		"nor a prompt after Ctrl-W":          isWork(types("/model opus"), types("\x17"), types("\x17"), types("go")),
		"nor one after Esc twice":            isWork(types("/compact now"), escape, escape, types("go")),
		"keys on an empty line leave it":     isHousekeeping(escape, types("\x1b[Z"), types("/clear")),
		"and so does a name that was erased": isHousekeeping(types("/c"), types("\t"), types("\x7f\x7f\x7f\x7f\x7f\x7f"), types("/clear")),
		"a command that takes a prompt, with and without one": {
			agentWith(Rules{BareHousekeeping: []string{"/plan"}}), types("/plan\r"), says("working"), says("done"), is("idle none program"),
			types("/plan a fix\r"), says("working"), says("done"), is("idle finished program", finished),
		},
		"a part of a name explains an exit": {agent, types("/exi\r"), says("working"), Exit{agentPID}, prompt, time.Second, is("idle none process")},
		"a draft does not explain a death": {
			agent, says("working"), types("n"), types("ext"), types("\x7f"), types("\n"), arrow, Exit{agentPID}, prompt, time.Second, is("idle failed process", failed),
		},
		"Ctrl-D does": {agent, says("working"), types("\x04"), Exit{agentPID}, prompt, time.Second, is("idle none process")},
		"and so do a leader key and a letter": {
			agent, says("working"), types("\x18"), types("q"), Exit{agentPID}, prompt, time.Second, is("idle none process"),
		},
		"Esc after an @ only closes its menu": {
			silent, submit, types("@"), types("a"), escape, shows("> @a"), 5 * time.Second, is("working none hook"),
		},
		"typing does not keep a stopped agent working": {
			silent, submit, spins(time.Second), escape, func(r *rig) {
				for range 10 {
					r.wait(200 * time.Millisecond)
					r.apply(types("a"))
					r.apply(Output{})
				}
			}, is("idle none hook"),
		},
		"a remote agent's idle after Esc is no finish": {remote, Plain{agentPID, api.PlainBusy}, escape, Plain{agentPID, api.PlainIdle}, is("idle none hook")},
		"a key long before a death does not explain it": {
			agent, says("working"), ctrlC, time.Minute, Exit{agentPID}, prompt, time.Second, is("idle failed process", failed),
		},
	})
}

func TestRareHookSequences(t *testing.T) {
	agent, child := agentWith(Rules{}), Event{Step: ChildStart, Child: "a"}
	playAll(t, map[string][]step{
		"compaction within a turn does not end it": {agent, submit, Event{Step: Tidy}, Event{Step: Tidied}, time.Minute, finish, is("idle finished hook", finished)},
		"an interrupt ends the subagents too":      {agent, submit, child, Event{Step: Interrupt}, is("idle none hook")},
		"a subagent that its parent no longer lists is over": {
			agent, submit, child, time.Minute, Event{Step: Finish, Children: []string{}}, is("idle finished hook", finished),
		},
		"an agent that dies while it waits for a subagent has failed": {
			agent, submit, child, finish, Exit{agentPID}, prompt, time.Second, is("idle failed process", failed),
		},
		"a request that the title has answered stays answered": {
			agent, submit, ask, titleBlocked, titleWorking, titleBlocked, is("blocked needs_input title", needsInput, needsInput),
		},
		"a finish waits for as long as the screen says how to interrupt": {
			agentWith(Rules{SilentKeys: true}), submit, spins(time.Second), finish,
			animates(time.Minute, func(n int) string { return fmt.Sprint(n, " esc to interrupt") }), is("working none hook"),
			spins(time.Second), is("idle finished hook", finished),
		},
		"a new conversation drops the last reply once it is seen": {
			agent, submit, Event{Step: Finish, Text: "Done"}, Event{Step: Open}, detail("Done"), looks, Event{Step: Open}, detail(""),
		},
		"a script is believed however long it is silent": {script, Plain{scriptPID, api.PlainBusy}, spins(time.Second), time.Hour, is("working none hook")},
		"a progress report can fail":                     {script, Progress{scriptPID, 3}, Progress{scriptPID, 2}, is("idle failed title", failed)},
		"progress does not replace a title's state":      {agent, titleBlocked, Progress{agentPID, 3}, is("blocked needs_input title", needsInput)},
	})
}

func TestRareScreens(t *testing.T) {
	tool := Front{PID: scriptPID, Name: "aider", Kind: Command}
	streams := func(duration time.Duration) step {
		return animates(duration, func(n int) string { return fmt.Sprintf("line %d\nline %d\nline %d", n, n+1, n+2) })
	}
	atRest := func(f Facts) bool { return f.State == api.StateIdle }
	playAll(t, map[string][]step{
		"a question that scrolls past asks nothing": {tool, types("go\r"), time.Second, shows("Sure? [y/n]"), shows("Yes"), time.Second, is("unknown none none")},
		"an idle agent's bell finishes nothing":     {agentWith(Rules{}), time.Minute, Alert{}, time.Second, is("idle none guess")},
		"real work may outlast a spinner":           {tool, types("go\r"), streams(maxSpinning + time.Minute), is("working none guess")},
		"a dialog from before a turn does not count after it": {
			agentWith(Rules{Dialogs: []Dialog{{When: atRest, Pattern: lazyregexp.New("Plan")}}}), says("idle"), shows("Plan"), time.Second,
			enter, says("working"), shows("Working"), time.Minute, says("idle"), is("idle none program", needsInput),
		},
		"a long command that has called is not announced again": {
			script, time.Minute, Alert{}, time.Second, Exit{scriptPID}, prompt, time.Second, is("idle finished process", finished),
		},
		"one that asked for a password is": {
			script, shows("Sure? [y/n]"), looks, types("y\r"), shows(""), time.Minute, Exit{scriptPID}, prompt, time.Second,
			is("idle finished process", needsInput, finished),
		},
	})
}

func TestWorkThatWasCutOff(t *testing.T) {
	playAll(t, map[string][]step{
		"is a failure with its reason": {CutOff{Reason: "Not run"}, is("idle failed process", failed), detail("Not run")},
		"may be silent":                {CutOff{Silent: true}, is("idle failed process")},
		"is taken back by a retry":     {CutOff{}, Retry{}, is("unknown none none", failed)},
		"unlike an agent's failure":    {agentWith(Rules{}), says("error"), Retry{}, is("idle failed program", failed)},
	})
}
