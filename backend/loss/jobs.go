package loss

import (
	"slices"

	"heed/backend/agent"
	"heed/backend/process"
)

// job is a program that the user started, with all that it has started in turn.
type job struct {
	leader  process.Info
	members []process.Info
	// startedFrom is the job of the shell that started this one, if that is not the terminal's own.
	startedFrom *job
}

// jobsBelow sorts a terminal's processes into jobs, by the groups that shells put them in. The terminal's own shell is no job.
func jobsBelow(rootPID int) []*job {
	root, err := process.Inspect(rootPID)
	if err != nil {
		return nil
	}
	var jobs []*job
	infos, jobOf := map[int]process.Info{root.PID: root}, map[int]*job{}
	if !agent.IsInteractiveShell(root.Argv) {
		jobOf[root.PID] = &job{leader: root}
		jobs = append(jobs, jobOf[root.PID])
	}
	for _, info := range process.Descendants(root.PID) {
		parent, owner := infos[info.Parent], jobOf[info.Parent]
		// What has a session of its own, such as a prompt's helper, is no job of this terminal.
		if agent.IsInteractiveShell(parent.Argv) && info.Group != parent.Group && info.Session == root.Session {
			at := slices.IndexFunc(jobs, func(j *job) bool { return j.leader.Group == info.Group })
			if at < 0 {
				at, jobs = len(jobs), append(jobs, &job{leader: info, startedFrom: owner})
			}
			owner = jobs[at]
		}
		infos[info.PID], jobOf[info.PID] = info, owner
		if owner != nil && owner.leader.PID != info.PID {
			owner.members = append(owner.members, info)
		}
	}
	return jobs
}
