package messages

import (
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

const (
	// soon is long enough to see a message wait, on a busy machine too.
	soon = 1500 * time.Millisecond

	clearScreen = "\x1b[H\x1b[2J"
	limitMenu   = clearScreen + "❯ 1. Stop and wait for limit to reset\n  2. Upgrade\nEsc to cancel"
	ownWait     = clearScreen + "> \x1b7\n\nContinuing automatically at 3pm\x1b8"
)

// workingRig has an agent with Claude Code's words for a limit, in the middle of a turn.
func workingRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	r := newRig(t)
	r.do(func() { r.status.Agent.Limits = agent.ByID("claude").Limits })
	r.report(api.StateWorking, api.OutcomeNone, "")
	return r
}

// hitLimit ends the turn at a limit that has surely reset after the given time, which it returns.
func (r *rig) hitLimit(after time.Duration) time.Time {
	end := time.Now().Add(after)
	r.do(func() { r.status.EndedAt, r.status.LimitedUntil = time.Now(), end.Add(-time.Minute) })
	r.report(api.StateIdle, api.OutcomeFailed, "")
	return end
}

func (r *rig) show(text, last string) {
	r.draw(text)
	testkit.Eventually(r.t, "the screen shows "+last, func() bool { return strings.Contains(strings.Join(r.terminal.Screen().Lines, ""), last) })
}

func (r *rig) askToContinue() api.Message {
	r.t.Helper()
	m, err := r.service().Continue(r.t.Context(), rigID, Sender{})
	testkit.Must(r.t, err)
	return m
}

func (r *rig) typed() string { return locked(r, func() string { return r.box }) }

func TestParkedMessagesWaitForTheResetAndThenGo(t *testing.T) {
	r := workingRig(t)
	r.send("before")
	end := r.hitLimit(2 * soon)
	r.send("after")
	r.awaitPrompts("before")
	if early := time.Until(end); early > 0 {
		t.Errorf("it was typed %v before the reset", early)
	}
	r.finish("")
	r.awaitPrompts("before", "after")
}

func TestACommandAndSendNowPassALimit(t *testing.T) {
	r := workingRig(t)
	first, second := r.send("first"), r.send("second")
	r.hitLimit(time.Hour)
	_, err := r.service().Release(second.ID)
	testkit.Must(t, err)
	r.awaitPrompts("second")
	r.await(second, api.ReceiptAccepted, "")

	r.draw("\n\n> ")
	r.hitLimit(time.Hour)
	r.await(first, api.ReceiptParked, "limited until")
	_, err = r.service().Send(t.Context(), rigID, Sender{}, api.NewMessage{Text: "/model small", Raw: true})
	testkit.Must(t, err)
	r.awaitPrompts("second", "/model small")
}

func TestAMessageStaysOutOfTheLimitsMenuAndLeavesItOpen(t *testing.T) {
	r := workingRig(t)
	m := r.send("next")
	r.show(limitMenu, "Esc to cancel")
	r.hitLimit(soon)
	r.await(m, api.ReceiptParked, "a menu about the usage limit is open")
	if keys := r.typed(); keys != "" {
		t.Errorf("the menu got %q", keys)
	}
	r.draw(clearScreen + "> ")
	r.awaitPrompts("next")
}

func TestContinuingClosesTheMenuAtTheResetAndGoesFirst(t *testing.T) {
	r := workingRig(t)
	r.send("next")
	r.show(limitMenu, "Esc to cancel")
	end := r.hitLimit(3 * soon)
	if first, again := r.askToContinue(), r.askToContinue(); first.ID != again.ID {
		t.Error("asking twice parked two continuations")
	}
	r.restart()
	r.crash()
	testkit.Eventually(t, "a key is pressed", func() bool { return r.typed() != "" })
	if keys, early := r.typed(), time.Until(end); keys != "\x1b" || early > 0 {
		t.Fatalf("the menu got %q, %v before the reset", keys, early)
	}
	r.do(func() { r.box = "" })
	r.draw(clearScreen + "> ")
	r.awaitPrompts(continuePrompt)
	r.finish("")
	r.awaitPrompts(continuePrompt, "next")
}

