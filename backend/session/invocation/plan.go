package invocation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

// Observation is all that was seen of an agent's start. It holds secrets.
type Observation struct {
	Processes

	Provider *agent.Provider `json:"-"`
	// Argv is the agent's own.
	Argv []string `json:"argv"`
	// Line is what the terminal's shell was running, or empty if that is not known.
	Line string `json:"line,omitempty"`
	// LineFolder is where that line began, or empty.
	LineFolder string `json:"lineFolder,omitempty"`
	// Shell describes that shell as the line began, and FirstShell at its first prompt. Either may be nil.
	Shell      *Environment `json:"shell,omitempty"`
	FirstShell *Environment `json:"firstShell,omitempty"`
	// After cites an earlier line that may have changed the shell, or is empty. It counts only for a shell that reports no definitions.
	After string `json:"after,omitempty"`
	// InnerPrompt is set if Line was entered in the shell that Wrapper describes. It is the look of its prompt.
	InnerPrompt string `json:"innerPrompt,omitempty"`
}

// Plan is an agent's start, ready to be repeated for any conversation.
type Plan struct {
	start Start
	// launcher is the part of the command before the agent's arguments.
	launcher []word
	// head and tail stand around the words that choose the conversation.
	head, tail []string
	// Folder is where the line must run. If it is empty, the agent's own folder serves.
	Folder string
}

