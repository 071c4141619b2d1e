package worktree

import (
	"context"

	"heed/backend/api"
)

// Branches lists what a worktree that is made from folder can check out or start from.
func (s *Service) Branches(ctx context.Context, folder string) (api.Branches, error) {
	if _, err := repositoryOf(folder); err != nil {
		return api.Branches{}, err
	}
	return s.Git.Until(ctx).Branches(folder)
}
