package origin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"mvdan.cc/sh/v3/syntax"

	"heed/backend/secret"
	"heed/backend/shellword"
)

// maxCited is how much of a line a doubt quotes.
const maxCited = 60

// word is one word of a command.
type word struct {
	// text is as it was typed, and value is that without its quotes.
	text, value string
	// expands is set if the shell makes something else of it, as of $HOME or *.go.
	expands bool
}

// command is one of those that a line runs in turn. One that is more than words, such as a loop or a pipe, has none.
type command struct {
	assignments, redirections []string
	words                     []word
}

func (c command) name() string {
	if len(c.words) == 0 {
		return ""
	}
	return c.words[0].value
}

// parse reads a line as bash would. Everyday lines of zsh and fish read the same, and the rest give nil.
func parse(line string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

func textOf(line string, node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(line)))
	return line[min(node.Pos().Offset(), end):end]
}

func commandsOf(line string, statements ...*syntax.Stmt) []command {
	var commands []command
	for _, statement := range statements {
		switch node := statement.Cmd.(type) {
		case *syntax.CallExpr:
			commands = append(commands, commandOf(line, node, statement.Redirs))
		case *syntax.BinaryCmd:
			if node.Op == syntax.AndStmt || node.Op == syntax.OrStmt {
				commands = append(commands, commandsOf(line, node.X, node.Y)...)
			} else {
				commands = append(commands, command{})
			}
		default:
			commands = append(commands, command{})
		}
	}
	return commands
}

func commandOf(line string, call *syntax.CallExpr, redirections []*syntax.Redirect) command {
	var c command
	for _, assignment := range call.Assigns {
		c.assignments = append(c.assignments, textOf(line, assignment))
	}
	for _, redirection := range redirections {
		if redirection.Hdoc != nil {
			return command{}
		}
		c.redirections = append(c.redirections, textOf(line, redirection))
	}
	for _, argument := range call.Args {
		c.words = append(c.words, wordOf(line, argument))
	}
	return c
}

func wordOf(line string, node *syntax.Word) word {
	w := word{text: textOf(line, node), value: textOf(line, node)}
	if values, err := shellquote.Split(w.text); err == nil && len(values) == 1 {
		w.value = values[0]
	}
	syntax.Walk(node, func(part syntax.Node) bool {
		switch part := part.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			w.expands = true
		case *syntax.SglQuoted:
			w.expands = w.expands || part.Dollar
		case *syntax.Lit:
			isUnquoted := slices.Contains(node.Parts, syntax.WordPart(part))
			w.expands = w.expands || isUnquoted && strings.ContainsAny(part.Value, "~*?[{")
		}
		return true
	})
	return w
}

// commandFrom quotes the arguments of a process.
func commandFrom(argv []string) command {
	var c command
	for _, argument := range argv {
		c.words = append(c.words, word{text: shellword.Join(argument), value: argument})
	}
	return c
}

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

// EffectOf judges a line by its text, so it does not see what the user's own functions do. An empty line is one that is not known.
func EffectOf(line string) Effect {
	file := parse(line)
	if file == nil || line == "" {
		return SetsUnknown
	}
	effect := NoEffect
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			effect = SetsUnknown
		case *syntax.DeclClause:
			for _, argument := range node.Args {
				effect = max(effect, effectOfSetting(textOf(line, argument)))
			}
		case *syntax.CallExpr:
			effect = max(effect, effectOfCommand(commandOf(line, node, nil)))
		}
		return true
	})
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
	case "source", ".", "eval", "alias", "unalias", "abbr", "function", "functions", "unfunction", "hash", "ulimit", "limit", "umask", "builtin":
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

// Cite names a line in a doubt.
func Cite(line string) string {
	if line == "" {
		return "a command that Heed could not read"
	}
	shown := []rune(strings.Join(strings.Fields(secret.Hide(line, nil)), " "))
	if len(shown) > maxCited {
		shown = append(shown[:maxCited], '…')
	}
	return fmt.Sprintf("“%s”", string(shown))
}

// InFolder returns a line that runs another in a folder, and none of it if the folder is gone.
func InFolder(folder, line string) string {
	if strings.ContainsAny(strings.ReplaceAll(line, "&&", ""), ";&|\n") {
		line = shellword.Join("eval", line)
	}
	return shellword.Join("cd", folder) + " && " + line
}
