package daemon

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/workspace"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/loginenv"
)

func (d *Daemon) serveWorktrees() {
	d.handle("POST /api/workspaces/{workspace}/worktrees", withBody(d.addWorktree))
	d.handle("GET /api/workspaces/{workspace}/unsaved", d.withRemover(func(_ *http.Request, r *remover) (any, error) { return r.unsaved() }))
	d.handle("GET /api/workspaces/{workspace}/losses", d.withRemover(func(_ *http.Request, r *remover) (any, error) { return r.account() }))
	d.handle("DELETE /api/workspaces/{workspace}/worktree", d.withRemover(func(request *http.Request, r *remover) (any, error) {
		switch query := request.URL.Query(); {
		case query.Has("confirmed"):
			return noContent, r.removeConfirmed(query.Get("confirmed"))
		case query.Get("force") == "1":
			return noContent, r.removeAnyway()
		default:
			return noContent, r.removeIfNothingIsLost()
		}
	}))
}

// withRemover finds the route's worktree. No other request changes its repository's worktrees until next returns.
func (d *Daemon) withRemover(next func(*http.Request, *remover) (any, error)) handler {
	w := d.workspaces
	return func(r *http.Request) (any, error) {
		asked, release := d.whileRunning(r)
		defer release()
		record, site, err := w.registry.FindWorktree(r.PathValue("workspace"))
		if err != nil {
			return nil, err
		}
		turn, err := w.turns.take(asked, site.Repository)
		if err != nil {
			return nil, err
		}
		defer turn.end()
		// The wait may have been long.
		if record, site, err = w.registry.FindWorktree(record.ID); err != nil {
			return nil, err
		}
		caller, _ := peerOf(r)
		return next(r, &remover{
			workspaces: w, turn: turn, life: d.life, asked: asked, losses: d.lossesFor(r), caller: caller.pid, record: record, site: site,
		})
	}
}

// addWorktree makes all of branch, worktree, workspace and terminal, or none. The branch starts
// from origin, even if that is a worktree itself; the rest is taken from its repository's workspace.
// If the caller goes, git and its hooks are stopped.
func (d *Daemon) addWorktree(r *http.Request, request api.NewWorktree) (any, error) {
	w := d.workspaces
	asked, release := d.whileRunning(r)
	defer release()
	origin, err := w.registry.Find(r.PathValue("workspace"))
	if err != nil {
		return nil, err
	}
	repository := git.RepositoryOf(origin.Folder)
	turn, err := w.turns.take(asked, repository)
	if err != nil {
		return nil, err
	}
	defer turn.end()
	w.settleAbandoned(repository)
	parent := origin
	if original, err := w.registry.Find(origin.ParentID); err == nil {
		parent = original
	}
	plan, err := w.git.Until(asked).PlanWorktree(origin.Folder, parent.Folder, strings.TrimSpace(request.Branch), w.worktreeRoots())
	if err != nil {
		return nil, err
	}
	terminal, err := d.firstTerminal(parent, plan, request)
	if err != nil {
		return nil, err
	}
	change := workspace.Unfinished{Stage: workspace.Making, Removal: git.NewRemoval(plan.Worktree), Workspace: workspace.Record{
		ID: manager.NewID(), Name: plan.Name, ParentID: parent.ID, Folder: filepath.Join(plan.Root, strings.TrimPrefix(origin.Folder, plan.Source)),
	}}
	if err := w.registry.Begin(change); err != nil {
		return nil, err
	}
	change.Removal.Worktree, err = w.git.Until(asked).AddWorktree(plan)
	if r.Context().Err() != nil {
		d.problems.set(problemOf(change), w.abandon(change))
		return nil, r.Context().Err()
	}
	if err != nil {
		return nil, errors.Join(err, w.takeBack(change)) // a failing post-checkout hook leaves the worktree behind
	}
	made, err := w.adopt(change)
	if err != nil {
		return nil, errors.Join(err, w.takeBack(change))
	}
	terminal.Cwd, terminal.Workspace = made.Folder, made.ID
	entry, err := w.terminals.Open(terminal)
	if err != nil {
		return nil, errors.Join(err, w.remove(made.ID), w.takeBack(change))
	}
	_ = w.registry.End(change) // the next start finds it finished
	return api.Worktree{Workspace: made, Terminal: entry.Info()}, nil
}

// worktreeRoots lists the folders of Heed's worktrees, including those that were deleted by hand.
func (w *workspaces) worktreeRoots() (roots []string) {
	for _, known := range w.registry.List() {
		roots = append(roots, known.Worktree)
	}
	for _, change := range w.registry.Unfinished() {
		roots = append(roots, change.Removal.Worktree.Root)
	}
	return roots
}

// firstTerminal asks for the terminal that sets a worktree up and starts its agent.
func (d *Daemon) firstTerminal(parent workspace.Record, plan git.Plan, request api.NewWorktree) (api.NewTerminal, error) {
	environment := d.terminals.Environment
	shell, err := loginenv.Shell(d.config.Settings().Shell, environment.Inherited)
	if err != nil {
		return api.NewTerminal{}, apierr.Invalid("%w", err)
	}
	start, err := workspace.PrepareStart(shell[0], environment.ScriptFolder, parent.Setup, request.Run)
	start.Env["HEED_REPOSITORY"] = plan.Source
	if original, found := git.Locate(parent.Folder); found {
		start.Env["HEED_REPOSITORY"] = original.Root
	}
	return api.NewTerminal{Run: start.Line, Env: start.Env, DesktopEnv: request.DesktopEnv}, err
}

// adopt gives a new worktree its workspace. That may be one package of a large repository, if the branch has it.
func (w *workspaces) adopt(change workspace.Unfinished) (api.Workspace, error) {
	record := change.Workspace
	record.Worktree = &change.Removal.Worktree
	if info, err := os.Stat(record.Folder); err != nil || !info.IsDir() {
		record.Folder = record.Worktree.Root
	}
	if _, exists := w.registry.Describe(record.ParentID); !exists {
		record.ParentID = ""
	}
	return w.create(record)
}

// abandon takes back a worktree whose caller has gone. One in which someone has begun to work stays, as a workspace.
// Ignored files do not count as work, since they are what a hook that installs packages leaves.
func (w *workspaces) abandon(change workspace.Unfinished) error {
	if site, err := git.Find(change.Removal.Worktree, nil); err == nil && site.IsCheckedOut() {
		survey, err := w.git.Survey(site)
		hasWork := slices.ContainsFunc(survey.Losses, func(found git.Loss) bool { return found.Kind != api.LossIgnored })
		if err != nil || hasWork {
			return w.keep(change)
		}
	}
	return w.takeBack(change)
}

func (w *workspaces) takeBack(change workspace.Unfinished) error {
	if err := w.git.TakeBack(change.Removal); err != nil {
		return err
	}
	return w.registry.End(change)
}
