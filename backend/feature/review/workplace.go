package review

import (
	"cmp"
	"path/filepath"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

// workplace is where a terminal's agent works, or else the terminal.
type workplace struct {
	// folder is empty behind ssh and the like, which relay then names.
	folder, relay string
	// isAgents is set if the folder was read from a living agent.
	isAgents bool
}

// workplaceOf asks the system for the agent's folder, since a status does not follow Claude Code into a worktree that it makes.
func workplaceOf(status monitor.Status, info api.Terminal) workplace {
	pid, known := status.LocalAgent()
	switch {
	case pid == 0 && status.Remote && status.Relay != "":
		return workplace{relay: status.Relay}
	case pid == 0:
		return workplace{folder: info.Cwd}
	}
	argv := status.AgentArgv
	if status.InPane.PID != 0 {
		argv = status.InPane.Argv
	}
	launch, _ := agent.Identify(argv, "")
	current, err := process.Cwd(pid)
	found := workplace{folder: launch.Folder, isAgents: err == nil}
	if !filepath.IsAbs(found.folder) {
		found.folder = filepath.Join(cmp.Or(current, known, info.Cwd), launch.Folder)
	}
	return found
}

// workplace is the terminal's at this moment.
func (t *terminal) workplace() workplace {
	return workplaceOf(t.entry.Monitor.Status(), t.entry.Info())
}

// locate finds the checkout of a workplace. Its repository is held until release.
func (t *terminal) locate(where workplace) (c *checkout, release func(), err error) {
	if where.relay != "" {
		return nil, nil, apierr.Conflict("this terminal works through %s, where Heed cannot see the files", where.relay)
	}
	if c, release, err = t.service.locate(where.folder); err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.root = c.Root
	}
	return c, release, err
}
