package invocation

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
	"heed/backend/sys/secret"
	"heed/backend/sys/shell"
	"heed/backend/sys/shellword"
)

// namesConversation finds the options and subcommands whose value is a conversation's id, which may look as random as a key.
var namesConversation = lazyregexp.New(`(?i)(?:resume|continue|session|conversation|thread|chat|\bid)$`)

var (
	namesServer   = lazyregexp.New(`(?i)(?:url|endpoint|api-base|host|server)$`)
	serverAddress = lazyregexp.New(`^["']?(?:https?|wss?)://\S+$`)
)

// Reported is a command by which a program has said that it can be resumed. The program may
// have run in a sandbox, so the command is trusted only as far as the program itself was.
type Reported struct {
	Argv []string `json:"argv"`
	// Folder is where it is to run, or empty.
	Folder string `json:"folder,omitempty"`
	// IsOnPath is set if the program's name finds its very file on PATH, and not a wrapper of that name.
	IsOnPath bool `json:"isOnPath,omitempty"`
}

// IsOnPath looks at a live program for Reported.IsOnPath.
func IsOnPath(program process.Info, environ []string) bool {
	at := agent.ProgramIndex(program.Argv)
	if at < 0 {
		return false
	}
	found, err := loginenv.LookPath(environ, filepath.Base(program.Argv[at]))
	if err != nil || at > 0 {
		return found == program.Argv[at] // a script is given the path at which it was found
	}
	file, err := lookup.RealPath(found)
	return err == nil && file == program.Executable
}

// StartFor returns how to run a reported command in the place of the observed program, and in which folder,
// which is empty if the program's own serves. The line keeps its variables and its launcher.
func (o Observation) StartFor(reported Reported) (start *Start, folder string) {
	plan := NewPlan(o)
	start = &plan.start
	var typed command
	if start.Doubt == "" { // so the plan was made from the line
		commands := commandsOf(o.Line, parse(o.Line).Stmts...)
		typed = commands[o.findCommand(commands)]
	}
	head, folder := plan.head[0], plan.Folder
	programAt := agent.ProgramIndex(reported.Argv)
	arguments := reported.Argv[programAt+1:]
	setting, program := splitSetting(plan.launcher)

	switch {
	case start.Doubt == "" && o.isBare(plan.launcher, program, reported.IsOnPath):
		words := slices.Concat(typed.assignments, textsOf(setting), []string{o.programText(reported.Argv[0], program[0])})
		head = secret.Hide(strings.Join(words, " "), o.Environ)
		arguments, folder = reported.Argv[1:], cmp.Or(reported.Folder, folder)
		if o.Provider.ID != "" && !o.Provider.IsNamedBy(reported.Argv[programAt]) { // one of its tools may have had the token
			start.Doubt = "it asked for another program than " + o.Provider.Name
		}
	case !o.Provider.IsNamedBy(reported.Argv[programAt]):
		arguments = reported.Argv[1:]
		head = secret.Hide(strings.Join(slices.Concat(typed.assignments, []string{"env", shellword.Join(reported.Argv[0])}), " "), o.Environ)
		start.Doubt = cmp.Or(start.Doubt, "it asked for another program, which would run without the launcher of "+Cite(o.Line))
	case start.Doubt == "" && o.mayLeaveSandbox(plan.launcher, typed.words[len(plan.launcher):], arguments):
		start.Doubt = "it was confined, and its command leaves out a part of " + Cite(o.Line)
	case slices.ContainsFunc(arguments, needsQuotes) && o.mayReadAsText(head):
		start.Doubt = cmp.Or(start.Doubt, "it was started by "+Cite(o.Line)+", which may read its arguments as shell text")
	}
	// A sandbox may open up the folder in which it is started, so a confined program does not choose that.
	if folder == "" && !o.IsConfined {
		folder = reported.Folder
	}
	account, isUnsure := accountOptions(typed.words[min(len(plan.launcher), len(typed.words)):], arguments)
	if isUnsure {
		start.Doubt = cmp.Or(start.Doubt, "its command leaves out what may be a key or a server in "+secret.Hide(Cite(o.Line), o.Environ))
	}
	tail := slices.Concat(account, typed.redirections)
	parts := []string{head, o.quoteArguments(arguments), secret.Hide(strings.Join(tail, " "), o.Environ)}
	start.Line = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
	return start, folder
}

// accountOptions returns the typed options that give a key or a server, and that a report leaves out, as pi's does its
// key. Without them the conversation would go on with another account.
// IsUnsure is set if a word may be such an option's value, or just as well a prompt.
func accountOptions(typed []word, reported []string) (kept []string, isUnsure bool) {
	for at, w := range typed {
		name, value, hasValue := strings.Cut(w.text, "=")
		isReported := slices.ContainsFunc(reported, func(argument string) bool { return strings.HasPrefix(argument+"=", name+"=") })
		namesAccount := (secret.IsName(name) || namesServer().MatchString(name)) && !strings.HasPrefix(name, "--no-")
		switch {
		case name == "--":
			return kept, isUnsure
		case !strings.HasPrefix(name, "-") || isReported:
		case hasValue && (namesAccount || serverAddress().MatchString(value)):
			kept = append(kept, w.text)
		case hasValue || at+1 == len(typed) || strings.HasPrefix(typed[at+1].text, "-"):
		case namesAccount && !strings.Contains(typed[at+1].value, " "):
			kept = append(kept, w.text, typed[at+1].text)
		case namesAccount || serverAddress().MatchString(typed[at+1].text):
			isUnsure = true
		}
	}
	return kept, isUnsure
}

