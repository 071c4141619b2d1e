//go:build agents

package messages_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestMain(m *testing.M) { agents.Main(m, agents.All()...) }

// peer is a real agent's tab, as a sender of messages sees it.
type peer struct {
	*agents.Tab
	t *testing.T
}

func launch(t *testing.T, lab *agents.Lab) peer {
	t.Helper()
	return peer{lab.Launch(t), t}
}

func (p peer) send(text string) string {
	p.t.Helper()
	message, err := p.Lab.Client.Send(p.t.Context(), p.ID, api.NewMessage{Text: text})
	testkit.Must(p.t, err)
	return message.ID
}

func (p peer) await(id, what string, condition func(api.Message) bool) (message api.Message) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() {
			explanation, _, _ := p.Lab.Run("explain", p.ID)
			p.t.Logf("the message is %s: %s\n%s", message.Receipt, message.Reason, explanation)
		}
	}()
	p.Await("the message "+what, func() bool {
		var err error
		message, err = p.Lab.Client.Message(p.t.Context(), id)
		testkit.Must(p.t, err)
		if message.Receipt == api.ReceiptFailed {
			p.t.Fatalf("the message failed; the screen:\n%s", p.Screen())
		}
		return condition(message)
	})
	return message
}

func (p peer) awaitParked(id, reason string) {
	p.t.Helper()
	p.await(id, "is parked for "+reason, func(m api.Message) bool { return m.Receipt == api.ReceiptParked && strings.Contains(m.Reason, reason) })
}

// awaitReply returns the agent's last message, which must hold words.
func (p peer) awaitReply(id, words string) string {
	p.t.Helper()
	message := p.await(id, "is answered", func(m api.Message) bool { return m.Outcome != "" })
	if message.Outcome != api.OutcomeFinished || !strings.Contains(message.Reply, words) {
		p.t.Errorf("the turn is %s with the reply %q, want %q; the screen:\n%s", message.Outcome, message.Reply, words, p.Screen())
	}
	return message.Reply
}

func (p peer) modelHeard(text string) bool {
	return slices.ContainsFunc(p.Lab.Model.Requests(), func(request scripted.Request) bool { return request.Says(text) })
}

func (p peer) wantHeard(text string) {
	p.t.Helper()
	if !p.modelHeard(text) {
		p.t.Errorf("the model never heard %.80q; its last requests:\n%s", text, p.Lab.Model.Recent())
	}
}

func (p peer) script(text string) string { return p.Lab.Model.Script(scripted.Reply{Text: text}) }

func (p peer) setIdleTime(seconds int) {
	p.t.Helper()
	_, err := p.Lab.Client.ChangeSettings(p.t.Context(), map[string]any{"standbyAfterSeconds": seconds})
	testkit.Must(p.t, err)
}

func TestEachAgentTakesMessages(t *testing.T) {
	for _, agent := range agents.All() {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			p := launch(t, agents.Start(t, agent, agents.WithHooks()))

			first := "do " + p.script("The first answer.") + "\nand mind the second line"
			id := p.send(first)
			if agent.Habits.SilentAtStart {
				p.awaitParked(id, "has not reported")
				p.Prompt(scripted.Reply{Text: "Ready."})
			}
			t.Logf("the reply is %q", p.awaitReply(id, "The first answer."))
			p.wantHeard(first)

			const draft = "half a line"
			p.Draft(draft)
			long := "do " + p.script("The second answer.") + strings.Repeat("\none more line of a long message, to be shown as a label", 60)
			id = p.send(long)
			p.awaitParked(id, "draft")
			p.Press(slices.Repeat([]string{"\x7f"}, len(draft))...)
			p.awaitReply(id, "The second answer.")
			p.wantHeard(long)
			if p.modelHeard("half a") {
				t.Error("the erased draft reached the model")
			}

			p.setIdleTime(1)
			p.Await("the agent is in standby", func() bool { return p.Lab.Terminal(p.ID).Standby })
			if !slices.ContainsFunc(process.Descendants(p.Lab.Terminal(p.ID).PID), func(info process.Info) bool { return info.Stopped }) {
				t.Error("no process is stopped")
			}
			p.awaitReply(p.send("do "+p.script("The third answer.")+" with @project"), "The third answer.")
		})
	}
}

func TestWithoutHooksTheReplyComesFromTheScreen(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			p := launch(t, agents.Start(t, agent))
			for _, answer := range []string{"Two paragraphs.\n\nThis is the second.", "Just one."} {
				// A real model takes its time. Claude Code reports nothing of a turn that is over before it has repainted.
				gate := scripted.NewGate()
				id := p.send("do " + p.Lab.Model.Script(scripted.Reply{Text: answer, Gate: gate}))
				p.await(id, "is accepted", func(m api.Message) bool { return m.Receipt == api.ReceiptAccepted })
				gate.Open()
				if reply := p.awaitReply(id, answer); reply != answer {
					t.Errorf("the reply is %q, want %q; the screen:\n%s", reply, answer, p.Screen())
				}
			}
		})
	}
}

