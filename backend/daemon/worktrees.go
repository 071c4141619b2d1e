package daemon

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/git"
	"heed/backend/process"
	"heed/backend/refusal"
	"heed/backend/workspace"
)

// closingPatience outlasts the grace that a closed terminal's programs get.
const closingPatience = 10 * time.Second

func (d *Daemon) serveWorktrees() {
	w := d.workspaces
	d.handle("POST /api/workspaces/{workspace}/worktrees", withWorkspaceAndBody(w, w.addWorktree))
	d.handle("GET /api/workspaces/{workspace}/unsaved", w.withWorktree(func(_ *http.Request, record workspace.Record) (any, error) {
		return w.git.Unsaved(*record.Worktree)
	}))
	d.handle("DELETE /api/workspaces/{workspace}/worktree", w.withWorktree(func(r *http.Request, record workspace.Record) (any, error) {
		return noContent, w.removeWorktree(d.life, record, r.URL.Query().Get("force") == "1")
	}))
}

func (w *workspaces) withWorktree(next func(*http.Request, workspace.Record) (any, error)) handler {
	return w.withRecord(func(r *http.Request, record workspace.Record) (any, error) {
		if record.Worktree == nil {
			return nil, refusal.Invalid("the workspace %q is not a worktree that Heed made", record.Name)
		}
		return next(r, record)
	})
}

// addWorktree makes all of branch, worktree, workspace and terminal, or none.
func (w *workspaces) addWorktree(parent workspace.Record, request api.NewWorktree) (any, error) {
	w.changingWorktrees.Lock()
	defer w.changingWorktrees.Unlock()
	if repository, err := w.registry.Find(parent.ParentID); err == nil {
		parent = repository
	}
	branch := strings.TrimSpace(request.Branch)
	tree, err := w.git.AddWorktree(parent.Folder, branch)
	if err != nil {
		return nil, err
	}
	made, err := w.create(workspace.Record{Name: branch, Folder: counterpart(parent.Folder, tree), ParentID: parent.ID, Worktree: &tree})
	if err != nil {
		return nil, errors.Join(err, w.git.RemoveWorktree(tree))
	}
	entry, err := w.terminals.Open(api.NewTerminal{
		Cwd: made.Folder, Workspace: made.ID, Run: workspace.StartLine(parent.Setup, request.Run),
		Env: map[string]string{"HEED_REPOSITORY": tree.Source}, DesktopEnv: request.DesktopEnv,
	})
	if err != nil {
		return nil, errors.Join(err, w.git.RemoveWorktree(tree), w.remove(made.ID))
	}
	return api.Worktree{Workspace: made, Terminal: entry.View()}, nil
}

// counterpart is the worktree's copy of folder, which may be one package of a large repository.
func counterpart(folder string, tree git.Worktree) string {
	path := filepath.Join(tree.Root, strings.TrimPrefix(folder, tree.Source))
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return tree.Root
	}
	return path
}

func (w *workspaces) removeWorktree(ctx context.Context, record workspace.Record, force bool) error {
	w.changingWorktrees.Lock()
	defer w.changingWorktrees.Unlock()
	if err := w.checkRemovable(record, force); err != nil {
		return err
	}
	w.closeTerminals(ctx, record.ID)
	// A program may have saved something as it ended.
	if err := w.checkRemovable(record, force); err != nil {
		return err
	}
	if err := w.git.RemoveWorktree(*record.Worktree); err != nil {
		return err
	}
	return w.remove(record.ID)
}

func (w *workspaces) checkRemovable(record workspace.Record, force bool) error {
	if err := record.Worktree.CheckUnlocked(); err != nil || force {
		return err
	}
	work, err := w.git.Unsaved(*record.Worktree)
	var risks []string
	if len(work.Uncommitted) > 0 {
		risks = append(risks, "uncommitted files ("+strings.Join(work.Uncommitted, ", ")+")")
	}
	if len(work.Unmerged) > 0 {
		risks = append(risks, "unmerged commits ("+strings.Join(work.Unmerged, "; ")+")")
	}
	if len(risks) > 0 {
		return refusal.Conflict("the worktree %q holds %s", record.Name, strings.Join(risks, " and "))
	}
	return err
}

// closeTerminals closes a workspace's terminals, and waits so that they no longer write to its folder.
func (w *workspaces) closeTerminals(ctx context.Context, workspaceID string) {
	ctx, cancel := context.WithTimeout(ctx, closingPatience)
	defer cancel()
	var endings []context.Context
	for _, entry := range w.terminals.Entries() {
		view := entry.View()
		if view.WorkspaceID != workspaceID {
			continue
		}
		if !view.Exited {
			for _, pid := range []int{view.PID, entry.Terminal.ForegroundGroup()} {
				ending, ended := context.WithCancel(ctx)
				defer process.OnExit(pid, ended)()
				endings = append(endings, ending)
			}
		}
		w.terminals.Close(entry)
	}
	for _, ending := range endings {
		<-ending.Done()
	}
}
