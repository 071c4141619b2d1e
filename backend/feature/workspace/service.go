// Package workspace keeps the workspaces: named folders that group tabs, and show their most urgent mark.
// Registry is the stored list, and Service joins it to the open terminals and to git's branches.
// Making and removing worktrees is package worktree's. Neither knows HTTP or any other feature.
package workspace

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/guard"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
)

const (
	// branchPatience leaves the watcher time to give up on a folder that hangs.
	branchPatience = 2 * lookup.Patience
	// startPatience is short, since every terminal waits for the daemon's start.
	startPatience = 200 * time.Millisecond
)

// Service is safe for concurrent use. A reference is a workspace's id, name or a unique prefix of its id.
type Service struct {
	registry  *Registry
	terminals *manager.Manager
	branches  *git.Watcher
	worktrees *worktreeTracker
	// opening keeps a double click from giving one worktree two workspaces.
	opening sync.Mutex
}

// NewService subscribes to the terminals. Report raises a problem, or clears it with nil.
func NewService(registry *Registry, terminals *manager.Manager, repositories *git.Git, report func(problem string, cause error)) *Service {
	s := &Service{registry: registry, terminals: terminals}
	s.worktrees = newWorktreeTracker(s, repositories, guard.New("the tracker of worktrees", report))
	s.branches = repositories.NewWatcher(func(branches map[string]string, fault error) {
		registry.SetBranches(branches)
		s.worktrees.lookSoon()
		report("watch-branches", fault)
	}, guard.New("the watcher of branches", report))
	s.branches.Also = s.worktrees.filesOf
	terminals.Subscribe(manager.Subscriber{Changed: s.terminalChanged})
	return s
}

// Stop ends the watching of branches.
func (s *Service) Stop() { s.branches.Close() }

// List reads the branches first, so that a script that has just run git is not ahead of the file events.
func (s *Service) List() []api.Workspace {
	s.readBranches(branchPatience)
	s.LookAtWorktrees()
	return s.registry.List()
}

// Get describes one workspace.
func (s *Service) Get(reference string) (api.Workspace, error) {
	record, err := s.registry.Find(reference)
	return s.describe(record.ID), err
}

// Add makes a workspace of a folder, or of a terminal's project.
func (s *Service) Add(request api.NewWorkspace) (api.Workspace, error) {
	hasFolder := request.Folder != ""
	hasTerminal := request.FromTerminal != ""
	if hasFolder == hasTerminal {
		return api.Workspace{}, apierr.Invalid("a workspace needs either a folder or a terminal to take one from")
	}
	if hasTerminal {
		return s.addFromTerminal(request)
	}
	named := lookup.Mend(s.expandHome(request.Folder))
	folder, err := realFolder(named)
	if err != nil {
		return api.Workspace{}, err
	}
	// A script that is run again finds the workspace that it added.
	for _, known := range s.registry.Records() {
		if known.Name == strings.TrimSpace(request.Name) && known.Folder == folder {
			return s.describe(known.ID), nil
		}
	}
	return s.Create(Record{Name: request.Name, Folder: named})
}

// addFromTerminal moves a tab to the workspace of its project, which it makes unless there is one and no other name is given.
func (s *Service) addFromTerminal(request api.NewWorkspace) (api.Workspace, error) {
	entry, err := s.terminals.Find(request.FromTerminal)
	if err != nil {
		return api.Workspace{}, err
	}
	terminal := entry.Info()
	folder, err := lookup.Ask("project", terminal.Cwd, lookup.LongPatience, projectOf)
	if err != nil {
		return api.Workspace{}, apierr.Conflict("cannot open the folder %s: %w", terminal.Cwd, err)
	}
	target := s.existing(folder, strings.TrimSpace(request.Name), terminal.WorkspaceID)
	if target.ID == "" {
		if target, err = s.Create(Record{Name: request.Name, Folder: nameAbove(terminal.Cwd, folder)}); err != nil {
			return api.Workspace{}, err
		}
	}
	return target, s.terminals.ChangeTab(terminal.TabID, api.TabChange{WorkspaceID: &target.ID})
}

