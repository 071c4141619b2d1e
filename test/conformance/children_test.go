//go:build conformance

package conformance

import (
	"heed/test/agents"
	"heed/test/scripted"
)

// The situations here have work that runs beside the agent's own turn.

// child returns a prompt for a subagent that gives these replies and then the held one.
func (s *scene) child(before ...scripted.Reply) (string, agents.Answer) {
	last := agents.NewAnswer()
	if result := s.agent.Tools.SubagentResult; result != nil {
		last.Calls = append(last.Calls, *result)
	}
	return s.lab.Model.Script(append(before, last.Reply)...), last
}

// beginAside starts a turn that leaves work running in the background. It
// returns the reply that ends the turn, and the one for when that work is done.
func (s *scene) beginAside(work scripted.Call, before ...scripted.Reply) (own, afterwards agents.Answer) {
	own = agents.NewAnswer()
	if len(before) == 0 {
		return own, s.begin(agents.Calling(work), own.Reply)
	}
	// The model waits between the calls, since one dialog straight after another is a situation of its own.
	start := agents.NewAnswer()
	start.Calls = append(start.Calls, work)
	afterwards = s.begin(append(before, start.Reply, own.Reply)...)
	s.midTurn("between the calls", start, working)
	start.Gate.Open()
	return own, afterwards
}

func subagentAwaited(s *scene) {
	prompt, child := s.child()
	answer := s.begin(s.agent.Tools.Subagent(prompt)...)
	s.midTurn("child runs", child, working)
	child.Gate.Open()
	s.midTurn("child stopped", answer, working.watchedLong())
	s.finish(answer)
}

func subagentInBackground(s *scene) {
	prompt, child := s.child()
	own, afterwards := s.beginAside(s.agent.Tools.BackgroundSubagent(prompt), s.agent.Tools.BeforeBackgroundSubagent...)
	s.reach("the parent goes on", own.Gate.Holding)
	own.Gate.Open()
	s.tab.AwaitScreen(own.LastWord)
	s.midTurn("only the child runs", child, working.watchedLong())
	endBackgroundChild(s, child, afterwards)
}

func endBackgroundChild(s *scene, child, afterwards agents.Answer) {
	child.Gate.Open()
	if s.agent.Habits.WakesForSubagent {
		s.goOn(afterwards)
		return
	}
	s.tab.AwaitRest()
	s.check("finished", finished)
}

func subagentPermission(s *scene) {
	job := s.lab.NewJob(s.t)
	request := agents.NewAnswer()
	request.Calls = append(request.Calls, s.agent.Tools.Guarded(job.Risky()))
	prompt, child := s.child(request.Reply)
	approveChild := func() {
		s.midTurn("child runs", request, working)
		request.Gate.Open()
		s.dialog("dialog", s.agent.Screens.Permission)
		s.tab.Answer(s.agent.Screens.Permission, s.agent.Keys.Approve...)
		s.tab.Await("the command runs", job.Started)
		s.check("running", working)
		job.End()
	}
	if s.agent.Tools.Subagent == nil {
		own, afterwards := s.beginAside(s.agent.Tools.BackgroundSubagent(prompt))
		own.Gate.Open()
		s.tab.AwaitScreen(own.LastWord)
		approveChild()
		endBackgroundChild(s, child, afterwards)
		return
	}
	answer := s.begin(s.agent.Tools.Subagent(prompt)...)
	approveChild()
	child.Gate.Open()
	s.goOn(answer)
}

// backgroundShell is a dev server: it does not keep the tab working.
func backgroundShell(s *scene) {
	job := s.lab.NewJob(s.t)
	own, afterwards := s.beginAside(s.agent.Tools.BackgroundShell(job.Harmless()))
	s.reach("the command runs", job.Started)
	s.goOn(own)
	job.End()
	if s.agent.Habits.WakesForShell {
		s.midTurn("woken", afterwards, working)
		s.finish(afterwards)
		return
	}
	s.check("shell ended", finished.chiming(0).watchedLong())
}

func nestedHeadless(s *scene) {
	inner, job := agents.NewAnswer(), s.lab.NewJob(s.t)
	command := agents.Risky(s.agent.Commands.Headless + " " + s.lab.Model.Script(inner.Reply) + " </dev/null && " + job.Harmless())
	answer := s.begin(agents.Calling(s.agent.Tools.Guarded(command)))
	s.dialog("dialog", s.agent.Screens.Permission)
	outer := s.terminal(s.tab).ConversationID
	s.tab.Answer(s.agent.Screens.Permission, s.agent.Keys.Approve...)
	s.midTurn("inner runs", inner, working)
	inner.Gate.Open()
	s.tab.Await("the inner agent exits", job.Started)
	s.check("inner finished", working.watchedLong())
	now := s.terminal(s.tab).ConversationID
	s.expect("outer conversation", now == outer && now != "", "the conversation's id is not the outer agent's")
	job.End()
	s.finish(answer)
}
