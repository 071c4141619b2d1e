package tracker

import (
	"testing"
	"time"
)

func TestNoTurnEndsWhileTheScreenShowsWork(t *testing.T) {
	const (
		kimiBox     = " ╭───╮\n │ > │\n ╰───╯"
		kimiWorks   = "  ⠋ thinking...\n" + kimiBox
		clineBox    = "─────\n❯ \n─────"
		clineWorks  = " ⠋ Thinking...\n" + clineBox
		clineDialog = " ⠋ Thinking...\n  Approve tool call?\n\n  run_commands   █\n  $ rm x\n\n  [y] Approve   [n] Deny"
	)
	spinsOver := func(box string) func(*rig) {
		return animates(1500*time.Millisecond, func(n int) string { return " " + string([]rune("⠋⠙⠹")[n%3]) + " Thinking...\n" + box })
	}
	kimi, cline := agentWith(AgentRules["kimi"]), agentWith(AgentRules["cline"])
	playAll(t, map[string][]step{
		"a subagent's end looks like the agent's": {
			kimi, types("go"), enter, submit, shows(kimiWorks), finish, 5 * time.Second, is("working none hook"),
			finish, shows(kimiBox), 2 * time.Second, is("idle finished hook", finished),
		},
		"a subagent's error does not fail the turn": {
			kimi, types("go"), enter, submit, shows(kimiWorks), time.Second, Event{Step: Fail, Text: "400"}, 2 * time.Second, is("working none hook"),
			finish, shows(kimiBox), 2 * time.Second, is("idle finished hook", finished),
		},
		"a turn that ends with no hook is a guess": {
			kimi, types("go"), enter, submit, shows(kimiWorks), time.Second, shows(kimiBox), 4 * time.Second, is("idle finished guess", finished),
		},
		"an interrupt calls nobody": {
			cline, types("go"), enter, submit, shows(clineWorks), time.Second, escape, interrupt, shows(clineBox), 3 * time.Second, is("idle none hook"),
		},
		"a dialog under the spinner is a request": {
			cline, types("go"), enter, submit, shows(clineDialog), time.Second,
			is("blocked needs_input guess", needsInput), detail("run_commands $ rm x"),
			types("y"), shows(clineWorks), 2 * time.Second, is("working none hook", needsInput),
		},
		"with no hooks, a turn goes on after an Esc that closes a dialog": {
			cline, types("go"), enter, spinsOver(clineBox), shows(clineDialog), time.Second, escape, spinsOver(clineBox), shows(clineBox),
			5 * time.Second, is("idle finished guess", needsInput, finished),
		},
		"with no hooks, it may also stop there": {
			cline, types("go"), enter, spinsOver(clineBox), shows(clineDialog), time.Second, escape, shows(clineWorks), shows(clineBox),
			5 * time.Second, is("idle none guess", needsInput),
		},
		"with no hooks, a turn that begins by itself is announced": {
			cline, types("go"), enter, spinsOver(clineBox), shows(clineBox), 5 * time.Second, spinsOver(clineBox), shows(clineBox),
			5 * time.Second, is("idle finished guess", finished, finished),
		},
		"a reply that quotes the dialog is none": {
			cline, types("go"), enter, submit, shows(clineDialog + "\n" + clineBox), time.Second, is("working none hook"),
		},
	})
}
