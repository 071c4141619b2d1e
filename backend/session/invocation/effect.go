package invocation

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effect is what a line may leave behind in its shell. It is a guess from the line's text,
// which serves until the shell next reports its environment, and for shells that never do.
type Effect int

// The effects, weakest first.
const (
	NoEffect Effect = iota
	// ChangesFolder matters since tools such as direnv act on it at the next prompt.
	ChangesFolder
	// SetsAccount is a change to account variables, which an Environment shows.
	SetsAccount
	// SetsUnknown is any other: an alias, a function, a limit, or a variable that some launcher may read.
	SetsUnknown
)

// citedWords is enough for a command and the name that it sets.
const citedWords = 2

// EffectOf judges a line, and the aliases and functions that it calls, in this shell, which may be nil.
// An empty line is one that is not known. Cause cites the part with that effect, without its values.
func (e *Environment) EffectOf(line string) (effect Effect, cause string) {
	return e.effectBefore(line, len(line), nil)
}

// effectBefore judges the commands that start before an offset. Entered lists the aliases and functions that the text is in.
func (e *Environment) effectBefore(text string, end int, entered []string) (effect Effect, cause string) {
	file := parse(text)
	if file == nil || text == "" {
		return SetsUnknown, Cite("")
	}
	if len(entered) == 0 && strings.HasPrefix(text, "function ") { // parse reads past fish's headings
		return SetsUnknown, Cite("function")
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil || effect == SetsUnknown || int(node.Pos().Offset()) >= end {
			return false
		}
		if found := e.effectOfNode(text, node, entered); found > effect {
			named, _, _ := strings.Cut(textOf(text, node), "=")
			words := strings.Fields(named)
			effect, cause = found, Cite(strings.Join(words[:min(len(words), citedWords)], " "))
		}
		return true
	})
	return effect, cause
}

func (e *Environment) effectOfNode(text string, node syntax.Node, entered []string) Effect {
	effect := NoEffect
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if len(entered) == 0 { // bash prints a function with its heading
			effect = SetsUnknown
		}
	case *syntax.DeclClause:
		for _, argument := range node.Args {
			effect = max(effect, effectOfSetting(textOf(text, argument)))
		}
	case *syntax.CallExpr:
		c := commandOf(text, node, nil)
		effect = effectOfCommand(c)
		if effect != NoEffect || len(c.words) == 0 {
			break
		}
		if key := e.definitionOf(c.words[0], entered); key != "" {
			effect, _ = e.effectBefore(e.Texts[key], len(e.Texts[key]), append(slices.Clone(entered), key))
		}
	}
	return effect
}

// setupScript runs a worktree's set-up command in a subshell, and passes on nothing but its variables.
const setupScript = "$HEED_SETUP_SCRIPT"

func effectOfCommand(c command) Effect {
	effect := NoEffect
	switch c.name() {
	case "":
		for _, assignment := range c.assignments {
			effect = max(effect, effectOfSetting(assignment))
		}
	case "cd", "pushd", "popd":
		effect = ChangesFolder
	case "unset":
		for _, operand := range c.words[1:] {
			effect = max(effect, effectOfSetting(operand.value))
		}
	case "set": // in fish, the first word after the options names a variable
		if at := slices.IndexFunc(c.words[1:], func(w word) bool { return !strings.HasPrefix(w.value, "-") }); at >= 0 {
			effect = effectOfSetting(c.words[1+at].value)
		}
	case ".":
		effect = SetsUnknown
		if len(c.words) > 1 && c.words[1].value == setupScript {
			effect = SetsAccount
		}
	case "source", "eval", "alias", "unalias", "abbr", "function", "functions", "unfunction", "hash", "ulimit", "limit", "umask", "builtin":
		if len(c.words) > 1 { // alone, they only print
			effect = SetsUnknown
		}
	}
	return effect
}

func effectOfSetting(setting string) Effect {
	switch name, _, _ := strings.Cut(setting, "="); {
	case strings.HasPrefix(name, "-"):
		return NoEffect
	case isAccountVariable(name):
		return SetsAccount
	}
	return SetsUnknown
}
