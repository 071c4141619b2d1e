//go:build conformance

package conformance

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

const eraseLine = "\x15"

// situation is a script that every agent plays alike. It begins and, unless the
// agent is gone, ends with the agent at its prompt.
type situation struct {
	name string
	play func(*scene)
	// needs says whether an agent has the situation; nil means that all do.
	needs func(agents.Agent) bool
	// beforeStart begins at the shell's prompt.
	beforeStart bool
}

func (s situation) suits(agent agents.Agent) bool { return s.needs == nil || s.needs(agent) }

func situations() []situation {
	asks := func(a agents.Agent) bool { return a.Tools.Question != nil }
	awaits := func(a agents.Agent) bool { return a.Tools.Subagent != nil }
	spawns := func(a agents.Agent) bool { return a.Tools.BackgroundSubagent != nil }
	childAsks := func(a agents.Agent) bool { return (awaits(a) || spawns(a)) && !a.Habits.SubagentsNeverAsk }
	return []situation{
		{name: "start-up", play: startUp, beforeStart: true},
		{name: "plain-turn", play: plainTurn},
		{name: "tool", play: tool},
		{name: "approve", play: approve},
		{name: "deny", play: deny},
		{name: "two-approvals", play: twoApprovals},
		{name: "question-answered", play: questionAnswered, needs: asks},
		{name: "question-dismissed", play: questionDismissed, needs: asks},
		{name: "interrupt-streaming", play: interruptStreaming},
		{name: "interrupt-tool", play: interruptTool},
		{name: "esc-closes-menu", play: escClosesMenu, needs: func(a agents.Agent) bool { return a.Screens.Menu != "" }},
		{name: "api-error", play: apiError},
		{name: "retry", play: retry},
		{name: "queued-prompt", play: queuedPrompt},
		{name: "subagent-awaited", play: subagentAwaited, needs: awaits},
		{name: "subagent-background", play: subagentInBackground, needs: spawns},
		{name: "subagent-permission", play: subagentPermission, needs: childAsks},
		{name: "background-shell", play: backgroundShell, needs: func(a agents.Agent) bool { return a.Tools.BackgroundShell != nil }},
		{name: "nested-headless", play: nestedHeadless},
		{name: "stop-hook-blocks", play: stopHookBlocks, needs: agents.Agent.HasStopHook},
		{name: "plan-approval", play: planApproval, needs: func(a agents.Agent) bool { return a.Tools.Plan != nil }},
		{name: "compact", play: compact},
		{name: "clear", play: clearConversation},
		{name: "two-tabs", play: twoTabs},
		{name: "resume", play: resume},
		{name: "exit", play: exit},
		{name: "sigkill", play: sigkill},
		{name: "folder-trust", play: folderTrust, beforeStart: true, needs: func(a agents.Agent) bool { return a.Screens.NewFolder != "" }},
	}
}

func startUp(s *scene) {
	s.tab.Type("clear; " + s.lab.Line + agents.Enter)
	if s.lab.ReviewDue() {
		s.dialog("hook review", s.agent.Screens.Review)
		s.tab.Trust()
		s.tab.AwaitRest()
		s.expect("hooks trusted", s.lab.HookState() == api.HookInstalled, "the hooks' status is not installed")
	}
	s.tab.AwaitRest()
	s.check("ready", quiet)
}

func folderTrust(s *scene) {
	s.tab.Type("mkdir ~/other; cd ~/other; clear; " + s.agent.ID + agents.Enter)
	s.dialog("dialog", s.agent.Screens.NewFolder)
	s.tab.Answer(s.agent.Screens.NewFolder, s.agent.Keys.TrustFolder...)
	s.stop()
}

func plainTurn(s *scene) {
	word := s.plainTurn()
	if detail := s.terminal(s.tab).Detail; !s.agent.Habits.WithholdsLastMessage {
		s.expect("last message", strings.Contains(detail, word), "the detail does not hold the reply")
	}
}

func tool(s *scene) {
	job := s.lab.NewJob(s.t)
	answer := s.begin(agents.Calling(s.agent.Tools.Shell(job.Harmless())))
	s.reach("the command runs", job.Started)
	s.check("running", working)
	job.End()
	s.goOn(answer)
}