func projectOf(folder string) string {
	checkout, _ := git.Locate(folder)
	return cmp.Or(checkout.Root, git.RealPath(folder))
}

// nameAbove names a real folder by the way that leads through it to another, if that way does.
func nameAbove(way, folder string) string {
	for ; way != filepath.Dir(way); way = filepath.Dir(way) {
		if realPath(way) == folder {
			return way
		}
	}
	return folder
}

// existing finds a workspace of folder, with this name if one is given: the preferred one, or else the first.
func (s *Service) existing(folder, name, preferredID string) (found api.Workspace) {
	for _, known := range s.registry.Records() {
		nameFits := name == "" || name == known.Name
		if known.Folder != folder || !nameFits {
			continue
		}
		if found.ID == "" || known.ID == preferredID {
			found = s.describe(known.ID)
		}
	}
	return found
}

// Create stores a record, under a new id if it has none.
func (s *Service) Create(record Record) (api.Workspace, error) {
	record.ID = cmp.Or(record.ID, manager.NewID())
	if err := s.registry.Add(record); err != nil {
		return api.Workspace{}, err
	}
	s.readBranches(branchPatience)
	return s.describe(record.ID), nil
}

// Change renames a workspace or sets its set-up command.
func (s *Service) Change(reference string, change api.WorkspaceChange) (api.Workspace, error) {
	record, err := s.registry.Find(reference)
	if err != nil {
		return api.Workspace{}, err
	}
	err = s.registry.Change(record.ID, change)
	return s.describe(record.ID), err
}

// Remove forgets a workspace. Its tabs and its folder stay.
func (s *Service) Remove(reference string) error {
	record, err := s.registry.Find(reference)
	if err != nil {
		return err
	}
	return s.RemoveByID(record.ID)
}

// RemoveByID is Remove for a workspace that may be gone already.
func (s *Service) RemoveByID(id string) error {
	defer s.reconcile(0)
	return s.registry.Remove(id)
}

// Restore follows the return of the tabs. It reads the branches, so that the first client is not told that there are none.
func (s *Service) Restore() { s.reconcile(startPatience) }

// reconcile brings the tabs and the branches into line with the list of workspaces. Branches that take longer than patience come later.
func (s *Service) reconcile(patience time.Duration) {
	for _, entry := range s.terminals.Entries() {
		s.leaveIfGone(entry)
	}
	s.readBranches(patience)
}

func (s *Service) terminalChanged(change manager.Change) {
	if change.Closed {
		s.registry.Forget(change.Terminal.ID)
		if record, err := s.registry.Find(change.Terminal.WorkspaceID); err == nil && record.isOtherWorktree() {
			s.worktrees.lookSoon() // only this tab may have kept the workspace
		}
		return
	}
	s.registry.Observe(change.Terminal)
	if change.Terminal.WorkspaceID != change.Previous.WorkspaceID {
		s.leaveIfGone(change.Entry)
	}
}

// leaveIfGone takes a terminal out of a workspace that no longer exists.
func (s *Service) leaveIfGone(entry *manager.Entry) {
	terminal := entry.Info()
	if terminal.WorkspaceID != "" && !s.registry.Has(terminal.WorkspaceID) {
		s.terminals.LeaveWorkspace(entry)
	}
}

func (s *Service) describe(id string) api.Workspace {
	described, _ := s.registry.Describe(id)
	return described
}

func (s *Service) readBranches(patience time.Duration) {
	select {
	case <-s.branches.Watch(s.registry.Folders):
	case <-time.After(patience):
	}
}

func (s *Service) expandHome(path string) string {
	return loginenv.ExpandHome(s.terminals.Environment.Inherited, path)
}
