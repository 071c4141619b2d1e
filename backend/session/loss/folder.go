package loss

import (
	"fmt"
	"slices"

	"heed/backend/sys/git"
	"heed/backend/sys/process"
)

// WorkingIn lists the processes whose working folder lies in folder, but for the job of caller and what started it.
func WorkingIn(folder string, caller int) (inside []process.Info) {
	if folder == "" {
		return nil
	}
	callers := process.Lineage(caller)
	for _, pid := range process.All() {
		if cwd, err := process.Cwd(pid); err != nil || !git.Within(folder, cwd) {
			continue
		}
		info, err := process.Inspect(pid)
		isCallers := slices.ContainsFunc(callers, func(other process.Info) bool { return other.PID == pid })
		isCallersJob := len(callers) > 0 && callers[0].Group == info.Group && callers[0].Parent == info.Parent
		if err == nil && len(info.Argv) > 0 && !isCallers && !isCallersJob {
			inside = append(inside, info)
		}
	}
	return inside
}

// Describe names a process that the user may have to find by its id.
func Describe(info process.Info) string {
	return fmt.Sprintf("%s (process %d)", commandOf(info), info.PID)
}

// LeftRunning names processes that outlived the command that started them. Their children go unnamed.
func LeftRunning(strays []process.Info) (items []Item) {
	for _, info := range strays {
		if !slices.ContainsFunc(strays, func(other process.Info) bool { return other.PID == info.Parent }) {
			items = append(items, program(Describe(info)+", left running by a command in a tab", identityOf(info)))
		}
	}
	return items
}
