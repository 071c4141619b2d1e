package standby

import (
	"errors"
	"slices"

	"heed/backend/sys/process"
)

// family lists the way from the terminal's first process down to the agent, and the rest of the agent's job.
// Parents come first, since a shell that saw its job stop would take the terminal back and run the next keys.
// A child in another group, such as a server that other terminals share, is left out.
func family(root, front, agentPID int) ([]int, error) {
	lineage := process.Lineage(agentPID)
	top := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == root })
	if top < 0 || lineage[0].Group != front || lineage[0].Stopped {
		return nil, errors.New("the agent is not in front")
	}
	var pids []int
	for _, info := range slices.Backward(lineage[1 : top+1]) {
		pids = append(pids, info.PID)
	}
	for _, info := range process.Job(agentPID, front) {
		pids = append(pids, info.PID)
	}
	return pids, nil
}
