package hookcall

import (
	"encoding/json"
	"os"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
)

// These keep the list small, whatever prompt an agent has among its arguments.
const (
	maxAncestors = 32
	maxWords     = 64
	maxWordBytes = 512
)

// ancestors describes the processes from this one's parent up to the end of its agent's group.
// A daemon that takes the event late cannot ask the system for them, since this process has then gone.
func ancestors() []byte {
	var listed []process.Info
	agentGroup := -1
	for pid := os.Getppid(); pid > 0 && len(listed) < maxAncestors; {
		info, err := process.Inspect(pid)
		if err != nil || agentGroup >= 0 && info.Group != agentGroup {
			break
		}
		if _, isAgent := agent.Identify(info.Argv, info.Executable); isAgent {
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
