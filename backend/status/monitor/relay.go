package monitor

import (
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
)

// A relay is a program that shows another terminal, as ssh and tmux do.

// sshValueOptions are the letters of ssh's options that take a value.
const sshValueOptions = "BbcDEeFIiJLlmOoPpQRSWw"

// isTmux leaves out a script of that name, which only starts the real one.
func isTmux(info process.Info) bool {
	return isOneOf("tmux", info) && agent.ProgramIndex(info.Argv) == 0
}

func isMultiplexer(info process.Info) bool { return isOneOf("tmux screen SCREEN zellij", info) }

func isRelay(info process.Info) bool {
	asksForTerminal := func(word string) bool { return word == "-it" || word == "-ti" || word == "-t" || word == "--tty" }
	return isMultiplexer(info) || isOneOf("ssh autossh mosh mosh-client et telnet distrobox toolbox", info) ||
		isOneOf("docker podman kubectl nerdctl", info) && slices.ContainsFunc(info.Argv, asksForTerminal)
}

// followRelay describes the relay in a job, which a script may have started, or returns "".
// A relay that loses its link cannot undo the modes that the far side has set, so the terminal is told to.
func (m *Monitor) followRelay(leader process.Info, members []process.Info) string {
	at := slices.IndexFunc(members, func(info process.Info) bool {
		return isRelay(info) && (info.PID == leader.PID || !isOneOf("ssh autossh", info) || opensShell(info.Argv[agent.ProgramIndex(info.Argv)+1:]))
	})
	if at < 0 {
		return ""
	}
	if leader.Group != m.root {
		m.term.ResetModesAfter(leader.Group)
	}
	return describeRelay(programName(members[at]), members[at].Argv[agent.ProgramIndex(members[at].Argv):])
}

// describeRelay gives a relay's name, followed by the host where its arguments tell it.
func describeRelay(name string, argv []string) string {
	host := ""
	switch name {
	case "ssh":
		host = firstOperand(argv[1:], sshValueOptions)
	case "autossh":
		host = firstOperand(argv[1:], sshValueOptions+"M")
	case "mosh-client": // mosh passes on its own arguments as "-# ARGUMENTS |"
		name = "mosh"
		if words := strings.Fields(strings.Join(argv[1:], " ")); len(words) > 0 && words[0] == "-#" {
			host = firstOperand(words[1:], "p")
		}
	}
	host = strings.TrimPrefix(host[strings.LastIndexByte(host, '@')+1:], "ssh://")
	return strings.TrimSpace(name + " " + text.Printable(host))
}

// opensShell tells from ssh's arguments whether the user works through it. Git, rsync and tunnels only use it for data.
func opensShell(args []string) bool {
	letters, operands := splitOptions(args, sshValueOptions+"M")
	return strings.Contains(letters, "t") || len(operands) == 1 && !strings.ContainsAny(letters, "fGNOTW")
}

func firstOperand(args []string, takesValue string) string {
	if _, operands := splitOptions(args, takesValue); len(operands) > 0 {
		return operands[0]
	}
	return ""
}

// splitOptions returns the letters of the options, and the operands. As with ssh, options
// may follow the first operand but not the second. Those named in takesValue have a value.
func splitOptions(args []string, takesValue string) (letters string, operands []string) {
	for at := 0; at < len(args); at++ {
		word := args[at]
		switch value := strings.IndexAny(word, takesValue); {
		case !strings.HasPrefix(word, "-") || len(operands) > 1:
			operands = append(operands, word)
		case strings.HasPrefix(word, "--"):
		case value < 0:
			letters += word
		default:
			letters += word[:value+1]
			if value == len(word)-1 {
				at++
			}
		}
	}
	return letters, operands
}
