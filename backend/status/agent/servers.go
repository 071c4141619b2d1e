package agent

import (
	"slices"

	"heed/backend/sys/process"
)

// RunningServers lists the process ids of the agent's shared servers. It reads every process, so it is for rare questions.
func (p *Provider) RunningServers() []int {
	return slices.DeleteFunc(process.All(), func(pid int) bool {
		info, _ := process.Inspect(pid)
		launch, _ := Identify(info.Argv, info.Executable)
		return !launch.Server || launch.Provider != p
	})
}
