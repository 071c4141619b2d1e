package invocation

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"mvdan.cc/sh/v3/syntax"

	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
	"heed/backend/sys/text"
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
	// exports holds NAME=value for an `export` that spells all its values out.
	exports []string
	// offset is where it starts in the line.
	offset int
}

func (c command) name() string {
	if len(c.words) == 0 {
		return ""
	}
	return c.words[0].value
}

// parse reads a line as bash would, or else as zsh or fish would. It gives nil for what is none of those.
func parse(line string) *syntax.File {
	read := func(text string, language syntax.LangVariant) *syntax.File {
		file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), "")
		if err != nil {
			return nil
		}
		return file
	}
	if file := read(line, syntax.LangBash); file != nil {
		return file
	}
	if file := read(maskFish(line), syntax.LangBash); file != nil {
		return file
	}
	return read(line, syntax.LangZsh)
}

// callsIn returns every command with words in a text, however deep it stands.
func callsIn(text string) []command {
	file := parse(text)
	if file == nil {
		return nil
	}
	var calls []command
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			calls = append(calls, commandOf(text, call, nil))
		}
		return true
	})
	return calls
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
		case *syntax.DeclClause:
			commands = append(commands, command{exports: exportsOf(line, node)})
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

func exportsOf(line string, clause *syntax.DeclClause) []string {
	var exports []string
	for _, assignment := range clause.Args {
		if clause.Variant.Value != "export" || assignment.Name == nil || assignment.Value == nil || assignment.Append {
			return nil
		}
		value := wordOf(line, assignment.Value)
		if value.expands {
			return nil
		}
		exports = append(exports, assignment.Name.Value+"="+value.value)
	}
	return exports
}

func commandOf(line string, call *syntax.CallExpr, redirections []*syntax.Redirect) command {
	c := command{offset: int(call.Pos().Offset())}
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
	if len(c.words) > 1 && (c.name() == "and" || c.name() == "or") { // fish's && and ||
		c.words = c.words[1:]
	}
	return c
}

func wordOf(line string, node *syntax.Word) word {
	w := word{text: textOf(line, node), value: textOf(line, node)}
	if values, err := shellquote.Split(w.text); err == nil && len(values) == 1 {
		w.value = values[0]
	} else {
		w.expands = true // such as fish's 'it\'s', of which only the shell knows the value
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
	return "“" + Shorten(line) + "”"
}

// Shorten makes a line fit for a title or a message, without its secrets.
func Shorten(line string) string {
	return text.Line(secret.Hide(line, nil), maxCited)
}

// InFolder returns a line that runs another in a folder, and none of it if the folder is gone.
func InFolder(folder, line string) string {
	if strings.ContainsAny(strings.ReplaceAll(line, "&&", ""), ";&|\n") {
		line = shellword.Join("eval", line)
	}
	return shellword.Join("cd", folder) + " && " + line
}
