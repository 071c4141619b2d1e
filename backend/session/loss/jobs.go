package loss

import (
	"slices"
	"time"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
)

// promptHelperLife tells the short commands that a prompt runs from jobs after `set +m`. Both share the shell's process group.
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
	if launch, _ := agent.Identify(info.Argv, info.Executable); !launch.Server {
		return false
	}
	parent, err := process.Inspect(info.Parent)
	return err == nil && parent.Session != info.Session
}

// Family lists a terminal's own processes: first the one with the given id, and each other after its parent.
func Family(pid int) []process.Info {
	root, err := process.Inspect(pid)
	if err != nil {
		return nil
	}
	members, isMember := []process.Info{root}, map[int]bool{pid: true}
	for _, info := range process.Descendants(pid) {
		if isMember[info.Parent] && !IsSharedServer(info) {
			members, isMember[info.PID] = append(members, info), true
		}
	}
	return members
}

// jobsBelow sorts a terminal's processes into jobs, by the groups that shells put them in. The terminal's own shell is no job.
func jobsBelow(rootPID int) []*job {
	family := Family(rootPID)
	if len(family) == 0 {
		return nil
	}
	root := family[0]
	var jobs []*job
	infos, jobOf := map[int]process.Info{root.PID: root}, map[int]*job{}
	if !agent.IsInteractiveShell(root.Argv) {
		jobOf[root.PID] = &job{leader: root}
		jobs = append(jobs, jobOf[root.PID])
	}
	for _, info := range family[1:] {
		parent, owner := infos[info.Parent], jobOf[info.Parent]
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

// inFront picks the job that has the terminal's foreground group, or nil.
// Of several that share the shell's own group, it is the newest, and only if the shell is busy.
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
