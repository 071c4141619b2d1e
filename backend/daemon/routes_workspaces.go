package daemon

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/feature/workspace"
	"heed/backend/feature/workspace/worktree"
)

func (s *server) listLaunchers(*http.Request) (any, error) {
	return workspace.Launchers(s.terminals.Environment.Login(), s.config.Settings().Commands), nil
}

func (s *server) listWorkspaces(*http.Request) (any, error) { return s.workspaces.List(), nil }

func (s *server) addWorkspace(_ *http.Request, request api.NewWorkspace) (any, error) {
	return s.workspaces.Add(request)
}

func (s *server) getWorkspace(r *http.Request) (any, error) {
	return s.workspaces.Get(r.PathValue("workspace"))
}

func (s *server) changeWorkspace(r *http.Request, change api.WorkspaceChange) (any, error) {
	return s.workspaces.Change(r.PathValue("workspace"), change)
}

func (s *server) removeWorkspace(r *http.Request) (any, error) {
	return noContent, s.workspaces.Remove(r.PathValue("workspace"))
}

func (s *server) addWorktree(r *http.Request, request api.NewWorktree) (any, error) {
	return s.worktrees.Add(r.Context(), r.PathValue("workspace"), request)
}

// withRemover resolves the route's {workspace} to a worktree.
func (s *server) withRemover(next func(*http.Request, *worktree.Remover) (any, error)) handler {
	return func(r *http.Request) (result any, err error) {
		err = s.worktrees.WithRemover(r.Context(), r.PathValue("workspace"), callerPID(r), func(remover *worktree.Remover) error {
			result, err = next(r, remover)
			return err
		})
		return result, err
	}
}

func worktreeUnsaved(_ *http.Request, remover *worktree.Remover) (any, error) {
	return remover.Unsaved()
}

func worktreeLosses(_ *http.Request, remover *worktree.Remover) (any, error) {
	return remover.Account()
}

func removeWorktree(r *http.Request, remover *worktree.Remover) (any, error) {
	switch query := r.URL.Query(); {
	case query.Has("confirmed"):
		return noContent, remover.RemoveConfirmed(query.Get("confirmed"))
	case query.Get("force") == "1":
		return noContent, remover.RemoveAnyway()
	default:
		return noContent, remover.RemoveIfNothingIsLost()
	}
}
