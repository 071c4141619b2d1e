package invocation

import (
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/shell"
)

// forwarding says whether options that are put after a launcher reach the agent.
// Where a launcher has several commands, the later value in this list prevails.
type forwarding int

const (
	// unproven is for a program that does not name the agent, or a text that Heed cannot read.
	unproven forwarding = iota
	forwarded
	dropped
)

// allArguments are the words by which a function or a script hands on what it was given.
var allArguments = []string{`"$@"`, `"${@}"`, `$@`, `${@}`, `$*`, `$argv`}

// mentioningCommands may name the agent without running it.
const mentioningCommands = `cd pushd mkdir echo printf test [ which type whence hash pgrep unset unalias unfunction functions`

// textRunners hand the value of their -c to a shell.
const textRunners = `script su runuser sg flock`

// picksArguments finds the ways to use single arguments, after which an option in front would be taken for something else.
var picksArguments = lazyregexp.New(`\$\{?[1-9]|\$\{[@*][:\[]|argv\[|\b(?:shift|getopts|argparse|zparseopts)\b|\bset +--`)

// forwardingOf follows a launcher through the shell's aliases, functions and scripts. Entered lists those that it is already in.
func (o Observation) forwardingOf(launcher []word, entered ...string) forwarding {
	const maxDepth = 8
	if len(launcher) == 0 || len(entered) > maxDepth {
		return unproven
	}
	key := o.Shell.definitionOf(launcher[0], entered)
	if key == "" && !slices.ContainsFunc(launcher, o.isAgent) {
		launcher = withoutPrefix(launcher)
		key = scriptKey + launcher[0].value
	}
	if key == "" {
		return o.forwardingOfProgram(launcher)
	}
	text, rest := o.Shell.textOf(key), launcher[1:]
	isAlias := strings.HasPrefix(key, aliasKey)
	if isAlias {
		text += ` "$@"`
	}
	entered = append(slices.Clone(entered), key)
	result := unproven
	for _, call := range callsIn(text) {
		at := slices.IndexFunc(call.words, func(w word) bool { return slices.Contains(allArguments, w.text) })
		if at >= 0 {
			result = max(result, o.forwardingOf(slices.Concat(call.words[:at], rest), entered...))
		} else if o.forwardingOf(call.words, entered...) != unproven {
			return dropped
		}
	}
	if result == forwarded && !isAlias && !slices.ContainsFunc(rest, o.isAgent) && picksArguments().MatchString(text) {
		return dropped
	}
	return result
}

func (o Observation) forwardingOfProgram(words []word) forwarding {
	name := withoutPrefix(words)[0].value
	if slices.Contains(strings.Fields(mentioningCommands), name) || strings.HasPrefix(name, "-") { // as in `command -v claude`
		return unproven
	}
	at := slices.IndexFunc(words, o.isAgent)
	if isScriptText(words, at) {
		return dropped
	}
	return forwarded
}

// isScriptText reports whether a word is the text of `sh -c`, `script -c` or the like, which the words after it do not reach.
func isScriptText(words []word, at int) bool {
	runsText := func(w word) bool { return slices.Contains(strings.Fields(textRunners), agent.ProgramName(w.value)) }
	return at > 1 && shell.IsCommandOption(words[at-1].value) && (shell.Is(words[at-2].value) || slices.ContainsFunc(words[:at], runsText))
}

// withoutPrefix leaves out a first word that only says how to run the next.
func withoutPrefix(words []word) []word {
	if len(words) > 1 && (words[0].value == "command" || words[0].value == "exec") {
		return words[1:]
	}
	return words
}

// definitionOf returns the key of the alias or function that a command's first word calls, or "".
func (e *Environment) definitionOf(first word, entered []string) string {
	if e == nil {
		return ""
	}
	// Quotes keep an alias from applying, but not a function.
	for _, key := range []string{aliasKey + first.text, functionKey + first.value} {
		if e.State[key] != "" && !slices.Contains(entered, key) {
			return key
		}
	}
	return ""
}

func (e *Environment) textOf(key string) string {
	if e == nil {
		return ""
	}
	return e.Texts[key]
}
