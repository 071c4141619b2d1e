package hookcall

import (
	"encoding/json"
	"os"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
	"heed/backend/sys/shell"
)

// These keep the list small, whatever prompt an agent has among its arguments.
const (
	maxAncestors = 32
	maxWords     = 64
	maxWordBytes = 512
)

// ancestors describes the processes from this one's parent up to the end of its agent's group.
// A daemon that takes the event late cannot ask the system for them, since this process has then gone.
func ancestors(agentID string) []byte {
	var listed []process.Info
	agentGroup := -1
	for pid := os.Getppid(); pid > 0 && len(listed) < maxAncestors; {
		info, err := process.Inspect(pid)
		if err != nil || agentGroup >= 0 && info.Group != agentGroup {
			break
		}
		if isAgent(info, agentID) {
			agentGroup = info.Group
		}
		info.Argv = info.Argv[:min(len(info.Argv), maxWords)]
		for i, word := range info.Argv {
			info.Argv[i] = word[:min(len(word), maxWordBytes)]
		}
		listed, pid = append(listed, info), info.Parent
	}
	encoded, _ := json.Marshal(listed)
	return encoded
}

// isAgent settles the usual cases, the agent by its name and the shell that it ran the hook in, without Identify.
// That builds every agent's tables first, which takes a tenth of a hook's time.
func isAgent(info process.Info, agentID string) bool {
	at := agent.ProgramIndex(info.Argv)
	if at < 0 || shell.Is(info.Argv[at]) {
		return false
	}
	if agent.ProgramName(info.Argv[at]) == agentID {
		return true
	}
	_, isKnown := agent.Identify(info.Argv, info.Executable)
	return isKnown
}
