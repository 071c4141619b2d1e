package origin

import (
	"cmp"
	"slices"
	"strings"

	"heed/backend/agent"
	"heed/backend/secret"
	"heed/backend/shellword"
)

// Sighting is all that was seen of an agent's start. It holds secrets.
type Sighting struct {
	Processes

	Provider *agent.Provider
	// Argv is the agent's own.
	Argv []string
	// Line is what the terminal's shell was running, or empty if that is not known.
	Line string
	// Shell is that shell's environment as the line began, or nil.
	Shell *Environment
	// After cites an earlier line that changed the shell in some unknown way, or is empty.
	After string
}

// Plan is an agent's start, ready to be repeated for any conversation.
type Plan struct {
	start Start
	// head and tail stand around the words that choose the conversation.
	head, tail []string
	// Folder is where the line must run. If it is empty, the agent's own folder serves.
	Folder string
}

// NewPlan prefers the line as it was typed, which alone has the aliases and the launchers that
// leave no process behind. Where that cannot be reused, it makes one from the processes, with a doubt.
func NewPlan(seen Sighting) Plan {
	plan, doubt := seen.fromLine()
	if doubt != "" {
		plan = seen.fromProcesses()
		plan.start.Doubt = doubt
	}
	if seen.InOtherShell {
		plan.start.Doubt, plan.start.Elsewhere = "it ran in another shell, which may have been a sandbox", true
		if seen.Line != "" {
			plan.start.Doubt = "it ran in another shell, started by " + Cite(seen.Line)
		}
	}
	plan.start.After = cmp.Or(seen.After, plan.start.After)
	plan.start.Environment = cmp.Or(plan.start.Environment, seen.Described)
	plan.head = []string{secret.Hide(strings.Join(plan.head, " "), seen.Environ)}
	plan.tail = []string{secret.Hide(strings.Join(plan.tail, " "), seen.Environ)}
	plan.start.Doubt = secret.Hide(plan.start.Doubt, seen.Environ)
	return plan
}

// Start returns how to take up the conversation that the given arguments choose.
func (p Plan) Start(choose []string) *Start {
	start := p.start
	words := slices.Concat(p.head, []string{shellword.Join(choose...)}, p.tail)
	start.Line = strings.Join(slices.DeleteFunc(words, func(text string) bool { return text == "" }), " ")
	return &start
}

// arguments are the agent's, without the program. There are none for an agent that has renamed itself.
func (s Sighting) arguments() []string { return s.Argv[agent.ProgramIndex(s.Argv)+1:] }

func (s Sighting) fromLine() (Plan, string) {
	file := parse(s.Line)
	if file == nil || s.Line == "" || IsJobControl(s.Line) {
		return Plan{}, "Heed did not see the command that started it, or could not read it"
	}
	commands := commandsOf(s.Line, file.Stmts...)
	at := s.findCommand(commands)
	if at < 0 {
		return Plan{}, "Heed cannot tell which part of " + Cite(s.Line) + " started it"
	}
	plan, problem := s.fromCommand(commands[at])
	if problem != "" {
		return Plan{}, "it was started by " + Cite(s.Line) + ", which " + problem
	}
	// The other commands of the line are not repeated. What they did to the variables shows only in the agent's own.
	if !slices.ContainsFunc(commands[:at], mayChangeShell) {
		plan.start.Environment = s.Shell
	} else if effect, cause := EffectOf(s.Line); effect == SetsUnknown {
		plan.start.After = cause
	}
	return plan, ""
}

func mayChangeShell(c command) bool { return c.name() != "cd" && c.name() != "clear" }

// findCommand returns the only command that can have started the agent, or -1.
func (s Sighting) findCommand(commands []command) int {
	namesAgent := func(c command) bool { return slices.ContainsFunc(c.words, s.isAgent) }
	isAgent := func(c command) bool { return len(c.words) > 0 && s.isAgent(c.words[0]) }
	for _, mayBe := range []func(command) bool{mayChangeShell, namesAgent, isAgent} {
		first := slices.IndexFunc(commands, mayBe)
		if first >= 0 && !slices.ContainsFunc(commands[first+1:], mayBe) && len(commands[first].words) > 0 {
			// `ls claude; work` names the agent in a command that is already over.
			if len(commands) == 1 || isAgent(commands[first]) || !slices.ContainsFunc(commands[first+1:], mayChangeShell) {
				return first
			}
		}
	}
	return -1
}

