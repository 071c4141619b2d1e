package origin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effect is what a line may leave behind in its shell, which a new shell would lack.
type Effect int

// The effects, weakest first.
const (
	NoEffect Effect = iota
	// SetsChoice is a change to the variables that choose an account or server, which an Environment shows.
	SetsChoice
	// SetsUnknown is any other: an alias, a function, a limit, or a variable that some launcher may read.
	SetsUnknown
)

// EffectOf judges a line by its text, so it does not see what the user's own functions do. An empty line
// is one that is not known. Cause cites the part with that effect, without its values.
func EffectOf(line string) (effect Effect, cause string) {
	file := parse(line)
	if file == nil || line == "" {
		return SetsUnknown, Cite("")
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if found := effectOfNode(line, node); found > effect {
			named, _, _ := strings.Cut(textOf(line, node), "=")
			words := strings.Fields(named)
			effect, cause = found, Cite(strings.Join(words[:min(len(words), citedWords)], " "))
		}
		return true
	})
	return effect, cause
}

// setupScript runs a worktree's set-up command in a subshell, and passes on nothing but its variables.
const setupScript = "$HEED_SETUP_SCRIPT"

// citedWords is enough for a command and the name that it sets.
const citedWords = 2

func effectOfNode(line string, node syntax.Node) Effect {
	effect := NoEffect
	switch node := node.(type) {
	case *syntax.FuncDecl:
		effect = SetsUnknown
	case *syntax.DeclClause:
		for _, argument := range node.Args {
			effect = max(effect, effectOfSetting(textOf(line, argument)))
		}
	case *syntax.CallExpr:
		effect = effectOfCommand(commandOf(line, node, nil))
	}
	return effect
}

func effectOfCommand(c command) Effect {
	effect := NoEffect
	switch c.name() {
	case "":
		for _, assignment := range c.assignments {
			effect = max(effect, effectOfSetting(assignment))
		}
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
			effect = SetsChoice
		}
	case "source", "eval", "alias", "unalias", "abbr", "function", "functions", "unfunction", "hash", "ulimit", "limit", "umask", "builtin":
		effect = SetsUnknown
	}
	return effect
}

func effectOfSetting(setting string) Effect {
	switch name, _, _ := strings.Cut(setting, "="); {
	case strings.HasPrefix(name, "-"):
		return NoEffect
	case Chooses(name):
		return SetsChoice
	}
	return SetsUnknown
}
