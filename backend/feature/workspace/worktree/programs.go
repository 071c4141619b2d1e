package worktree

import (
	"context"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"heed/backend/session/loss"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/process"
)

// exitPatience is how long a closed terminal's background jobs get to end. One that ignores the hang-up stays.
const exitPatience = 2 * time.Second

// programs is what runs in a worktree.
type programs struct {
	// entries are the terminals that would close.
	entries []*manager.Entry
	// orphans work in the folder, and outlived the command in a tab that started them. Closing the tab would not reach them.
	orphans []process.Info
	// others names the programs that work in the folder, and that Heed has no right to end.
	others []string
}

// isEmpty reports whether there is nothing to end.
func (p programs) isEmpty() bool { return len(p.entries)+len(p.orphans) == 0 }

func (r *Remover) findPrograms() programs {
	if r.site.MovedTo != "" {
		return programs{}
	}
	found := programs{entries: r.terminalsToClose()}
	sessions := map[int]bool{}
	for _, entry := range r.Terminals.Entries() {
		if terminal := entry.Info(); !terminal.Exited {
			sessions[terminal.PID] = true
		}
	}
	for _, info := range loss.WorkingIn(r.site.Folder, r.losses.Caller) {
		// Each is asked for its own ancestors, since a list of Heed's descendants would be out of date by now.
		lineage := process.Lineage(info.PID)
		isHeeds := slices.ContainsFunc(lineage, func(ancestor process.Info) bool { return ancestor.PID == os.Getpid() || sessions[ancestor.PID] })
		switch {
		case len(lineage) == 0: // it has just ended
		case isHeeds && !slices.ContainsFunc(lineage, loss.IsSharedServer): // its terminal accounts for it
		case sessions[info.Session]:
			found.orphans = append(found.orphans, info)
		default:
			found.others = append(found.others, loss.Describe(info))
		}
	}
	return found
}

// terminalsToClose lists the workspace's terminals, and each other one in which a program works inside the folder.
func (r *Remover) terminalsToClose() []*manager.Entry {
	return slices.DeleteFunc(r.Terminals.Entries(), func(entry *manager.Entry) bool {
		return entry.Info().WorkspaceID != r.record.ID && !r.hasProgramInside(entry)
	})
}

// hasProgramInside passes over a shell at rest, which loses nothing with its folder, and over the job that asks for the removal.
func (r *Remover) hasProgramInside(entry *manager.Entry) bool {
	terminal := entry.Info()
	if terminal.Exited {
		return false
	}
	callers := process.Lineage(r.losses.Caller)
	inside := slices.DeleteFunc(loss.Family(terminal.PID), func(info process.Info) bool {
		isCallers := slices.ContainsFunc(callers, func(caller process.Info) bool { return caller.Group == info.Group })
		return isCallers || !r.worksInside(info)
	})
	if len(inside) == 1 && inside[0].PID == terminal.PID {
		// Only the first process is inside. It counts if it is a program, and not a shell whose jobs are elsewhere.
		return terminal.Running && entry.Terminal.ForegroundGroup() == terminal.PID
	}
	return len(inside) > 0 && len(r.losses.Programs(entry)) > 0
}

func (r *Remover) worksInside(info process.Info) bool {
	folder, err := process.Cwd(info.PID)
	return err == nil && r.site.Folder != "" && git.Within(r.site.Folder, folder)
}

// lossesOf says so when a terminal is not the workspace's, since the user will not look for it here.
func (r *Remover) lossesOf(entry *manager.Entry) []loss.Item {
	items := r.losses.Closing(entry)
	if entry.Info().WorkspaceID != r.record.ID {
		for i := range items {
			items[i].Text += " (its tab is outside this workspace, and closes too)"
		}
	}
	return items
}

// endPrograms closes the terminals and ends the orphans, and waits until they no longer write to the folder.
func (r *Remover) endPrograms(found programs) {
	ending := slices.Clone(found.orphans)
	for _, orphan := range found.orphans {
		_ = syscall.Kill(orphan.PID, syscall.SIGTERM) // it may have ended by itself
	}
	var closing sync.WaitGroup
	for _, entry := range found.entries {
		if terminal := entry.Info(); !terminal.Exited {
			ending = append(ending, loss.Family(terminal.PID)...)
		}
		r.Terminals.Close(entry)
		closing.Go(r.guard.Func(entry.Terminal.Close))
	}
	closing.Wait()
	patience, cancel := context.WithTimeout(r.life, exitPatience)
	defer cancel()
	for _, program := range ending {
		running, ended := context.WithCancel(patience)
		stopWatching := process.OnExit(program.PID, ended)
		<-running.Done()
		stopWatching()
	}
}
