package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"heed/backend/daemon/manager"
	"heed/backend/git"
	"heed/backend/loss"
	"heed/backend/process"
)

// stragglerPatience is how long a closed terminal's background jobs get to end. One that ignores the hang-up stays.
const stragglerPatience = 2 * time.Second

// terminalsToClose lists the workspace's terminals, and each other one in which a program works inside the folder.
func (r *remover) terminalsToClose() []*manager.Entry {
	if r.site.MovedTo != "" {
		return nil
	}
	return slices.DeleteFunc(r.terminals.Entries(), func(entry *manager.Entry) bool {
		return entry.View().WorkspaceID != r.record.ID && !r.hasProgramInside(entry)
	})
}

// hasProgramInside passes over a shell at rest, which loses nothing with its folder, and over the job that asks for the removal.
func (r *remover) hasProgramInside(entry *manager.Entry) bool {
	view := entry.View()
	if view.Exited {
		return false
	}
	callers := process.Lineage(r.caller)
	inside := slices.DeleteFunc(family(view.PID), func(info process.Info) bool {
		isCallers := slices.ContainsFunc(callers, func(caller process.Info) bool { return caller.Group == info.Group })
		return isCallers || !r.worksInside(info)
	})
	if len(inside) == 1 && inside[0].PID == view.PID {
		// Only the first process is inside. It counts if it is a program, and not a shell whose jobs are elsewhere.
		return view.Running && entry.Terminal.ForegroundGroup() == view.PID
	}
	return len(inside) > 0 && len(r.losses.Programs(entry)) > 0
}

func (r *remover) worksInside(info process.Info) bool {
	folder, err := process.Cwd(info.PID)
	return err == nil && r.site.Folder != "" && git.Within(r.site.Folder, folder)
}

func family(pid int) []process.Info {
	root, err := process.Inspect(pid)
	if err != nil {
		return nil
	}
	return append([]process.Info{root}, process.Descendants(pid)...)
}

// lossesOf says so when a terminal is not the workspace's, since the user will not look for it here.
func (r *remover) lossesOf(entry *manager.Entry) []loss.Item {
	items := r.losses.Closing(entry)
	if entry.View().WorkspaceID != r.record.ID {
		for i := range items {
			items[i].Text += " (its tab is outside this workspace, and closes too)"
		}
	}
	return items
}

// programsOutsideHeed names the programs that work in the folder, and that Heed has no right to end.
func (r *remover) programsOutsideHeed() (names []string) {
	known := map[int]bool{os.Getpid(): true}
	for _, info := range slices.Concat(process.Descendants(os.Getpid()), process.Lineage(r.caller)) {
		known[info.PID] = true
	}
	for _, info := range process.Descendants(1) {
		if !known[info.PID] && len(info.Argv) > 0 && r.worksInside(info) {
			names = append(names, fmt.Sprintf("%s (process %d)", filepath.Base(info.Argv[0]), info.PID))
		}
	}
	return names
}

// closeTerminals waits until their programs no longer write to the folder.
func (r *remover) closeTerminals(entries []*manager.Entry) {
	var programs []process.Info
	var closing sync.WaitGroup
	for _, entry := range entries {
		if view := entry.View(); !view.Exited {
			programs = append(programs, family(view.PID)...)
		}
		r.terminals.Close(entry)
		closing.Go(entry.Terminal.Close)
	}
	closing.Wait()
	patience, cancel := context.WithTimeout(r.life, stragglerPatience)
	defer cancel()
	for _, program := range programs {
		ending, ended := context.WithCancel(patience)
		stopWatching := process.OnExit(program.PID, ended)
		<-ending.Done()
		stopWatching()
	}
}
