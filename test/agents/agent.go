// Package agents runs the real coding agents for tests: pinned releases from
// npm, in a Heed terminal with a scratch home, against a scripted model, in a
// network namespace that has only loopback. It knows how to drive each agent
// and how to read its screen. It must not know how Heed works out a state, or
// the tests would check Heed against itself.
//
//	func TestMain(m *testing.M) { agents.Main(m, agents.Claude()) }
//
//	lab := agents.Start(t, agents.Claude(), agents.WithHooks())
//	tab := lab.Launch(t)
//	answer := agents.NewAnswer()
//	tab.Prompt(answer.Reply)
//	tab.AwaitHeld(answer) // mid-turn for as long as the test likes
//	tab.Finish(answer)
package agents

import (
	"maps"
	"os"
	"slices"
	"strings"

	"heed/test/scripted"
)

// Agent says how to install one agent, keep it offline and drive it.
// What an agent does not have is left empty.
type Agent struct {
	// ID is Heed's id for the agent, and also its command.
	ID string
	// Package and Version name its release on npm.
	Package, Version string
	// Superseded marks an old release that is kept on purpose, so LATEST leaves it alone.
	Superseded bool

	Screens  Screens
	Keys     Keys
	Commands Commands
	Tools    Tools
	Habits   Habits

	// companion is another agent that is set up in the same home, because this one reads its files.
	companion func() Agent
	// recipe writes the settings and variables that point the agent at the scripted model.
	recipe func(*Lab)
	// stopHook installs command as a hook of the user's own at the end of each turn.
	stopHook func(lab *Lab, command string)
}

// Screens holds regular expressions for what an agent shows.
type Screens struct {
	// Ready is the prompt box once start-up is over, and Busy the sign of a running turn.
	Ready, Busy string
	// Review is a start-up dialog about new hooks.
	Review               string
	Permission, Question string
	Plan                 string
	// NewFolder is a start-up dialog about a folder that is not yet trusted.
	NewFolder string
	// Compacted shows when a summary has replaced the conversation.
	Compacted string
	// Menu is the list that opens at a slash, where Esc closes it and leaves a running turn alone.
	Menu string
	// Grumbles are warnings that the recipe causes, whatever Heed does.
	Grumbles string
}

// Keys holds what the user presses, one key press an element.
type Keys struct {
	// Trust accepts new hooks, and TrustFolder a new folder.
	Trust, TrustFolder        []string
	Approve, Deny, AcceptPlan []string
	// Choose answers a question with its first choice, where Enter alone does not. Dismiss closes it without an answer.
	Choose, Dismiss []string
	Interrupt       []string
	// Plan switches to plan mode, where no command does.
	Plan []string
	// Queue submits a prompt for after the running turn.
	Queue []string
}

// Commands holds what the user types.
type Commands struct {
	Clear, Compact, Exit, Plan string
	// CompactRequest is a phrase by which the model knows the request for a summary.
	CompactRequest string
	// Continue is the shell command that resumes the latest conversation.
	Continue string
	// Headless, followed by a prompt, is the shell command for one turn with no interface.
	Headless string
}

// Tools builds the model's calls.
type Tools struct {
	// Shell runs a command in the ordinary way. Guarded, given a Risky command, makes the agent ask first.
	Shell, Guarded  func(command string) scripted.Call
	BackgroundShell func(command string) scripted.Call
	// Question asks "Which colour?" with the first choice ready for Enter.
	Question *scripted.Call
	// Plan is the model's turns that offer a plan for approval.
	Plan []scripted.Reply
	// Subagent is the model's turns that start a child and wait for it.
	Subagent           func(prompt string) []scripted.Reply
	BackgroundSubagent func(prompt string) scripted.Call
	// BeforeBackgroundSubagent is the model's turns that must come before that call.
	BeforeBackgroundSubagent []scripted.Reply
	// SubagentResult is the call that ends a child, where plain text does not.
	SubagentResult *scripted.Call
}

// Habits says where agents differ in what they do.
type Habits struct {
	// These two call the model again after the user has refused.
	GoesOnAfterDenial, GoesOnAfterDismissal bool
	// These two start a turn when background work ends.
	WakesForShell, WakesForSubagent bool
	// AsksToWritePlan is set where the script needs a command, and so an approval, before it can offer a plan.
	AsksToWritePlan bool
	// SubagentsNeverAsk is set where a subagent's tool is refused if it needs approval.
	SubagentsNeverAsk bool
	// SilentAtStart is set where nothing is reported before the first prompt.
	SilentAtStart bool
	// WithholdsLastMessage keeps the text of a reply from its hooks.
	WithholdsLastMessage bool
}

var registered []func() Agent

// register is called once by each agent's file.
func register(agent func() Agent) { registered = append(registered, agent) }

// All lists the agents at their pinned releases, in the order of their files' names.
func All() []Agent {
	var all []Agent
	for _, agent := range registered {
		all = append(all, agent())
	}
	return all
}

func (a Agent) withCompanion() []Agent {
	if a.companion == nil {
		return []Agent{a}
	}
	return []Agent{a, a.companion()}
}

// HasStopHook reports whether WithStopHook does anything for this agent.
func (a Agent) HasStopHook() bool { return a.stopHook != nil }

// Selected reports whether the variable AGENT lets this agent run.
func (a Agent) Selected() bool { return Listed("AGENT", a.ID) }

// Listed reports whether a variable that holds a list with commas is empty or names value.
func Listed(variable, value string) bool {
	list := os.Getenv(variable)
	return list == "" || slices.Contains(strings.Split(list, ","), value)
}

// Keys by name.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Down   = "\x1b[B"
	Up     = "\x1b[A"
	ctrlC  = "\x03"
	ctrlQ  = "\x11"
)

// apiKey is made up: only the scripted model ever sees it.
const apiKey = "made-up-key-for-the-scripted-model"

const plan = "# Plan\n1. Do it"

type object = map[string]any

func call(name string, args object) scripted.Call { return scripted.Call{Name: name, Args: args} }

// shellTool makes calls to a tool that takes "command", "description" and the given extras.
func shellTool(name string, extras object) func(string) scripted.Call {
	return func(command string) scripted.Call {
		return call(name, merged(extras, object{"command": command, "description": "Run it"}))
	}
}

// questionTool makes the question in the shape that most agents share.
func questionTool(name string, extras object) *scripted.Call {
	question := merged(extras, object{
		"question": "Which colour?", "header": "Colour",
		"options": []object{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}},
	})
	return new(call(name, object{"questions": []object{question}}))
}

// subagentTool makes calls to a tool that takes "prompt", "description" and the given extras.
func subagentTool(name string, extras object) func(string) scripted.Call {
	return func(prompt string) scripted.Call {
		return call(name, merged(extras, object{"prompt": prompt, "description": "Side task"}))
	}
}

// awaited suits a subagent tool that returns only when the child is done.
func awaited(tool func(string) scripted.Call) func(string) []scripted.Reply {
	return func(prompt string) []scripted.Reply { return []scripted.Reply{Calling(tool(prompt))} }
}

// hookGroups is the shape of one event's hooks in Claude Code's settings, which others copy.
func hookGroups(event, command string) object {
	return object{"hooks": object{event: []object{{"hooks": []object{{"type": "command", "command": command}}}}}}
}

func merged(a, b object) object {
	result := object{}
	maps.Copy(result, a)
	maps.Copy(result, b)
	return result
}
