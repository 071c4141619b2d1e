package worktree

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/workspace"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

// PlanMerge tells what merging a worktree would do, under the token that Merge takes.
func (s *Service) PlanMerge(ctx context.Context, reference string) (api.MergePlan, error) {
	record, err := s.Workspaces.FindAny(reference)
	if err != nil {
		return api.MergePlan{}, err
	}
	var plan git.MergePlan
	err = s.withRepository(ctx, record, func(repositories *git.Git, site git.Site) (err error) {
		plan, err = repositories.PlanMerge(site, s.Registry.Folders())
		plan.Removable = (record.Worktree != nil || record.ParentID != "") && !site.IsLocked()
		return err
	})
	if err != nil {
		return api.MergePlan{}, err
	}
	plan.WorkspaceID = record.ID
	plan.Name = record.Name
	if agent, found := s.agentAtWorkIn(plan.Folder); found {
		plan.Warnings = append(plan.Warnings, agent+" is still working there. Only what is listed is merged.")
	}
	if agent, found := s.agentAtWorkIn(plan.TargetFolder); found {
		plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s is working on %s. The merge changes files under it.", agent, plan.Target))
	}
	return plan.MergePlan, nil
}

// Merge merges a worktree into its target, or leaves both as they were. It is cancelled when ctx ends, and by CancelMerge.
func (s *Service) Merge(ctx context.Context, reference string, request api.NewMerge) (result api.MergeResult, err error) {
	record, err := s.Workspaces.FindAny(reference)
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if _, isUnderWay := s.merges.LoadOrStore(record.ID, cancel); isUnderWay {
		return result, apierr.Conflict("the worktree %q is being merged already", record.Name)
	}
	defer s.merges.Delete(record.ID)
	err = s.withRepository(ctx, record, func(repositories *git.Git, site git.Site) error {
		defer s.Registry.ShowMerging(record.ID)()
		plan, err := repositories.PlanMerge(site, s.Registry.Folders())
		if err != nil {
			return err
		}
		if !plan.Covers(request) {
			return git.ErrPlanChanged
		}
		if result, err = s.mergeAsPlanned(repositories, site, plan, request); result.Failure != nil {
			s.addAgent(result.Failure, record, plan)
		}
		return err
	})
	if err != nil && errors.Is(context.Cause(ctx), errCancelled) && !s.isMerging(record) {
		return api.MergeResult{Failure: &api.MergeFailure{Cause: api.MergeCancelled, Summary: "The merge was cancelled."}}, nil
	}
	return result, err
}

var errCancelled = errors.New("the merge was cancelled")

// CancelMerge stops a worktree's merge, if one is under way. The request for that merge tells how it ended.
func (s *Service) CancelMerge(reference string) error {
	record, err := s.Workspaces.FindAny(reference)
	if cancel, isUnderWay := s.merges.Load(record.ID); isUnderWay {
		cancel.(context.CancelCauseFunc)(errCancelled)
	}
	return err
}

// isMerging reports whether the worktree's repository has a merge that is not settled.
func (s *Service) isMerging(record workspace.Record) bool {
	site, err := record.Site()
	return err == nil && git.HasUnfinishedMerge(site.Repository)
}

// withRepository calls use while no other request works on the worktree's repository, and no earlier merge is left in it.
func (s *Service) withRepository(ctx context.Context, record workspace.Record, use func(*git.Git, git.Site) error) error {
	wanted, release := s.untilStop(ctx)
	defer release()
	site, err := record.Site()
	if err != nil {
		return err
	}
	end, err := s.requests.begin(record.Folder)
	if err != nil {
		return err
	}
	defer end()
	lock, err := s.locks.acquire(wanted, site.Repository)
	if err != nil {
		return err
	}
	defer lock.release()
	if err := s.recoverMerge(site.Repository); err != nil {
		return err
	}
	// The worktree may have changed during the wait.
	if site, err = record.Site(); err != nil {
		return err
	}
	return use(s.Git.Until(wanted), site)
}

func (s *Service) mergeAsPlanned(repositories *git.Git, site git.Site, plan git.MergePlan, request api.NewMerge) (api.MergeResult, error) {
	if err := s.Registry.SetMerging(site.Repository, true); err != nil {
		return api.MergeResult{}, err
	}
	s.recovering.Add(1)
	defer s.recovering.Done()
	result, err := repositories.Merge(plan, request, s.watchAgents(plan.Folder))
	if !git.HasUnfinishedMerge(site.Repository) {
		_ = s.Registry.SetMerging(site.Repository, false) // the next start finds nothing to do
	}
	s.Workspaces.LookAtWorktrees()
	return result, err
}

func (s *Service) lockAndRecoverMerge(repository string) {
	if lock, err := s.locks.acquire(s.life, repository); err == nil {
		defer lock.release()
		// One that is out of reach is left for the next start.
		if lookup.Folder(repository, lookup.LongPatience) != nil {
			return
		}
		if err := s.recoverMerge(repository); err != nil {
			s.Report(mergeProblem(repository), err)
			return
		}
		_ = s.Registry.SetMerging(repository, false) // the next start finds nothing to do
	}
}

// recoverMerge ends a merge that was cut off, and tells the user how. The caller holds the repository's lock.
func (s *Service) recoverMerge(repository string) error {
	notes, err := s.Git.RecoverMerge(repository)
	if err == nil && len(notes) > 0 {
		s.Report(mergeProblem(repository), errors.New(strings.Join(notes, " ")))
	}
	return err
}

func mergeProblem(repository string) string { return "merge-" + repository }
