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
