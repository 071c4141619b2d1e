package worktree

import (
	"context"
	"errors"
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
	"heed/backend/sys/lookup"
)

// Add makes all of branch, worktree, workspace and terminal, or none. Without a base, the branch starts from the workspace
// that reference names, even if that is a worktree itself; the rest is taken from its repository's workspace.
// When ctx ends, the caller has gone, and git and its hooks are stopped.
func (s *Service) Add(ctx context.Context, reference string, request api.NewWorktree) (api.Worktree, error) {
	wanted, release := s.untilStop(ctx)
	defer release()
	base, err := s.Registry.Find(reference)
	if err != nil {
		return api.Worktree{}, err
	}
	end, err := s.requests.begin(base.Folder)
	if err != nil {
		return api.Worktree{}, err
	}
	defer end()
	parent := base
	if original, err := s.Registry.Find(base.ParentID); err == nil {
		parent = original
	}
	repository, err := repositoryOf(base.Folder)
	if err == nil {
		_, err = repositoryOf(parent.Folder) // the worktree goes beside that one
	}
	if err != nil {
		return api.Worktree{}, err
	}
	lock, err := s.locks.acquire(wanted, repository)
	if err != nil {
		return api.Worktree{}, err
	}
	defer lock.release()
	s.recoverRepository(repository)

	plan, err := s.Git.Until(wanted).PlanWorktree(base.Folder, parent.Folder, strings.TrimSpace(request.Branch), request.Base, s.worktreeRoots())
	if err != nil {
		return api.Worktree{}, err
	}
	terminal, err := s.firstTerminal(parent, plan, request)
	if err != nil {
		return api.Worktree{}, err
	}
	folder := filepath.Join(plan.Root, strings.TrimPrefix(base.Folder, plan.Source))
	change := workspace.Unfinished{
		Stage:     workspace.Making,
		Removal:   git.NewRemoval(plan.Worktree),
		Workspace: workspace.Record{ID: manager.NewID(), Name: plan.Name, ParentID: parent.ID, Folder: folder},
	}
	if err := s.Registry.Begin(change); err != nil {
		return api.Worktree{}, err
	}

	change.Removal.Worktree, err = s.Git.Until(wanted).AddWorktree(plan)
	if ctx.Err() != nil {
		s.Report(problemOf(change), s.abandon(change))
		return api.Worktree{}, ctx.Err()
	}
	if err != nil {
		return api.Worktree{}, errors.Join(err, s.takeBack(change)) // a failing post-checkout hook leaves the worktree behind
	}
	return s.open(change, terminal)
}

// repositoryOf fails for a folder or a repository that hangs, before any work on it can.
func repositoryOf(folder string) (string, error) {
	repository, err := lookup.Ask("repository", folder, lookup.LongPatience, git.RepositoryOf)
	if err != nil {
		return "", apierr.Conflict("cannot open the folder %s: %w", folder, err)
	}
	return repository, nil
}

// open gives a worktree that git has made its workspace and its terminal, or takes it back.
func (s *Service) open(change workspace.Unfinished, terminal api.NewTerminal) (api.Worktree, error) {
	made, err := s.createWorkspace(change)
	if err != nil {
		return api.Worktree{}, errors.Join(err, s.takeBack(change))
	}
	terminal.Cwd = made.Folder
	terminal.Workspace = made.ID
	entry, err := s.Terminals.Open(terminal)
	if err != nil {
		return api.Worktree{}, errors.Join(err, s.Workspaces.RemoveByID(made.ID), s.takeBack(change))
	}
	_ = s.Registry.End(change) // the next start finds it finished
	return api.Worktree{Workspace: made, Terminal: entry.Info()}, nil
}

// worktreeRoots lists the folders of Heed's worktrees, including those that were deleted by hand.
func (s *Service) worktreeRoots() (roots []string) {
	for _, known := range s.Registry.List() {
		roots = append(roots, known.Worktree)
	}
	for _, change := range s.Registry.Unfinished() {
		roots = append(roots, change.Removal.Worktree.Root)
	}
	return roots
}

// firstTerminal asks for the terminal that sets a worktree up and starts its agent.
func (s *Service) firstTerminal(parent workspace.Record, plan git.Plan, request api.NewWorktree) (api.NewTerminal, error) {
	environment := s.Terminals.Environment
	shell, err := loginenv.Shell(s.Settings().Shell, environment.Inherited)
	if err != nil {
		return api.NewTerminal{}, apierr.Invalid("%w", err)
	}
	start, err := prepareStart(shell[0], environment.ScriptFolder, parent.Setup, request.Run)
	start.Env["HEED_REPOSITORY"] = plan.Source
	if original, found := git.Locate(parent.Folder); found {
		start.Env["HEED_REPOSITORY"] = original.Root
	}
	return api.NewTerminal{Run: start.Line, Env: start.Env, DesktopEnv: request.DesktopEnv}, err
}

// createWorkspace gives a new worktree its workspace. That may be one package of a large repository, if the branch has it.
func (s *Service) createWorkspace(change workspace.Unfinished) (api.Workspace, error) {
	record := change.Workspace
	record.Worktree = &change.Removal.Worktree
	if info, err := os.Stat(record.Folder); err != nil || !info.IsDir() {
		record.Folder = record.Worktree.Root
	}
	if !s.Registry.Has(record.ParentID) {
		record.ParentID = ""
	}
	return s.Workspaces.Create(record)
}

// abandon takes back a worktree whose caller has gone. One in which someone has begun to work stays, as a workspace.
// Ignored files do not count as work, since they are what a hook that installs packages leaves.
func (s *Service) abandon(change workspace.Unfinished) error {
	site, err := git.Find(change.Removal.Worktree, nil)
	if errors.Is(err, git.ErrUnreadable) {
		return err
	}
	if err == nil && site.IsCheckedOut() {
		survey, err := s.Git.Survey(site)
		hasWork := slices.ContainsFunc(survey.Losses, func(found git.Loss) bool { return found.Kind != api.LossIgnored })
		if err != nil || hasWork {
			return s.keep(change)
		}
	}
	return s.takeBack(change)
}

// keep ends a change by listing its worktree as a workspace, with no terminal.
func (s *Service) keep(change workspace.Unfinished) error {
	if _, err := s.createWorkspace(change); err != nil {
		return err
	}
	return s.Registry.End(change)
}

// takeBack ends a change by deleting what it has made.
func (s *Service) takeBack(change workspace.Unfinished) error {
	if err := s.Git.TakeBack(change.Removal); err != nil {
		return err
	}
	return s.Registry.End(change)
}
