package tracker

import (
	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/status/screentext"
	"heed/backend/terminal/input"
)

// Signal is something that happened in a terminal.
type Signal interface {
	// apply returns why the signal was dropped, or "" if it was used.
	apply(t *Tracker) string
}

// Kind sorts foreground programs by what can be expected of them.
type Kind int

// The kinds of foreground program. Memos hold their numbers, so a new one goes last.
const (
	// Shell is an interactive shell at its prompt.
	Shell Kind = iota
	// Command is any other program, a headless agent included.
	Command
	// Agent is a known agent with its interface open.
	Agent
	// Viewer is an editor, a pager or a monitor, of which nothing is guessed.
	Viewer
	// Relay shows another terminal's program, as ssh and tmux do.
	Relay
)

// Front names the program that now has the terminal.
type Front struct {
	PID  int
	Name string
	Kind Kind
	// Rules is set for a known agent, also behind a Relay.
	Rules *Rules
}

// Exit says that a process has ended.
type Exit struct{ PID int }

// Hangup says that the terminal's first process has ended, after its last output.
type Hangup struct{ Code int }

// Pause says that a process was suspended, or runs again.
type Pause struct {
	PID    int
	Paused bool
}

// Program is an OSC 7501 report, with the process that probably wrote it.
type Program struct {
	From   int
	Report osc7501.Report
}

// Plain is a script's word on its own state.
type Plain struct {
	From  int
	State api.PlainState
}

// Step is what a hook event means, whatever the agent calls it.
type Step int

// The steps of an agent's work.
const (
	// Open is the start of a conversation, new or resumed.
	Open Step = iota + 1
	// Submit is a prompt from the user.
	Submit
	// Work is any sign that a turn is under way.
	Work
	// Ask is a permission request or a question.
	Ask
	// Remind is an Ask that may repeat an earlier one.
	Remind
	// Answered says that a request, if there was one, is over.
	Answered
	// Finish is a normal end of the turn, which the agent may yet take back.
	Finish
	// Fail is an error that ended the turn.
	Fail
	// Trouble is an error that ends the turn unless the agent goes on to retry.
	Trouble
	// Interrupt is the end of a turn that the user stopped.
	Interrupt
	// Rest says that the agent has stopped, and that the reason may follow.
	Rest
	// Tidy and Tidied enclose housekeeping that the user asked for, such as compaction.
	Tidy
	Tidied
	// ChildStart and ChildStop enclose a subagent's work.
	ChildStart
	ChildStop
	// Unload is the last word of a plugin that its agent drops while it runs on.
	Unload
)

// Event is a hook event of the agent in front.
type Event struct {
	Step Step
	// Text is the prompt, the request, the last message or the error.
	Text string
	// Subject pairs an Ask with its Answered. An Ask with none takes any Answered.
	Subject string
	// Child is the subagent that the event is about, or empty.
	Child string
	// Children, unless nil, lists every subagent that outlives a Finish.
	Children []string
	// Turn, where an agent's events can overtake each other, ties an ending to its prompt.
	Turn string
}

// Title is the state that the title of the agent in front shows.
type Title struct{ State api.State }

// Progress is an OSC 9;4 report. Code is its first number.
type Progress struct{ From, Code int }

// Alert is a BEL, or a desktop notification (OSC 9, 99, 777) with its text.
type Alert struct{ Text string }

// CommandEnd is the exit code that a shell gives in OSC 133.
type CommandEnd struct{ Code int }

// Keys is input from the user. Its class says what it may mean: Submit is Enter, Cancel is Esc or Ctrl-C, Yes is y or 1,
// Choice is n or another digit, Move is an arrow or Tab, and Report is no key, such as a change of focus.
type Keys input.Keys

// Output says that the terminal printed something.
type Output struct{}

// Tick lets time pass. It must carry the screen when the tracker WantsScreen.
type Tick struct{ Screen *screentext.Screen }

// Focus says whether the user is looking at the terminal.
type Focus bool

// SetAttention sets the attention by hand, without a notification.
type SetAttention api.Attention

// Consumed says that another agent has taken the answer, so the finish is no longer for the user to see.
type Consumed struct{}

// CutOff is a failure that no program can report: a turn that ended with the
// daemon, or a line that could not be run.
type CutOff struct {
	Reason string
	// Silent marks the terminal without calling the user.
	Silent bool
}

// ClosedPane is the unseen end of a turn in a tmux pane that has closed, and can no longer hold its mark. It calls nobody.
type ClosedPane struct {
	Outcome api.Outcome
	Detail  string
}

// Retry takes back a CutOff, since what failed is being tried again.
type Retry struct{}