// splitSetting parts a launcher into a leading env with its variables, if it has one, and the rest.
func splitSetting(launcher []word) (setting, program []word) {
	program = withoutPrefix(launcher)
	if len(program) == 0 || program[0].value != "env" {
		return nil, program
	}
	end := 1
	for end < len(program) && isAssignment(program[end]) {
		end++
	}
	return program[:end], program[end:]
}

func isAssignment(w word) bool {
	name, _, found := strings.Cut(w.text, "=")
	return found && shellword.IsVariableName(name)
}

func textsOf(words []word) (texts []string) {
	for _, w := range words {
		texts = append(texts, w.text)
	}
	return texts
}

// isBare reports whether the shell ran the very words that the process has, with nothing in between.
// Unlike isDirect, it does not take a script of the same name for the program.
func (o Observation) isBare(launcher, program []word, isOnPath bool) bool {
	if len(program) == 0 || len(o.Launchers) > 0 || o.IsConfined || o.Shell.definitionOf(launcher[0], nil) != "" {
		return false
	}
	own := o.Argv[:agent.ProgramIndex(o.Argv)+1]
	if len(program) == 1 { // the first line of a script may have added an interpreter
		own = own[len(own)-1:]
	}
	if len(program) == 1 && !strings.Contains(program[0].value, "/") {
		return isOnPath && program[0].value == filepath.Base(own[0])
	}
	return slices.EqualFunc(program, own, func(w word, argument string) bool {
		return w.value == argument || w.expands && filepath.Base(w.value) == filepath.Base(argument)
	})
}

// programText names a program so that no shell takes it for an alias, a function or a builtin that the user did not type.
func (o Observation) programText(program string, typed word) string {
	isTypedByPath := program != typed.value && program == filepath.Base(typed.value)
	switch {
	case isTypedByPath && (typed.expands || filepath.IsAbs(typed.value)):
		return typed.text
	case isTypedByPath:
		return shellword.Join(filepath.Join(cmp.Or(o.ShellFolder, o.LineFolder), typed.value))
	case program == typed.value, strings.Contains(program, "/"):
		return shellword.Join(program)
	}
	return shellword.Join("env", program)
}

// mayLeaveSandbox reports whether the typed arguments that a report replaces may be what confined the program.
// A program can confine itself, and one in a sandbox can take the sandbox's name.
func (o Observation) mayLeaveSandbox(launcher, typed []word, reported []string) bool {
	keepsTyped := len(reported) >= len(typed)
	for at := 0; keepsTyped && at < len(typed); at++ {
		keepsTyped = typed[at].value == reported[at] || isConversationID(reported, at)
	}
	hasItsName := func(argv []string) bool { return len(argv) > 0 && o.Provider.IsNamedBy(argv[agent.ProgramIndex(argv)]) }
	isAgentBehindLauncher := o.Provider.ID != "" && !o.isDirect(launcher)
	launcherStillRuns := len(o.Launchers) > 0 && !slices.ContainsFunc(o.Launchers, hasItsName)
	return o.IsConfined && !keepsTyped && !isAgentBehindLauncher && !launcherStillRuns
}

// isConversationID reports whether an argument is one, by the option or subcommand that it is given to.
func isConversationID(arguments []string, at int) bool {
	name, id, hasName := strings.Cut(arguments[at], "=")
	if !hasName && at > 0 {
		name, id = arguments[at-1], arguments[at]
	}
	return namesConversation().MatchString(name) && !secret.IsName(name) && agent.ValidConversationID(id)
}

// mayReadAsText reports whether a launcher holds shell code, in which a careless $* or eval would split or run an argument.
func (o Observation) mayReadAsText(launcher string) bool {
	runsText := func(argv []string) bool {
		return len(argv) > 0 && shell.Is(argv[0]) && slices.ContainsFunc(argv[1:], shell.IsCommandOption)
	}
	if o.Shell == nil || slices.ContainsFunc(o.Launchers, runsText) {
		return true
	}
	texts := []string{launcher}
	for _, key := range o.Shell.reachedBy(launcher) {
		if strings.HasPrefix(key, functionKey) {
			return true
		}
		texts = append(texts, o.Shell.textOf(key))
	}
	return slices.ContainsFunc(callsIn(strings.Join(texts, "\n")), func(call command) bool {
		name := withoutPrefix(call.words)[0].value
		return name == "eval" || o.Shell.textOf(scriptKey+name) != ""
	})
}

func needsQuotes(argument string) bool { return shellword.Join(argument) != argument }

// quoteArguments leaves out secrets, but keeps the id of a conversation however random it looks.
func (o Observation) quoteArguments(arguments []string) string {
	var parts []string
	from := 0
	hideUpTo := func(end int) {
		if end > from {
			parts = append(parts, secret.Hide(shellword.Join(arguments[from:end]...), o.Environ))
		}
	}
	for at, argument := range arguments {
		if isConversationID(arguments, at) {
			hideUpTo(at)
			parts, from = append(parts, shellword.Join(argument)), at+1
		}
	}
	hideUpTo(len(arguments))
	return strings.Join(parts, " ")
}