func TestStandbyWaitsForABackgroundCommand(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex(), agents.OpenCode2()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent, agents.WithHooks())
			if agent.ID == "opencode2" { // its service is a child of the first tab's agent, and of no other's
				launch(t, lab)
			}
			p := launch(t, lab)
			job := p.Lab.NewJob(t)
			p.Prompt(agents.Calling(agent.Tools.BackgroundShell(job.Harmless())), scripted.Reply{Text: "It runs."})
			p.Await("the command runs", job.Started)
			p.Lab.AwaitStatus(p.ID, api.StateIdle, api.AttentionFinished)
			p.setIdleTime(1)
			p.Await("the idle time has passed three times over", func() bool { return time.Since(p.Lab.Terminal(p.ID).StateSince) > 3*time.Second })
			if p.Lab.Terminal(p.ID).Standby {
				t.Fatal("the agent was paused while its command ran")
			}
			job.End()
			p.Await("the agent is in standby", func() bool { return p.Lab.Terminal(p.ID).Standby })
		})
	}
}

func TestCodexPlanIsNotApprovedByAParkedMessage(t *testing.T) {
	t.Parallel()
	codex := agents.Codex()
	p := launch(t, agents.Start(t, codex))
	p.Submit(codex.Commands.Plan)
	p.AwaitScreen("(?i)plan mode")
	plan := codex.Tools.Plan[0]
	plan.Gate = scripted.NewGate()
	p.Prompt(plan)
	p.Await("the model holds the plan", plan.Gate.Holding)
	cue := p.script("The parked answer.")
	id := p.send("do " + cue)
	p.awaitParked(id, "working")

	plan.Gate.Open()
	p.AwaitScreen(codex.Screens.Plan)
	p.Lab.AwaitStatus(p.ID, api.StateBlocked, api.AttentionNeedsInput)
	p.awaitParked(id, "waiting for an answer")
	p.Answer(codex.Screens.Plan, codex.Keys.Dismiss...)
	p.awaitParked(id, "was stopped")
	_, err := p.Lab.Client.ReleaseMessage(t.Context(), id)
	testkit.Must(t, err)
	p.awaitReply(id, "The parked answer.")
	if p.modelHeard("Implement the plan") {
		t.Error("the plan was approved")
	}
}

func TestClaudeGetsAnAnswerFromABusyCodex(t *testing.T) {
	t.Parallel()
	if !agents.Claude().Selected() {
		t.Skip("AGENT leaves out claude")
	}
	lab := agents.Start(t, agents.Codex().Beside(agents.Claude()), agents.WithHooks())
	codex := launch(t, lab)
	claude := launch(t, lab.For(agents.Claude()))
	earlier := agents.NewAnswer()
	codex.Prompt(earlier.Reply)
	codex.AwaitHeld(earlier)

	const answer = "The answer is forty-two."
	task := "review " + codex.script(answer)
	tool := claude.Lab.Agent.Tools.Guarded(fmt.Sprintf("heed send %s '%s' --wait", codex.ID, task))
	claude.Prompt(agents.Calling(tool), scripted.Reply{Text: "Codex has answered."})
	claude.Answer(claude.Lab.Agent.Screens.Permission, claude.Lab.Agent.Keys.Approve...)
	codex.Await("the task is parked", func() bool { return lab.Terminal(codex.ID).Parked == 1 })

	earlier.Gate.Open()
	claude.AwaitScreen(regexp.QuoteMeta("Codex has answered."))
	codex.wantHeard("[From Heed terminal " + claude.ID)
	codex.wantHeard(task)
	gotAnswer := func(request scripted.Request) bool {
		body := string(request.Body)
		return strings.HasSuffix(request.Path, "/messages") && strings.Contains(body, answer) && !strings.Contains(body, earlier.LastWord)
	}
	if !slices.ContainsFunc(lab.Model.Requests(), gotAnswer) {
		t.Errorf("Claude Code's tool did not give it that answer alone; the screen:\n%s", claude.Screen())
	}
}

func TestTheSenderIsNamedThoughItsServerIsShared(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Codex(), agents.OpenCode2()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent, agents.WithHooks())
			first, second := launch(t, lab), launch(t, lab)
			command := fmt.Sprintf("%s send %s 'review %s'", lab.CLI, first.ID, first.script("Reviewed."))
			second.Prompt(agents.Calling(agent.Tools.Guarded(agents.Risky(command))), scripted.Reply{Text: "Sent."})
			second.Answer(agent.Screens.Permission, agent.Keys.Approve...)
			first.AwaitScreen("Reviewed")
			first.wantHeard("[From Heed terminal " + second.ID)
		})
	}
}
