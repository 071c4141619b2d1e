//go:build agents

package messages_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

const (
	limitMenu      = `Stop and wait for limit|Approaching rate limits`
	ownWait        = `Continuing\s+automatically`
	continuePrompt = "The usage limit has reset."
	// agentZone is half an hour off most zones, and its usual name is not the one that Claude Code shows.
	agentZone = "Asia/Kolkata"
)

// launchLimited starts an agent that tells the time in another zone than the daemon.
func launchLimited(t *testing.T, agent agents.Agent, options ...agents.Option) peer {
	t.Helper()
	t.Parallel()
	lab := agents.Start(t, agent, append(options, agents.WithSubscription())...)
	lab.Line = "TZ=" + agentZone + " " + lab.Line
	return launch(t, lab)
}

// hitLimit runs a turn into a limit, and checks the time on the tab. After that the model says "Going on." to the same task.
func (p peer) hitLimit(limit scripted.Limit, meanwhile func()) {
	p.t.Helper()
	gate := scripted.NewGate()
	lift := p.Lab.Model.Intercept(func(request scripted.Request) bool { return len(request.Tools) > 0 }, scripted.Reply{Limit: &limit, Gate: gate})
	defer lift()
	p.Prompt(scripted.Reply{Text: "Going on."})
	p.Await("the model holds its refusal", gate.Holding)
	p.Lab.AwaitStatus(p.ID, api.StateWorking, api.AttentionNone)
	meanwhile()
	gate.Open()
	p.wantLimited(limit)
}

func (p peer) wantLimited(limit scripted.Limit) {
	p.t.Helper()
	terminal := p.Lab.AwaitStatus(p.ID, api.StateIdle, api.AttentionFailed)
	if want := limit.ResetsAt.Truncate(time.Minute); !terminal.LimitedUntil.Equal(want) {
		p.t.Fatalf("limited until %v, want %v; the detail is %q, and the screen:\n%s", terminal.LimitedUntil, want, terminal.Detail, p.Screen())
	}
}

func (p peer) heed(args ...string) string {
	p.t.Helper()
	stdout, stderr, code := p.Lab.Run(args...)
	if code != 0 {
		p.t.Fatalf("heed %v gave %d: %s\n%s", args, code, stderr, p.Screen())
	}
	return stdout
}

func TestALimitShowsItsTimeAndItsMenuGetsNoMessage(t *testing.T) {
	t.Parallel()
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		for name, options := range map[string][]agents.Option{"with hooks": {agents.WithHooks()}, "without hooks": nil} {
			t.Run(agent.ID+" "+name, func(t *testing.T) {
				p := launchLimited(t, agent, append(options, agents.WithoutOwnContinuing())...)
				limit := scripted.Limit{ResetsAt: time.Now().Add(2 * time.Hour), ShowsUsage: true}
				if options == nil {
					limit.ResetsAt, limit.Weekly = time.Now().Add(72*time.Hour), true
				}
				earlier := len(p.Notifications()) // Codex asks about new hooks
				var parked string
				p.hitLimit(limit, func() { parked = p.send("do " + p.script("The parked answer.")) })
				p.AwaitScreen(limitMenu)
				p.awaitParked(parked, "limited until")
				if listed := p.heed("ls"); !strings.Contains(listed, "\tfailed\t") || !strings.Contains(listed, "limited until") {
					t.Errorf("heed ls says %q", listed)
				}

				p.heed("messages", "release", parked)
				p.awaitParked(parked, "a menu about the usage limit is open")
				p.wantLimited(limit)
				p.Answer(limitMenu, agents.Escape)
				p.awaitReply(parked, "The parked answer.")
				p.Await("the answer calls the user", func() bool { return len(p.Notifications()) > earlier+1 })
				if calls := p.Notifications()[earlier:]; len(calls) != 2 || !strings.Contains(calls[0].Body, "limited until") {
					t.Errorf("the user was called with %+v, want the limit once and then the answer", calls)
				}
				if terminal := p.Lab.Terminal(p.ID); !terminal.LimitedUntil.IsZero() {
					t.Errorf("after a finished turn it is still limited until %v", terminal.LimitedUntil)
				}
			})
		}
	}
}

