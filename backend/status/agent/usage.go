package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxConversationID is far longer than any agent's, which are UUIDs or the like.
const maxConversationID = 128

// usage describes an agent's command line. Each string is a list of words.
type usage struct {
	// takesOne and takesMany list the options that have a value, or several.
	// Any other word that is no option is a prompt or a subcommand.
	takesOne, takesMany string
	// once lists the options that a resumed run must not repeat: prompts, and those that pick or create a conversation.
	once string
	// headless lists the options and subcommands that open no interface, and server those that start a shared server.
	headless, server string
	// interactive, if set, lists the options and subcommands without which a prompt opens no interface.
	interactive string
	// folder lists the options that name the working folder. With one of makesFolder,
	// the agent works in a new one, though its process stays where it was started.
	folder, makesFolder string
	// resume comes before a conversation's id, and picker opens the list of conversations.
	resume, picker string
	// safeguard is an option, with its value, that every resumed run gets in place of any that the first run had.
	safeguard string
}

// option is an option with its values, as they were written.
type option struct {
	name  string
	words []string
	// at is its place among the arguments.
	at int
}

func isOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsFunc(name, unicode.IsSpace)
}

func (u usage) parse(args []string) (options []option, operands []string) {
	room := 0
	for at, word := range args {
		switch {
		case word == "--":
			return options, append(operands, args[at:]...)
		case isOption(word):
			var name string
			name, room = u.open(word)
			options = append(options, option{name, []string{word}, at})
		case room > 0:
			last := &options[len(options)-1]
			last.words, room = append(last.words, word), room-1
		default:
			operands = append(operands, word)
		}
	}
	return options, operands
}

// open returns an option's name, and how many of the words after it can be its values.
func (u usage) open(word string) (name string, room int) {
	const unlimited, shortName = 1 << 30, 2
	name, _, hasValue := strings.Cut(word, "=")
	switch {
	case hasValue:
	case listed(u.takesMany, name):
		return name, unlimited
	case listed(u.takesOne, name):
		return name, 1
	case listed(u.takesOne, name[:shortName]):
		return name[:shortName], 0
	}
	return name, 0
}

func (u usage) describe(p *Provider, args []string) Launch {
	launch := Launch{Provider: p}
	options, operands := u.parse(args)
	words := slices.Clone(operands[:min(len(operands), 1)])
	for _, option := range options {
		words = append(words, option.name)
		value := strings.TrimPrefix(option.words[len(option.words)-1], option.name+"=")
		if listed(u.folder, option.name) {
			launch.Folder = value
		} else if option.name == u.resume && ValidConversationID(value) {
			launch.Conversation = value
		}
	}
	if len(operands) > 1 && operands[0] == u.resume && ValidConversationID(operands[1]) && !slices.Contains(words, "--last") {
		launch.Conversation = operands[1]
	}
	for _, word := range words {
		launch.MakesFolder = launch.MakesFolder || listed(u.makesFolder, word)
		launch.Server = launch.Server || listed(u.server, word)
		launch.Headless = launch.Headless || launch.Server || listed(u.headless+" -h --help --version", word)
	}
	if u.interactive != "" && len(operands) > 0 {
		opensInterface := slices.ContainsFunc(words, func(word string) bool { return listed(u.interactive, word) })
		launch.Headless = launch.Headless || !opensInterface
	}
	return launch
}

// Choose returns the arguments that take up a conversation. With no id they open the agent's own picker, where there is one.
func (p *Provider) Choose(conversationID string) ([]string, error) {
	if conversationID == "" {
		return strings.Fields(p.usage.picker + " " + p.usage.safeguard), nil
	}
	if !ValidConversationID(conversationID) {
		return nil, fmt.Errorf("%.40q is not the id of a %s conversation", conversationID, p.Name)
	}
	return strings.Fields(p.usage.resume + " " + conversationID + " " + p.usage.safeguard), nil
}

// InFolder returns the arguments that take the agent back to a folder. There are none for "", or if it has no such option.
func (p *Provider) InFolder(folder string) []string {
	options := strings.Fields(p.usage.folder)
	if folder == "" || len(options) == 0 {
		return nil
	}
	return []string{options[len(options)-1], folder}
}

// Repeatable tells, for each of an agent's arguments, whether a resumed run keeps it: options are kept, and never a prompt.
func (p *Provider) Repeatable(args []string) []bool {
	repeatable := make([]bool, len(args))
	options, _ := p.usage.parse(args)
	for _, option := range options {
		for i := range option.words {
			repeatable[option.at+i] = p.usage.mayRepeat(option) && !listed(p.usage.safeguard, option.name)
		}
	}
	return repeatable
}

// MayPrecede reports whether a launcher, such as an alias, may put these arguments before those of Choose, which then override them.
func (p *Provider) MayPrecede(args []string) bool {
	options, operands := p.usage.parse(args)
	return len(operands) == 0 && !slices.ContainsFunc(options, func(o option) bool { return !p.usage.mayRepeat(o) })
}

func (u usage) mayRepeat(o option) bool {
	return !listed(u.once, o.name) && !listed(u.headless, o.name)
}

// ResumeArgv returns an agent's own command line, changed to resume a conversation.
func (p *Provider) ResumeArgv(original []string, conversationID string) ([]string, error) {
	choose, err := p.Choose(conversationID)
	if err != nil {
		return nil, err
	}
	first := ProgramIndex(original) + 1
	if first == 0 {
		return append([]string{p.Command}, choose...), nil
	}
	argv := slices.Concat(original[:first], choose)
	for i, isRepeatable := range p.Repeatable(original[first:]) {
		if isRepeatable {
			argv = append(argv, original[first+i])
		}
	}
	return argv, nil
}

// ValidConversationID reports whether an id is safe as an argument: it can be neither an option nor a path.
func ValidConversationID(id string) bool {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}
	return id != "" && len(id) <= maxConversationID && id[0] != '-' && !strings.ContainsFunc(id, foreign)
}
