package review

import (
	"cmp"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
)

// workplace is where a terminal's agent works, or else the terminal.
type workplace struct {
	// folder is empty behind ssh and the like, which relay then names.
	folder, relay string
	// isAgents is set if the folder was read from a living agent.
	isAgents bool
}

func workplaceOf(status monitor.Status, info api.Terminal) workplace {
	folder, isLiving := status.WorkFolder()
	if folder == "" && status.Remote && status.Relay != "" {
		return workplace{relay: status.Relay}
	}
	return workplace{folder: cmp.Or(folder, info.Cwd), isAgents: isLiving}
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