// NewPlan prefers the line as it was typed, which alone has the aliases and the launchers that
// leave no process behind. Where that cannot be reused, it makes one from the processes, with a doubt.
func NewPlan(seen Observation) Plan {
	plan, doubt := seen.fromLine()
	switch {
	case seen.InPane != nil:
		doubt = "it ran in tmux"
	case seen.InOtherShell && seen.InnerPrompt == "": // the line started that shell, and not the agent
		doubt = "it ran in another shell, which may have been a sandbox"
		if seen.Line != "" {
			doubt = "it ran in another shell, started by " + Cite(seen.Line)
		}
	}
	if doubt != "" {
		plan = seen.fromProcesses()
		plan.start.Doubt, plan.start.Environment = doubt, seen.Described
	}
	if !seen.Shell.hasDefinitions() || !seen.FirstShell.hasDefinitions() {
		plan.start.After = cmp.Or(seen.After, plan.start.After)
	}
	plan.start.Elsewhere, plan.start.InPane = seen.InOtherShell, seen.InPane
	if seen.InnerPrompt != "" {
		plan.start.Wrapper = new(*seen.Wrapper)
		plan.start.Wrapper.Prompt = seen.InnerPrompt
	}
	plan.start.Traits = seen.traits()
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
func (o Observation) arguments() []string { return o.Argv[agent.ProgramIndex(o.Argv)+1:] }

func (o Observation) fromLine() (Plan, string) {
	file := parse(o.Line)
	if file == nil || o.Line == "" || IsJobControl(o.Line) {
		return Plan{}, "Heed did not see the command that started it, or could not read it"
	}
	commands := commandsOf(o.Line, file.Stmts...)
	at := o.findCommand(commands)
	if at < 0 {
		return Plan{}, "Heed cannot tell which part of " + Cite(o.Line) + " started it"
	}
	plan, problem := o.fromCommand(commands[at])
	if problem != "" {
		return Plan{}, "it was started by " + Cite(o.Line) + ", which " + problem
	}
	if !o.isDirect(plan.launcher) {
		plan.Folder = o.ShellFolder
		if at == 0 { // the launcher itself may have moved the shell since
			plan.Folder = cmp.Or(o.LineFolder, o.ShellFolder)
		}
	}
	o.noteShell(&plan, commands[:at], commands[at].offset)
	return plan, ""
}

// noteShell gives a plan the environment that the agent's command ran in. The earlier commands
// of its line, which end at the offset end, may have changed that. They are not repeated.
func (o Observation) noteShell(plan *Plan, earlier []command, end int) {
	shell := o.Shell.For(strings.Join(slices.Concat(plan.head, plan.tail), " "), o.FirstShell)
	effect, cause := o.Shell.effectBefore(o.Line, end, nil)
	if effect == SetsUnknown {
		plan.start.After = cause
	}
	switch {
	case shell == nil || effect < SetsAccount:
	case !slices.ContainsFunc(earlier, mayRunProgram):
		shell.Variables = maps.Collect(maps.All(shell.Variables))
		for _, c := range earlier {
			maps.Copy(shell.Variables, Variables(c.exports))
		}
	case o.isDirect(plan.launcher): // then the agent's variables are the shell's
		shell.Variables, shell.Programs = o.Described.Variables, o.Described.Programs
	default:
		plan.start.After = cause
	}
	// Any command may have run a hook of the shell's, as cd runs direnv in zsh.
	if at := slices.IndexFunc(earlier, func(c command) bool { return c.exports == nil }); at >= 0 && shell != nil {
		o.takeAgentsVariables(plan, shell, cmp.Or(cause, Cite(earlier[at].name())))
	}
	plan.start.Environment = cmp.Or(shell, o.Described)
}

// takeAgentsVariables corrects shell where the agent's own account variables differ from it, but for those that
// its command sets. Behind a launcher, either that or the earlier command cited by cause may have made
// the difference, so the variable is dropped and the plan is in doubt.
func (o Observation) takeAgentsVariables(plan *Plan, shell *Environment, cause string) {
	own := Variables(o.Environ)
	if len(own) == 0 { // the system hides them
		return
	}
	kept := maps.Collect(maps.All(shell.Variables))
	for _, name := range slices.Concat(slices.Collect(maps.Keys(own)), slices.Collect(maps.Keys(kept))) {
		if own[name] == kept[name] || o.Shell.isSetBy(strings.Join(plan.head, " "), name) {
			continue
		}
		delete(kept, name)
		if !o.isDirect(plan.launcher) {
			plan.start.After = cause
		} else if value, isSet := own[name]; isSet {
			kept[name] = value
		}
	}
	shell.Variables = kept
}

// isDirect reports whether a launcher is just the agent's own program.
func (o Observation) isDirect(launcher []word) bool {
	program := withoutPrefix(launcher)
	if len(program) != 1 || program[0].value != o.Provider.Command {
		return false
	}
	return o.Shell.definitionOf(launcher[0], nil) == "" && len(o.Launchers) == 0
}

func mayRunProgram(c command) bool {
	return c.name() != "cd" && c.name() != "clear" && c.exports == nil
}

// findCommand returns the only command that can have started the agent, or -1.
func (o Observation) findCommand(commands []command) int {
	namesAgent := func(c command) bool { return slices.ContainsFunc(c.words, o.isAgent) }
	isAgent := func(c command) bool { return len(c.words) > 0 && o.isAgent(c.words[0]) }
	for _, mayBe := range []func(command) bool{mayRunProgram, namesAgent, isAgent} {
		first := slices.IndexFunc(commands, mayBe)
		later := commands[first+1:]
		if first < 0 || slices.ContainsFunc(later, mayBe) || len(commands[first].words) == 0 {
			continue
		}
		// `ls claude; work` names the agent in a command that is already over.
		if isAgent(commands[first]) || !slices.ContainsFunc(later, mayRunProgram) {
			return first
		}
	}
	return -1
}

func (o Observation) isAgent(w word) bool { return o.Provider.IsNamedBy(w.value) }

const mayLoseOptions = "may not pass options on to the agent"

// fromCommand splits a command into its launcher and the agent's arguments, and drops those that must not be repeated.
func (o Observation) fromCommand(c command) (plan Plan, problem string) {
	arguments := o.arguments()
	split, offset := o.findSplit(c.words, arguments)
	if split < 0 {
		return Plan{}, mayLoseOptions
	}
	launcher, given := c.words[:split], c.words[split:]
	isHidden := len(arguments) == 0 // an agent that renames itself hides its arguments
	hasPassedOption := !isHidden && len(given) > 0 && strings.HasPrefix(given[0].text, "-")
	found := o.forwardingOf(launcher)
	if found == unproven && hasPassedOption {
		found = forwarded
	}
	if found != forwarded {
		return Plan{}, mayLoseOptions
	}
	if isHidden {
		for _, w := range given {
			arguments = append(arguments, w.value)
		}
	}
	repeatable := o.Provider.Repeatable(arguments)
	if !o.Provider.MayPrecede(arguments[:offset]) || slices.Contains(repeatable[offset+len(given):], false) {
		return Plan{}, "gives the agent a prompt or a conversation of its own"
	}
	plan.launcher, plan.head = launcher, slices.Clone(c.assignments)
	for _, w := range launcher {
		plan.head = append(plan.head, w.text)
	}
	for i, w := range given {
		isRepeatable := repeatable[offset+i]
		mayBeLaunchersValue := isRepeatable && i == 0 && !strings.HasPrefix(arguments[offset], "-")
		mayHideOption := !isRepeatable && isHidden && w.expands
		if mayBeLaunchersValue || mayHideOption {
			return Plan{}, "has arguments that Heed cannot tell apart"
		}
		if isRepeatable {
			plan.tail = append(plan.tail, w.text)
		}
	}
	plan.tail = append(plan.tail, c.redirections...)
	return plan, ""
}

// findSplit returns how many words make the launcher, and where the rest stand among the
// agent's arguments. A launcher ends in the agent's name, or is one word, such as an alias.
func (o Observation) findSplit(words []word, arguments []string) (split, offset int) {
	for at, w := range words {
		if !o.isAgent(w) || isScriptText(words, at) {
			continue
		}
		if offset := lastMatch(words[at+1:], arguments); offset >= 0 {
			return at + 1, offset
		}
		if len(arguments) == 0 && (at == 0 || !slices.ContainsFunc(words[at+1:], o.isAgent)) {
			return at + 1, 0
		}
	}
	split = 1 + len(words) - len(withoutPrefix(words))
	if offset := lastMatch(words[split:], arguments); offset >= 0 || len(arguments) == 0 {
		return split, max(offset, 0)
	}
	return -1, 0
}

// lastMatch returns where the words stand together among the arguments, or -1.
func lastMatch(words []word, arguments []string) int {
	matches := func(w word, argument string) bool {
		if !w.expands {
			return w.value == argument
		}
		// Among more arguments than words, an option is more likely the launcher's own.
		return len(words) == len(arguments) || strings.HasPrefix(w.value, "-") == strings.HasPrefix(argument, "-")
	}
	for offset := len(arguments) - len(words); offset >= 0; offset-- {
		if slices.EqualFunc(words, arguments[offset:offset+len(words)], matches) {
			return offset
		}
	}
	return -1
}

// fromProcesses takes the outermost launcher that names the agent, or else the agent alone.
func (o Observation) fromProcesses() Plan {
	o.Shell = nil // no alias or function made these
	for _, argv := range o.Launchers {
		if c := commandFrom(argv); slices.ContainsFunc(c.words, o.isAgent) {
			if plan, problem := o.fromCommand(c); problem == "" {
				plan.Folder = o.ShellFolder
				return plan
			}
		}
	}
	program := len(o.Argv) - len(o.arguments())
	picker, _ := o.Provider.Choose("") // with no id, neither can fail
	argv, _ := o.Provider.ResumeArgv(o.Argv, "")
	head := shellword.Join(argv[:program]...)
	if path, err := loginenv.LookPath(o.Environ, o.Provider.Command); (o.InOtherShell || o.InPane != nil) && err == nil && slices.Contains(argv[:program], path) {
		head = o.Provider.Command // the user types this one, and needs no interpreter's name
	}
	return Plan{head: []string{head}, tail: []string{shellword.Join(argv[program+len(picker):]...)}}
}

// IsJobControl reports whether a line only brings back a job that an earlier line started.
func IsJobControl(line string) bool {
	return line == "fg" || strings.HasPrefix(line, "fg ") || strings.HasPrefix(line, "%")
}
