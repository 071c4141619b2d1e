package tracker

import (
	"testing"
	"time"

	"heed/backend/api"
)

// On a busy machine an agent's signals come late, or in another order than in the recordings.

func TestALateHookGivesItsOwnTurnTheOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		delay time.Duration
		turn  int
	}{"soon after the title": {time.Second, 1}, "long after it": {time.Minute, 2}} {
		t.Run(name, func(t *testing.T) {
			r := newRig()
			r.play(t, []step{
				agentWith(Rules{}), interrupt, submit, titleWorking, time.Second, titleIdle, c.delay, hasOutcome(api.OutcomeInterrupted),
				finish, is("idle finished hook", finished),
			})
			if got := r.tracker.Status().Turn; got != c.turn {
				t.Errorf("the finish belongs to turn %d, want %d", got, c.turn)
			}
		})
	}
}

func TestCodexFailsWithoutAHookOnlyIfTheUserDidNotStopIt(t *testing.T) {
	codex := ownRulesOf("codex")
	playAll(t, map[string][]step{
		"with no key it has failed": {codex, submit, titleWorking, time.Second, titleIdle, time.Second, is("idle failed hook", failed)},
		"Esc pressed twice": {
			codex, submit, titleWorking, time.Second, escape, titleIdle, 200 * time.Millisecond, escape, time.Second, is("idle none hook"),
		},
		"housekeeping after a command that began no turn": {
			codex, titleIdle, types("/status\r"), time.Minute, types("/compact\r"), Event{Step: Tidy}, titleWorking, 2 * time.Second,
			titleIdle, time.Second, is("idle none hook"),
		},
	})
}

func TestAnEndingBeatsARequestThatLingers(t *testing.T) {
	agent := agentWith(Rules{})
	playAll(t, map[string][]step{
		"a failure under a title that still asks": {
			agent, submit, titleBlocked, Event{Step: Fail, Text: "boom"}, is("idle failed hook", needsInput, failed),
		},
		"an interrupt under a title that still asks": {agent, submit, titleBlocked, Event{Step: Interrupt}, is("idle none hook", needsInput)},
		"an error with no retry while a request is open": {
			agent, submit, ask, Event{Step: Trouble, Text: "boom"}, retryStillness, is("idle failed hook", needsInput, failed),
		},
		"an error with no retry while only a subagent works": {
			agent, submit, Event{Step: ChildStart, Child: "a"}, finish, Event{Step: Trouble}, retryStillness, is("idle failed hook", failed),
		},
		"a finish that is held back is work, not a request": {agent, submit, titleWorking, ask, finish, time.Minute, is("working none hook", needsInput)},
		"a script that quits the agent at its request": {
			agent, submit, ask, ctrlC, Exit{agentPID}, prompt, time.Second, is("idle none process", needsInput),
		},
	})
}

func TestTheSameRequestCountsAgainOnceTheTitleHasMovedOn(t *testing.T) {
	newRig().play(t, []step{
		agentWith(Rules{}), submit, titleWorking, ask, titleIdle, ask, time.Minute, is("blocked needs_input hook", needsInput),
	})
}

func TestARequestThatAModelReviewedDoesNotComeBack(t *testing.T) {
	newRig().play(t, []step{
		ownRulesOf("codex"), submit, titleWorking, ask, titleIdle, titleWorking, Title{api.StateUnknown}, is("working none hook"),
	})
}

func TestTheScreenIsReadAgainWhenAnAgentGivesUpItsStatus(t *testing.T) {
	newRig().play(t, []step{
		agentWith(Rules{}), says("idle"), says("clear"), shows("Sure? [y/n]"), 2 * time.Second, is("blocked needs_input guess", needsInput),
	})
}

func TestTheEnterThatStartedAProgramAnswersNoneOfItsQuestions(t *testing.T) {
	newRig().play(t, []step{
		enter, agentWith(Rules{}), shows("Sure? [y/n]"), time.Second, shows(""), 2 * lookInterval, is("blocked needs_input guess", needsInput),
	})
}

func TestAnErrorKeepsItsOwnWords(t *testing.T) {
	newRig().play(t, []step{
		agentWith(Rules{}), says("working"), Event{Step: Finish, Text: "All done"}, says("error:msg=" + encoded("boom")), detail("boom"),
	})
}

func TestAFewPrintsAreNoAnimation(t *testing.T) {
	newRig().play(t, []step{
		agentWith(Rules{SilentKeys: true}), submit, shows("Reading"), 500 * time.Millisecond, shows("Running"), time.Hour, is("working none hook"),
	})
}

func TestTheEndOfALongCommand(t *testing.T) {
	playAll(t, map[string][]step{
		"is announced long after its bell": {
			script, 5 * time.Second, Alert{}, 10 * time.Minute, Exit{scriptPID}, prompt, CommandEnd{2}, time.Second,
			is("idle failed process", finished, failed),
		},
		"is announced once if it rings as it ends": {
			script, time.Minute, Alert{}, time.Second, Exit{scriptPID}, prompt, CommandEnd{0}, time.Second, is("idle finished process", finished),
		},
		"is a failure, though it rang as it failed": {
			script, time.Minute, Alert{}, Exit{scriptPID}, prompt, CommandEnd{1}, time.Second, is("idle failed process", failed),
		},
		"is no news to the user who quit it": {
			script, time.Minute, types("\x04"), Exit{scriptPID}, prompt, CommandEnd{0}, time.Second, is("unknown none none"),
		},
	})
}