func (s Sighting) isAgent(w word) bool { return s.Provider.IsNamedBy(w.value) }

// fromCommand splits a command into its launcher and the agent's arguments, and drops those that must not be repeated.
func (s Sighting) fromCommand(c command) (plan Plan, problem string) {
	arguments := s.arguments()
	split, offset := s.findSplit(c.words, arguments)
	if split < 0 {
		return Plan{}, "may not pass options on to the agent"
	}
	launcher, passed := c.words[:split], c.words[split:]
	isHidden := len(arguments) == 0
	if isHidden {
		for _, w := range passed {
			arguments = append(arguments, w.value)
		}
	}
	repeatable := s.Provider.Repeatable(arguments)
	if slices.Contains(repeatable[:offset], false) || slices.Contains(repeatable[offset+len(passed):], false) {
		return Plan{}, "gives the agent a prompt or a conversation of its own"
	}
	plan.head = slices.Clone(c.assignments)
	for _, w := range launcher {
		plan.head = append(plan.head, w.text)
	}
	for i, w := range passed {
		switch isRepeatable := repeatable[offset+i]; {
		case isRepeatable && i == 0 && !strings.HasPrefix(arguments[offset], "-"), !isRepeatable && isHidden && w.expands:
			return Plan{}, "has arguments that Heed cannot tell apart"
		case isRepeatable:
			plan.tail = append(plan.tail, w.text)
		}
	}
	plan.tail = append(plan.tail, c.redirections...)
	last := launcher[len(launcher)-1].value
	isDirect := last == s.Provider.Command && (split == 1 || split == 2 && c.name() == "command") && len(s.Launchers) == 0
	if !isDirect {
		plan.Folder = s.ShellFolder
	}
	return plan, ""
}

// findSplit returns how many words make the launcher, and where the rest stand among the
// agent's arguments. A launcher ends in the agent's name, or is one word, such as an alias.
func (s Sighting) findSplit(words []word, arguments []string) (split, offset int) {
	for at, w := range words {
		// Words after the text of `sh -c` do not reach the command in it.
		isScript := at > 1 && agent.IsShell(words[at-2].value) && agent.IsCommandOption(words[at-1].value)
		if !s.isAgent(w) || isScript {
			continue
		}
		if offset := lastMatch(words[at+1:], arguments); offset >= 0 {
			return at + 1, offset
		}
		if len(arguments) == 0 && (at == 0 || !slices.ContainsFunc(words[at+1:], s.isAgent)) {
			return at + 1, 0
		}
	}
	split = 1
	if len(words) > 1 && (words[0].value == "command" || words[0].value == "exec") {
		split++
	}
	if offset := lastMatch(words[split:], arguments); offset >= 0 {
		return split, offset
	}
	return -1, 0
}

// lastMatch returns where the words stand together among the arguments, or -1.
func lastMatch(words []word, arguments []string) int {
	matches := func(w word, argument string) bool { return w.expands || w.value == argument }
	for offset := len(arguments) - len(words); offset >= 0; offset-- {
		if slices.EqualFunc(words, arguments[offset:offset+len(words)], matches) {
			return offset
		}
	}
	return -1
}

// fromProcesses takes the outermost launcher that names the agent, or else the agent alone.
func (s Sighting) fromProcesses() Plan {
	for _, argv := range s.Launchers {
		if c := commandFrom(argv); slices.ContainsFunc(c.words, s.isAgent) {
			if plan, problem := s.fromCommand(c); problem == "" {
				return plan
			}
		}
	}
	program := len(s.Argv) - len(s.arguments())
	picker, _ := s.Provider.Choose("") // with no id, neither can fail
	argv, _ := s.Provider.ResumeArgv(s.Argv, "")
	return Plan{head: []string{shellword.Join(argv[:program]...)}, tail: []string{shellword.Join(argv[program+len(picker):]...)}}
}

// IsJobControl reports whether a line only brings back a job that an earlier line started.
func IsJobControl(line string) bool {
	return line == "fg" || strings.HasPrefix(line, "fg ") || strings.HasPrefix(line, "%")
}