func approve(s *scene) {
	job := s.lab.NewJob(s.t)
	answer := s.begin(agents.Calling(s.agent.Tools.Guarded(job.Risky())))
	s.dialog("dialog", s.agent.Screens.Permission)
	s.tab.Press(agents.Down, agents.Up)
	s.check("arrow keys", needsInput.chiming(0))
	s.tab.Answer(s.agent.Screens.Permission, s.agent.Keys.Approve...)
	s.tab.Await("the command runs", job.Started)
	s.check("running", working.watchedLong())
	job.End()
	s.finish(answer)
}

func deny(s *scene) {
	request := s.agent.Tools.Guarded(s.lab.NewJob(s.t).Risky())
	refuse(s, request, s.agent.Screens.Permission, s.agent.Keys.Deny, s.agent.Habits.GoesOnAfterDenial)
}

func questionDismissed(s *scene) {
	refuse(s, *s.agent.Tools.Question, s.agent.Screens.Question, s.agent.Keys.Dismiss, s.agent.Habits.GoesOnAfterDismissal)
}

func refuse(s *scene, request scripted.Call, dialog string, keys []string, goesOn bool) {
	answer := s.begin(agents.Calling(request))
	s.dialog("dialog", dialog)
	s.tab.Answer(dialog, keys...)
	if goesOn {
		s.goOn(answer)
	} else {
		s.stop()
	}
}

func twoApprovals(s *scene) {
	first, second := s.lab.NewJob(s.t), s.lab.NewJob(s.t)
	first.End()
	second.End()
	answer := s.begin(agents.Calling(s.agent.Tools.Guarded(first.Risky()), s.agent.Tools.Guarded(second.Risky())))
	s.dialog("first dialog", s.agent.Screens.Permission)
	// A dialog names its own job once more than the conversation does.
	names := regexp.MustCompile(first.Name + "|" + second.Name)
	named := names.FindAllString(s.tab.Screen(), -1)
	s.tab.Press(s.agent.Keys.Approve...)
	permission := regexp.MustCompile(s.agent.Screens.Permission)
	s.tab.Await("the other dialog opens", func() bool {
		screen := s.tab.Screen()
		return permission.MatchString(screen) && !slices.Equal(names.FindAllString(screen, -1), named)
	})
	// The user has just answered in this tab, so the second request may ring or not.
	s.check("second dialog", needsInput.chiming(1, 0).watchedLong())
	s.tab.Answer(s.agent.Screens.Permission, s.agent.Keys.Approve...)
	s.goOn(answer)
}

func questionAnswered(s *scene) {
	answer := s.begin(agents.Calling(*s.agent.Tools.Question))
	s.dialog("dialog", s.agent.Screens.Question)
	keys := s.agent.Keys.Choose
	if keys == nil {
		keys = []string{agents.Enter}
	}
	s.tab.Answer(s.agent.Screens.Question, keys...)
	s.goOn(answer)
}

func planApproval(s *scene) {
	if keys := s.agent.Keys.Plan; keys != nil {
		s.tab.Press(keys...)
	} else {
		s.tab.Submit(s.agent.Commands.Plan)
	}
	s.tab.AwaitScreen(`(?i)plan mode|mode: plan|● plan `)
	answer := s.begin(s.agent.Tools.Plan...)
	if s.agent.Habits.AsksToWritePlan {
		s.dialog("asks first", s.agent.Screens.Permission)
		s.tab.Answer(s.agent.Screens.Permission, s.agent.Keys.Approve...)
		s.tab.AwaitScreen(s.agent.Screens.Plan)
		// The user has just answered in this tab, so the second request may ring or not.
		s.check("dialog", needsInput.chiming(1, 0))
	} else {
		s.dialog("dialog", s.agent.Screens.Plan)
	}
	s.tab.Answer(s.agent.Screens.Plan, s.agent.Keys.AcceptPlan...)
	s.goOn(answer)
}

func interruptStreaming(s *scene) {
	answer := s.begin()
	s.midTurn("working", answer, working)
	s.interrupt()
	s.tab.Await("the agent hangs up on the model", func() bool { return !answer.Gate.Holding() })
	s.stop()
	s.tab.Press(eraseLine) // some agents put the prompt back in the box
}

func interruptTool(s *scene) {
	job := s.lab.NewJob(s.t)
	s.begin(agents.Calling(s.agent.Tools.Shell(job.Harmless())))
	s.reach("the command runs", job.Started)
	s.check("running", working)
	s.interrupt()
	s.stop()
}

