//go:build conformance

package conformance

import (
	"context"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

// stage is what lasts from one situation of a run to the next.
type stage struct {
	run *run
	lab *agents.Lab
	// resting is a tab whose agent is at its prompt, or empty.
	resting string
	// heard counts each tab's notifications that a checkpoint has seen, so that a late one shows at the next.
	heard map[string]int
}

// scene is one situation being played.
type scene struct {
	*stage
	t         *testing.T
	agent     agents.Agent
	situation string
	tab       *agents.Tab
	result    *result
}

func (st *stage) play(t *testing.T, situation situation, result *result) {
	s := &scene{stage: st, t: t, agent: st.run.agent, situation: situation.name, result: result}
	defer s.leave()
	switch {
	case situation.beforeStart:
		s.tab = st.lab.NewTab(t)
	case st.resting != "":
		s.tab = st.lab.Tab(t, st.resting)
		s.look(s.tab)
	default:
		s.launch()
	}
	situation.play(s)
}

// launch moves the scene to a new tab, with an agent whose start-up is not what the situation is about.
func (s *scene) launch() {
	s.tab = s.lab.Launch(s.t)
	s.heard[s.tab.ID] = len(s.tab.Notifications())
	s.look(s.tab)
}

// look clears attention, as a user does by visiting the tab.
func (s *scene) look(tab *agents.Tab) {
	_, err := s.lab.Client.ChangeTerminal(context.Background(), tab.ID, api.TerminalChange{Unread: new(false)})
	testkit.Must(s.t, err)
}

// leave hands the tab on, unless the next situation would inherit a fault or find no agent. Other tabs are closed.
func (s *scene) leave() {
	s.resting = ""
	terminals, err := s.lab.Client.Terminals(context.Background())
	testkit.Must(s.t, err)
	for _, terminal := range terminals {
		atRest := terminal.Agent != "" && terminal.State != api.StateWorking && terminal.State != api.StateBlocked
		if atRest && !s.t.Failed() && terminal.ID == s.tab.ID {
			s.resting = terminal.ID
		} else {
			s.close(terminal.ID)
		}
	}
}

func (s *scene) close(id string) {
	testkit.Must(s.t, s.lab.Client.CloseTerminal(context.Background(), id))
}

// begin starts a turn whose last reply the model holds, and returns that reply.
func (s *scene) begin(before ...scripted.Reply) agents.Answer {
	answer := agents.NewAnswer()
	s.tab.Prompt(append(before, answer.Reply)...)
	return answer
}

// midTurn checks that the tab works while the model holds answer.
func (s *scene) midTurn(name string, answer agents.Answer, want truth) {
	s.t.Helper()
	s.reach("the model holds its reply", answer.Gate.Holding)
	s.check(name, want)
}

// finish ends the turn, and checks that it is announced.
func (s *scene) finish(answer agents.Answer) {
	s.t.Helper()
	s.tab.Finish(answer)
	s.check("finished", finished)
}

// goOn checks the rest of a turn whose last reply is answer.
func (s *scene) goOn(answer agents.Answer) {
	s.t.Helper()
	s.midTurn("goes on", answer, working)
	s.finish(answer)
}

// plainTurn plays a turn with no tool, and returns its last word.
func (s *scene) plainTurn() string {
	s.t.Helper()
	answer := s.begin()
	s.midTurn("working", answer, working)
	s.finish(answer)
	return answer.LastWord
}

// dialog waits for a dialog and checks that the tab calls the user.
func (s *scene) dialog(name, pattern string) {
	s.t.Helper()
	s.tab.AwaitScreen(pattern)
	s.check(name, needsInput)
}

// reach waits for condition. Agents differ in which steps need approval, so it checks and gives any on the way.
func (s *scene) reach(what string, condition func() bool) {
	s.t.Helper()
	asks := s.agent.Screens.Permission
	for {
		s.tab.Await(what, func() bool { return condition() || s.tab.Shows(asks) })
		if condition() {
			return
		}
		s.check("asks first", needsInput)
		s.tab.Answer(asks, s.agent.Keys.Approve...)
	}
}

// stop checks a turn that the user has just cut short.
func (s *scene) stop() {
	s.t.Helper()
	s.tab.AwaitRest()
	s.check("stopped", quiet)
}

// interrupt presses the agent's keys for that. A busy agent can read two presses of Esc as one, so a pair is repeated until it has worked.
func (s *scene) interrupt() {
	const again = 4 * time.Second
	keys := s.agent.Keys.Interrupt
	var pressed time.Time
	s.tab.Await("the agent takes the interrupt", func() bool {
		if pressed.IsZero() || time.Since(pressed) > again {
			s.tab.Press(keys...)
			pressed = time.Now()
		}
		return len(keys) == 1 || !s.tab.Shows(s.agent.Screens.Busy)
	})
}

// quit leaves the agent by its own command.
func (s *scene) quit() {
	s.t.Helper()
	s.tab.Submit(s.agent.Commands.Exit)
	s.tab.AwaitShell()
}
