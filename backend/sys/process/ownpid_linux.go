package process

import (
	"os"
	"strings"
)

// OwnPID is the id by which a process knows itself. It differs from pid in a sandbox that numbers its own processes.
func OwnPID(pid int) int {
	status, _ := os.ReadFile(procPath(pid, "status"))
	for line := range strings.Lines(string(status)) {
		if list, found := strings.CutPrefix(line, "NSpid:"); found {
			if ids := numbers(strings.Fields(list)); len(ids) > 0 {
				return ids[len(ids)-1]
			}
		}
	}
	return pid
}