// slow skips a test that waits minutes for a real reset.
func slow(t *testing.T) {
	t.Helper()
	if os.Getenv("HEED_TEST_SLOW") == "" {
		t.Skip("set HEED_TEST_SLOW=1 to wait for a usage limit to reset")
	}
}

// awaitReset fails the test if the model is asked anything before the limit has reset.
func (p peer) awaitReset(limit scripted.Limit, isOver func() bool) {
	p.t.Helper()
	asked := func() int {
		return len(slices.DeleteFunc(p.Lab.Model.Requests(), func(request scripted.Request) bool { return len(request.Tools) == 0 }))
	}
	before := asked()
	p.Await("the limit is about to reset", func() bool { return time.Until(limit.ResetsAt) < time.Second })
	if asked() != before {
		p.t.Errorf("the model was asked before the reset:\n%s", p.Lab.Model.Recent())
	}
	p.Await("the reset has had its effect", isOver)
}

func TestContinuingClosesTheMenuAtTheResetAndGoesBeforeParkedMessages(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			slow(t)
			p := launchLimited(t, agent, agents.WithHooks(), agents.WithoutOwnContinuing())
			limit := scripted.Limit{ResetsAt: time.Now().Add(time.Minute), ShowsUsage: true}
			var parked string
			p.hitLimit(limit, func() { parked = p.send("do " + p.script("The parked answer.")) })
			p.AwaitScreen(limitMenu)
			p.heed("continue", p.ID)
			p.heed("continue", p.ID, "--cancel")
			p.heed("continue", p.ID)
			for _, replace := range []func(){p.Lab.Restart, p.Lab.Crash} {
				replace()
				p.Lab.Await(p.ID, "it is still to continue", func(terminal api.Terminal) bool { return terminal.WillContinue })
				p.wantLimited(limit)
			}

			p.awaitReset(limit, func() bool { return p.modelHeard(continuePrompt) })
			p.awaitReply(parked, "The parked answer.")
			if screen := p.Screen(); strings.Count(screen, continuePrompt) != 1 || strings.Index(screen, "Going on.") > strings.Index(screen, "The parked answer.") {
				t.Errorf("want one continuation, and then the parked message; the screen:\n%s", screen)
			}
			p.AwaitRest() // which for Codex also shows that its model is the same
		})
	}
}

func TestContinuingDoesNothingWhenClaudeGoesOnByItself(t *testing.T) {
	for name, options := range map[string][]agents.Option{"claude with hooks": {agents.WithHooks()}, "claude without hooks": nil} {
		t.Run(name, func(t *testing.T) {
			slow(t)
			p := launchLimited(t, agents.Claude(), options...)
			// Late in its minute, so that Heed's wait ends before Claude Code's own.
			limit := scripted.Limit{ResetsAt: time.Now().Add(30 * time.Second).Truncate(time.Minute).Add(58 * time.Second)}
			var parked string
			p.hitLimit(limit, func() { parked = p.send("do " + p.script("The parked answer.")) })
			p.AwaitScreen(ownWait)
			continuation, err := p.Lab.Client.Continue(t.Context(), p.ID, api.ContinueAtReset{})
			testkit.Must(t, err)

			p.awaitReset(limit, func() bool { return p.Shows("Going on.") })
			p.awaitReply(parked, "The parked answer.")
			continuation, err = p.Lab.Client.Message(t.Context(), continuation.ID)
			testkit.Must(t, err)
			if p.modelHeard(continuePrompt) || !strings.Contains(continuation.Reason, "has gone on") || p.Lab.Terminal(p.ID).WillContinue {
				t.Errorf("the continuation is %s: %s; the screen:\n%s", continuation.Receipt, continuation.Reason, p.Screen())
			}
		})
	}
}
