package carrier

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"heed/backend/api"
)

// quotedLines is how many of the carrier's last lines a failure quotes.
const quotedLines = 5

// Error is a failure that says in which state it leaves the host.
type Error struct {
	State   api.HostState
	Message string
}

func (e *Error) Error() string { return e.Message }

// Fail makes an Error.
func Fail(state api.HostState, format string, args ...any) error {
	return &Error{State: state, Message: fmt.Sprintf(format, args...)}
}

// StateAfter takes any other error for one that may pass.
func StateAfter(err error) api.HostState {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.State
	}
	return api.HostConnecting
}

// diagnoses are tried in order. In a message, NAME stands for the host's name.
var diagnoses = []struct {
	signs   []string
	state   api.HostState
	message string
}{
	{
		[]string{"REMOTE HOST IDENTIFICATION HAS CHANGED", "REVOKED HOST KEY"}, api.HostError,
		"the host key of NAME has changed, so it may be another machine. If you know why, remove the old key with `ssh-keygen -R`, and connect again",
	},
	{
		[]string{"Host key verification failed"}, api.HostNeedsLogin,
		"the host key of NAME has not been accepted. Log in to check it",
	},
	{
		[]string{"Permission denied (", "Too many authentication failures", "a password is required", "a terminal is required"}, api.HostNeedsLogin,
		"NAME needs the right password or key. Log in, or add your key to ssh-agent",
	},
	{
		[]string{"Bad configuration option", "bad configuration options", "Bad owner or permissions", "Unable to negotiate"}, api.HostError,
		"ssh cannot use its settings for NAME. Correct ~/.ssh/config, and connect again",
	},
	{
		[]string{"Could not resolve hostname"}, api.HostConnecting,
		"the address of NAME is not known. Check its destination, ~/.ssh/config and your network",
	},
	{
		[]string{"Connection refused"}, api.HostConnecting,
		"NAME refused the connection. Check that its sshd runs, and on which port",
	},
	{
		[]string{"timed out", "No route to host", "Network is unreachable"}, api.HostConnecting,
		"NAME cannot be reached. Check that it is on, and your network",
	},
}

// diagnose explains a carrier that ended before there was a link, from the lines that it printed.
func diagnose(name, program string, lines []string) error {
	for _, diagnosis := range diagnoses {
		for _, sign := range diagnosis.signs {
			if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, sign) }) {
				return Fail(diagnosis.state, "%s%s", strings.ReplaceAll(diagnosis.message, "NAME", name), quote(program, lines))
			}
		}
	}
	return Fail(api.HostConnecting, "%s ended before Heed had started on %s. Check that it gives you a shell there%s", program, name, quote(program, lines))
}

// quote ends a message with a program's last lines.
func quote(program string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return ".\n" + program + " said:\n  " + strings.Join(lines[max(0, len(lines)-quotedLines):], "\n  ")
}
