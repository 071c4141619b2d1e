package daemon

import (
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/status/agent"
	"heed/backend/sys/git"
	"heed/backend/sys/process"
)

const (
	// paintPatience is how long an agent may take to show a command that it has started.
	paintPatience = time.Second
	paintPoll     = 50 * time.Millisecond
	// shownLength is as much of a command as an agent surely shows.
	shownLength = 40
)

// agentsBehind returns the terminal whose agent runs a request's sender as a tool, and none for a person or their script.
// Under a shared server there may be several that it could be.
func (s *server) agentsBehind(r *http.Request, conversationID string) []*manager.Entry {
	entry, isUnderSharedServer := s.callerOf(r)
	if entry == nil && !isUnderSharedServer {
		return nil
	}
	lineage := process.Lineage(callerPID(r))
	for _, info := range lineage {
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		switch {
		case entry == nil && launch.Server:
			return s.clientsBehind(lineage[0], launch.Provider, conversationID)
		case entry == nil:
		case isAgent:
			return []*manager.Entry{entry}
		case info.PID == entry.Terminal.PID():
			return nil
		}
	}
	return nil
}

// clientsBehind returns the terminals for which an agent's shared server may be running a tool.
// Without hooks no terminal is known by its conversation, which leaves what can be seen of them.
func (s *server) clientsBehind(tool process.Info, provider *agent.Provider, conversationID string) []*manager.Entry {
	folder, _ := process.Cwd(tool.PID)
	var named, possible []*manager.Entry
	for _, entry := range s.terminals.Entries() {
		status := entry.Monitor.Status()
		isInTurn := status.State == api.StateWorking || status.State == api.StateBlocked
		switch {
		case status.Agent != provider:
		case conversationID != "" && status.ConversationID == conversationID:
			named = append(named, entry)
		case conversationID != "" && status.ConversationID != "":
		case isInTurn && status.AgentCwd != "" && git.Within(status.AgentCwd, folder):
			possible = append(possible, entry)
		}
	}
	if len(named) > 0 {
		return named
	}
	if len(possible) > 1 {
		return showingCommand(possible, tool.Argv)
	}
	return possible
}

// showingCommand keeps the terminals whose screens show a command, or all of them if none comes to.
func showingCommand(entries []*manager.Entry, argv []string) []*manager.Entry {
	command := lettersOf("heed" + strings.Join(argv[min(1, len(argv)):], ""))
	command = command[:min(len(command), shownLength)]
	for deadline := time.Now().Add(paintPatience); time.Now().Before(deadline); time.Sleep(paintPoll) {
		showing := slices.DeleteFunc(slices.Clone(entries), func(entry *manager.Entry) bool {
			return !strings.Contains(lettersOf(strings.Join(entry.Terminal.Screen().Lines, "")), command)
		})
		if len(showing) > 0 {
			return showing
		}
	}
	return entries
}

// lettersOf keeps letters and digits, which neither quoting nor wrapping changes.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
