package workspace

import (
	"cmp"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

// OpenTerminal opens a terminal in the workspace that it belongs to. Caller is the terminal from which
// the request comes, or nil: a request that names no workspace and no neighbour may inherit the caller's.
func (s *Service) OpenTerminal(request api.NewTerminal, caller *manager.Entry) (*manager.Entry, error) {
	if request.Workspace == "" && request.Beside == "" && caller != nil {
		request.Workspace = s.inheritedWorkspace(caller, request.Cwd)
	}
	if request.Workspace == "" {
		return s.terminals.Open(request)
	}
	record, err := s.registry.Find(request.Workspace)
	if err != nil {
		return nil, err
	}
	request.Workspace = record.ID
	if request.Cwd == "" && !s.isIn(request.Beside, record.ID) {
		if err := lookup.Folder(record.Folder, lookup.LongPatience); err != nil {
			return nil, apierr.Conflict("the folder of the workspace %q cannot be opened: %w", record.Name, err)
		}
		request.Cwd = record.Folder
		if record.Path != "" && realPath(record.Path) == record.Folder { // the link may have changed since
			request.Cwd = record.Path
		}
	}
	return s.terminals.Open(request)
}

// inheritedWorkspace is the id of the caller's workspace, if folder is part of its project.
func (s *Service) inheritedWorkspace(caller *manager.Entry, folder string) string {
	own, exists := s.registry.Describe(caller.Info().WorkspaceID)
	if !exists {
		return ""
	}
	project := realPath(cmp.Or(own.Worktree, own.Folder))
	if !git.Within(project, realPath(lookup.Mend(s.expandHome(folder)))) {
		return ""
	}
	return own.ID
}

func (s *Service) isIn(terminalReference, workspaceID string) bool {
	entry, err := s.terminals.Find(terminalReference)
	return err == nil && entry.Info().WorkspaceID == workspaceID
}

// ChangeTab is the manager's ChangeTab, but takes any reference to the workspace that the tab moves to.
func (s *Service) ChangeTab(tabID string, change api.TabChange) error {
	if change.WorkspaceID != nil && *change.WorkspaceID != "" {
		record, err := s.registry.Find(*change.WorkspaceID)
		if err != nil {
			return err
		}
		change.WorkspaceID = &record.ID
	}
	return s.terminals.ChangeTab(tabID, change)
}