func TestContinuingLeavesAnAgentToGoOnByItself(t *testing.T) {
	r := workingRig(t)
	r.show(ownWait, "Continuing")
	r.hitLimit(soon)
	m := r.askToContinue()
	r.await(m, api.ReceiptParked, "about to go on by itself")
	r.report(api.StateWorking, api.OutcomeNone, "")
	r.await(m, api.ReceiptFailed, notNeeded)
	if keys := r.typed(); keys != "" || len(r.submitted()) > 0 {
		t.Errorf("the agent got %q and %q", keys, r.submitted())
	}
}

func TestWhatWouldKeepAnAgentFromContinuingShowsBeforeTheReset(t *testing.T) {
	r := workingRig(t)
	r.hitLimit(time.Hour)
	r.askToContinue()
	for _, inTheWay := range []string{"> a draft", "Usage: 100%\nEsc to close"} {
		for _, harmless := range []string{clearScreen + "> ", limitMenu} {
			r.draw(clearScreen + inTheWay)
			testkit.Eventually(t, "the tab tells of "+inTheWay, r.isObstructed.Load)
			r.draw(harmless)
			testkit.Eventually(t, "the tab tells of nothing", func() bool { return !r.isObstructed.Load() })
		}
	}
}

func TestAnsweringTheLimitsMenuIsNotGoingOn(t *testing.T) {
	r := workingRig(t)
	press := func(key string) { r.service().Input(rigID, input.Classify([]byte(key))) }
	lines := &r.service().inbox(rigID).lines
	r.show(limitMenu, "Esc to cancel")
	r.hitLimit(time.Hour)
	r.askToContinue()
	for _, key := range []string{"\x1b[A", "1"} {
		press(key)
		r.draw(limitMenu)
		testkit.Eventually(t, "the key is put down to the menu", func() bool {
			lines.mu.Lock()
			defer lines.mu.Unlock()
			return len(lines.line) == 0
		})
		press("\r")
	}
	if !lines.lastAt().IsZero() {
		t.Error("it counted as a line")
	}
}

func TestContinuingIsDroppedOnceItsTurnIsNoLongerTheOneToGoOnWith(t *testing.T) {
	change := func(edit func(*monitor.Status)) func(*rig) {
		return func(r *rig) {
			r.do(func() { edit(&r.status) })
			r.service().Changed(rigID, r.currentStatus())
		}
	}
	for name, event := range map[string]func(*rig){
		"another conversation": change(func(status *monitor.Status) { status.ConversationID = "second" }),
		"another process":      change(func(status *monitor.Status) { status.AgentPID++ }),
		"a reboot":             (*rig).reboot,
		"a command": func(r *rig) {
			r.service().Input(rigID, input.Classify([]byte("/clear")))
			r.service().Input(rigID, input.Classify([]byte("\r")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := workingRig(t)
			r.do(func() { r.status.ConversationID = "first" })
			r.hitLimit(time.Hour)
			m := r.askToContinue()
			event(r)
			r.await(m, api.ReceiptFailed, notNeeded)
		})
	}
}

func TestOnlyALimitCanBeContinuedAndCancellingTypesNothing(t *testing.T) {
	r := workingRig(t)
	if _, err := r.service().Continue(t.Context(), rigID, Sender{}); err == nil || !strings.Contains(err.Error(), "did not end at a usage limit") {
		t.Errorf("continuing a turn that runs gave %v", err)
	}
	r.send("next")
	r.hitLimit(2 * soon)
	m := r.askToContinue()
	testkit.Must(t, r.service().CancelContinuing(rigID))
	r.await(m, api.ReceiptFailed, cancelled)
	if err := r.service().CancelContinuing(rigID); err == nil {
		t.Error("it was cancelled twice")
	}
	r.awaitPrompts("next")
}

func TestOnlyALineThatMayLeaveTheConversationCountsAsGoingOn(t *testing.T) {
	for keys, want := range map[string]bool{
		"/usage": false, "/usag": false, "/help\t": false, "/cl\x7f\x7fstatus": false, "/model opus": false,
		"/cle": true, "/clr": true, "/c": true, "/u\x7fnew": true, "/usage\x15/clear": true, "!git stash": true,
	} {
		var lines enteredLines
		for _, key := range keys + "\r" {
			lines.note(input.Classify([]byte(string(key))), func() monitor.Status { return monitor.Status{Agent: agent.ByID("claude")} })
		}
		if got := !lines.lastAt().IsZero(); got != want {
			t.Errorf("%q gave %v", keys, got)
		}
	}
}
