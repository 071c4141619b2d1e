package daemon

import (
	"net/http"

	"heed/backend/api"
)

func (s *server) mergeRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/workspaces/{workspace}/merge":    s.planMerge,
		"POST /api/workspaces/{workspace}/merge":   withBody(s.merge),
		"DELETE /api/workspaces/{workspace}/merge": s.cancelMerge,
		"POST /api/workspaces/{workspace}/open":    s.openWorktree,
	}
}

func (s *server) planMerge(r *http.Request) (any, error) {
	return s.worktrees.PlanMerge(r.Context(), r.PathValue("workspace"))
}

func (s *server) merge(r *http.Request, request api.NewMerge) (any, error) {
	return s.worktrees.Merge(r.Context(), r.PathValue("workspace"), request)
}

func (s *server) cancelMerge(r *http.Request) (any, error) {
	return noContent, s.worktrees.CancelMerge(r.PathValue("workspace"))
}

func (s *server) openWorktree(r *http.Request) (any, error) {
	return s.workspaces.OpenWorktree(r.PathValue("workspace"))
}
