package loss

import (
	"slices"
	"time"

	"heed/backend/agent"
	"heed/backend/process"
)

// promptHelperLife is longer than the commands run that a prompt starts. They share the shell's group, as do jobs after `set +m`.
const promptHelperLife = time.Second

// job is a program that the user started, with all that it has started in turn.
type job struct {
	leader  process.Info
	members []process.Info
	// startedFrom is the job of the shell that started this one, if that is not the terminal's own.
	startedFrom *job
	// isUngrouped says that it has no process group of its own, as when job control is off.
	isUngrouped bool
}

func (j *job) hasEnded() bool {
	return !slices.ContainsFunc(append([]process.Info{j.leader}, j.members...), func(info process.Info) bool {
		_, err := process.Inspect(info.PID)
		return err == nil
	})
}

// IsSharedServer reports whether a process serves the agents of many terminals. It has left the
// session of the one that started it, so neither it nor what it runs belongs to that terminal.
func IsSharedServer(info process.Info) bool {
	launch, _ := agent.Identify(info.Argv, info.Executable)
	parent, err := process.Inspect(info.Parent)
	return launch.Server && err == nil && parent.Session != info.Session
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
		parent, isKnown := infos[info.Parent]
		if !isKnown || IsSharedServer(info) {
			continue
		}
		owner := jobOf[info.Parent]
		// What has a session of its own, such as a prompt's helper, is no job of this terminal.
		switch {
		case !agent.IsInteractiveShell(parent.Argv) || info.Session != root.Session:
		case info.Group != parent.Group:
			at := slices.IndexFunc(jobs, func(j *job) bool { return j.leader.Group == info.Group })
			if at < 0 {
				at, jobs = len(jobs), append(jobs, &job{leader: info, startedFrom: owner})
			}
			owner = jobs[at]
		case owner == nil && info.Group == root.Group && !agent.IsInteractiveShell(info.Argv) && time.Since(info.Started) > promptHelperLife:
			owner = &job{leader: info, isUngrouped: true}
			jobs = append(jobs, owner)
		}
		infos[info.PID], jobOf[info.PID] = info, owner
		if owner != nil && owner.leader.PID != info.PID {
			owner.members = append(owner.members, info)
		}
	}
	return jobs
}

// inFront picks the job that has the terminal's foreground group, or nil. Of several that share the shell's group it is the newest, if the shell is busy.
func inFront(jobs []*job, group int, isBusy bool) (front *job) {
	for _, j := range jobs {
		switch {
		case j.leader.Group != group:
		case !j.isUngrouped:
			return j
		case isBusy && (front == nil || j.leader.Started.After(front.leader.Started)):
			front = j
		}
	}
	return front
}

// JobLeaders lists the first process of each job of the terminal whose own first process is rootPID, but for the job of caller.
func JobLeaders(rootPID, caller int) (leaders []process.Info) {
	for _, j := range jobsBelow(rootPID) {
		if j.leader.PID != caller {
			leaders = append(leaders, j.leader)
		}
	}
	return leaders
}
