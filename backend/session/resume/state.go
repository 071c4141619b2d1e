// Package resume knows what can be taken up again in one terminal: an agent's conversation, or a
// command line. It knows nothing of tabs, or of where these are stored.
//
// An offer is such a conversation or line, shown to the user. A doubt is a reason why it may not
// run as it did before. A line in doubt is only put at the prompt, and never run without the user.
//
// A report is a program's own word, in OSC 7577, on which command resumes it. A program that
// reports is followed as an agent is, whether or not Heed has a provider for it.
//
// State follows the terminal and decides. It waits for nothing, and asks the system only
// whether a process lives and is in front. Offers carries out what the user asks for.
package resume

import (
	"cmp"
	"crypto/rand"
	"time"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/resume/osc7577"
	"heed/backend/session/typing"
	"heed/backend/sys/secret"
	"heed/backend/terminal/input"
)

// State is what one terminal could resume or run again. The entry's lock must be held to use it.
type State struct {
	terminal      *facts.Terminal
	slot          *typing.Slot
	history       *lineHistory
	conversations conversations
	commands      commands
}

// NewState returns a state with nothing on offer.
func NewState(terminal *facts.Terminal, slot *typing.Slot) *State {
	history := &lineHistory{terminal: terminal}
	return &State{
		terminal:      terminal,
		slot:          slot,
		history:       history,
		conversations: conversations{terminal: terminal, history: history, reports: reports{Token: rand.Text()}},
		commands:      commands{terminal: terminal, history: history, slot: slot},
	}
}

// Restore offers what an earlier terminal saved. Either may be nil.
func (s *State) Restore(conversation *Conversation, command *Command) {
	if livesOn := conversation != nil && conversation.Start != nil && conversation.Start.InPane.IsAlive(); !livesOn {
		s.conversations.propose(conversation)
	}
	if command != nil {
		s.commands.offer = *command
	}
}

// BeginLine asks for a line to be run, for Offers.Run to carry out. If that fails, the line goes on offer.
func (s *State) BeginLine(line string) *Attempt { return s.commands.begin(Command{Line: line}) }

// WithdrawConversation ends the offer of a conversation, and reports whether there was one.
func (s *State) WithdrawConversation() (wasOffered bool) {
	wasOffered = s.conversations.offer.conversation != nil
	s.conversations.propose(nil)
	return wasOffered
}

// FollowStatus takes the terminal's new status. Processes is needed only when an agent has just come to the front.
// If that is a resumed agent which runs otherwise than before, it returns a warning for the user.
func (s *State) FollowStatus(processes invocation.Processes, now time.Time) (warning string) {
	return s.conversations.followStatus(processes, now)
}

// FollowRealFolder takes the real path of the folder that the status names.
func (s *State) FollowRealFolder(path string) { s.history.realFolder = path }

// Token is what the terminal's programs sign their reports with. It never changes once the terminal runs, and needs no lock.
func (s *State) Token() string { return s.conversations.reports.Token }

// FollowReport takes a report, or says why it does not count. Its warning is as for FollowStatus.
func (s *State) FollowReport(report osc7577.Report, sender Sender, now time.Time) (warning string, err error) {
	err = s.conversations.reports.take(report, sender, now)
	return s.conversations.followStatus(invocation.Processes{}, now), err
}

// FollowSenderExit takes the end of one of the Senders, or of an agent in tmux.
func (s *State) FollowSenderExit(pid int, now time.Time) (warning string) {
	s.conversations.reports.forget(pid)
	return s.conversations.followStatus(invocation.Processes{}, now)
}

// Senders lists the processes whose reports are kept.
func (s *State) Senders() (pids []int) {
	for _, report := range s.conversations.reports.Latest {
		pids = append(pids, report.Sender.Process().PID)
	}
	return pids
}

// IsFollowing reports whether FollowStatus has had this agent's processes.
func (s *State) IsFollowing(agentPID int) bool {
	return s.conversations.run != nil && s.conversations.run.status.AgentPID == agentPID
}

// FollowKeys takes keys on their way to the pty.
func (s *State) FollowKeys(keys input.Keys, now time.Time) {
	if run := s.conversations.inFront(); run != nil && keys.Quit {
		run.quitKeyAt = now
	}
}

// FollowShell takes a step of the terminal's shell, and passes it on to the slot.
// ForegroundGroup gives the process group that has the terminal.
func (s *State) FollowShell(step prompt.Step, foregroundGroup func() int) {
	if s.slot.FollowShell(step) {
		s.conversations.resuming = nil
	}
	s.history.follow(step)
	if step.Ended != nil {
		s.conversations.offerAfterCrash()
	}
	if step.Began || step.SetUp != nil {
		s.conversations.planAgain(foregroundGroup)
	}
	if step.Began {
		s.commands.followLine(s.terminal.Shell.Line.Text)
	}
}

// FollowExit takes the end of the terminal's first process.
func (s *State) FollowExit() { s.conversations.offerAfterCrash() }

// FollowAutoTitle keeps Heed's title for the conversation in front, to be saved with it.
func (s *State) FollowAutoTitle(title string) {
	if run := s.conversations.inFront(); run != nil {
		run.autoTitle = cmp.Or(title, run.autoTitle)
	}
}

// EndedByCrash reports whether the terminal has ended because its agent crashed. That conversation is then on offer.
func (s *State) EndedByCrash() bool { return s.conversations.offer.afterExit }

// Describe fills in the offers, doubts and warning of a terminal's description.
func (s *State) Describe(info *api.Terminal) {
	info.Unsent = s.commands.offer.Unsent
	info.Rerun, info.RerunDoubt = s.commands.describeOffer()
	info.Resume, info.ResumeDoubt = s.conversations.describeOffer()
	if run := s.conversations.inFront(); run != nil {
		info.ResumeWarning = run.warning()
	}
}

// Title is the terminal's title if the user has given it no name, or "" if there is none.
// A conversation keeps its title while it is on offer, and once it is resumed.
func (s *State) Title(autoTitle string) string {
	if waiting := s.conversations.waitingTitle(); waiting != "" {
		return waiting
	}
	programTitle := s.terminal.Status.ProgramTitle
	run := s.conversations.inFront()
	if run == nil {
		return cmp.Or(autoTitle, s.commands.title(), programTitle)
	}
	earlier := run.continues()
	// A title that only names the agent says less than the one from before.
	if run.title == "" {
		programTitle = cmp.Or(earlier.Title, programTitle)
	}
	return cmp.Or(autoTitle, earlier.AutoTitle, programTitle)
}

// OfferedLines joins the lines on offer, without their secrets.
func (s *State) OfferedLines() string {
	lines := s.commands.offer.Line
	if conversation := s.conversations.offer.conversation; conversation != nil && conversation.Start != nil {
		lines += " " + conversation.Start.Line
	}
	return secret.Hide(lines, nil)
}

// ConversationToSave is the one to offer if the terminal's programs end now, or nil.
func (s *State) ConversationToSave(now time.Time) *Conversation {
	conversation := s.conversations.toSave(now)
	reason := CutOffReason(s.terminal.Published)
	if conversation == nil || reason == "" || s.terminal.Published.Agent == "" {
		return conversation
	}
	cutOff := *conversation
	cutOff.CutOff = reason
	return &cutOff
}

// CommandToSave is the one to offer if the terminal's programs end now, or nil.
func (s *State) CommandToSave() *Command { return s.commands.toSave(s.conversations.isRunningOne()) }