func escClosesMenu(s *scene) {
	answer := s.begin()
	s.tab.AwaitHeld(answer)
	s.tab.Press("/")
	s.tab.Answer(s.agent.Screens.Menu, agents.Escape)
	s.midTurn("menu closed", answer, working.watchedLong())
	s.tab.Press(eraseLine)
	s.finish(answer)
}

func apiError(s *scene) {
	failure := agents.NewAnswer()
	failure.Status, failure.Text = http.StatusBadRequest, failure.LastWord
	s.tab.Prompt(failure.Reply)
	s.midTurn("working", failure, working)
	s.tab.Finish(failure)
	s.check("failed", failed)
}

func retry(s *scene) {
	answer := agents.NewAnswer()
	answer.Overloads = 1
	s.tab.Prompt(answer.Reply)
	s.goOn(answer)
}

func queuedPrompt(s *scene) {
	first, second := s.begin(), agents.NewAnswer()
	s.tab.AwaitHeld(first)
	s.tab.Draft("do " + s.lab.Model.Script(second.Reply))
	s.tab.Press(s.agent.Keys.Queue...)
	s.check("queued", working)
	first.Gate.Open()
	s.midTurn("second prompt", second, working.watchedLong())
	s.finish(second)
}

func stopHookBlocks(s *scene) {
	more := agents.NewAnswer()
	s.lab.BlockNextStop("do " + s.lab.Model.Script(more.Reply))
	first := s.begin()
	s.midTurn("working", first, working)
	first.Gate.Open()
	s.midTurn("sent back", more, working.watchedLong())
	s.finish(more)
}

func compact(s *scene) {
	s.plainTurn()
	summary := agents.NewAnswer()
	summary.Text = "<summary>\n## Objective\n" + strings.Repeat("Some work was done. ", 40) + "</summary>" // Grok refuses a short one, and OpenCode 2 one with no heading
	stop := s.lab.Model.Intercept(func(r scripted.Request) bool { return r.Says(s.agent.Commands.CompactRequest) }, summary.Reply)
	defer stop()
	s.look(s.tab)
	s.tab.Submit(s.agent.Commands.Compact)
	s.midTurn("compacting", summary, working)
	summary.Gate.Open()
	s.tab.AwaitScreen(s.agent.Screens.Compacted)
	s.stop()
}

func clearConversation(s *scene) {
	word := s.plainTurn()
	before := s.terminal(s.tab).ConversationID
	s.look(s.tab)
	s.tab.Submit(s.agent.Commands.Clear)
	s.tab.Await("the conversation leaves the screen", func() bool { return !s.tab.Shows(word) })
	s.stop()
	s.plainTurn()
	after := s.terminal(s.tab).ConversationID
	s.expect("new conversation", after != before && after != "", "the conversation's id is not a new one")
}

func twoTabs(s *scene) {
	first, firstAnswer := s.tab, s.begin()
	first.AwaitHeld(firstAnswer)
	s.launch()
	s.plainTurn()
	s.checkTab(first, "other still working", working)
	s.expect("own conversation", s.terminal(first).ConversationID != s.terminal(s.tab).ConversationID, "both tabs name one conversation")
	first.Finish(firstAnswer)
	s.checkTab(first, "other finished", finished)
	// Codex's shared server keeps the environment of the tab that goes here.
	s.close(first.ID)
	if s.lab.ServerEndsWithTab() {
		s.close(s.tab.ID)
		s.launch()
	}
	s.plainTurn()
}

func resume(s *scene) {
	word := s.plainTurn()
	s.quit()
	s.look(s.tab)
	s.tab.Run(s.agent.Commands.Continue)
	s.tab.AwaitScreen(word)
	s.check("resumed", quiet)
	s.plainTurn()
}

func exit(s *scene) {
	s.quit()
	s.check("gone", quiet.withoutAgent())
}

func sigkill(s *scene) {
	answer := s.begin()
	s.midTurn("working", answer, working)
	shell := s.tab.ShellPID()
	for _, child := range process.Descendants(shell) {
		if child.Parent == shell {
			testkit.Must(s.t, syscall.Kill(-child.Group, syscall.SIGKILL))
		}
	}
	s.tab.AwaitShell()
	s.check("killed", failed.withoutAgent())
	// Codex's server goes on with the turn, and its hooks must not revive the tab.
	answer.Gate.Open()
	s.check("afterwards", failed.withoutAgent().chiming(0).watchedLong())
}
