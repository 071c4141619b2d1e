package workspace

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

// idOfOther gives a worktree that is no workspace an id that lasts as long as its place.
func idOfOther(root string) string {
	digest := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%x", digest[:5])
}

// isOtherWorktree reports whether the workspace was opened for a worktree that Heed did not make.
func (r Record) isOtherWorktree() bool { return r.ParentID != "" && r.Worktree == nil }

func (r Record) canListOthers() bool { return r.ParentID == "" && r.Worktree == nil }

// isAt reports whether site, which was found from the record's folder upwards, can be the record's.
func (r Record) isAt(site git.Site) bool { return !r.isOtherWorktree() || site.Folder == r.Folder }

// setOthers keeps the pointer of a list that is the same, so that no event is sent for it.
func (r *Registry) setOthers(lists map[string][]api.OtherWorktree) {
	r.update(func() {
		next := map[string]*[]api.OtherWorktree{}
		for id, list := range lists {
			next[id] = &list
			if known := r.others[id]; known != nil && slices.Equal(*known, list) {
				next[id] = known
			}
		}
		r.others = next
	})
}

// findOthers returns the records that the matching other worktrees would get.
func (r *Registry) findOthers(matches func(api.OtherWorktree) bool) (records []Record) {
	for _, parent := range r.List() {
		if parent.OtherWorktrees == nil {
			continue
		}
		for _, other := range *parent.OtherWorktrees {
			if matches(other) {
				records = append(records, Record{ID: other.ID, Name: other.Name, Folder: other.Folder, ParentID: parent.ID})
			}
		}
	}
	return records
}

// FindAny is Find, but also knows the worktrees that are no workspace, by id, branch or folder.
func (s *Service) FindAny(reference string) (Record, error) {
	record, err := s.registry.Find(reference)
	if err == nil && (record.ID == reference || record.Name == reference) {
		return record, nil
	}
	s.LookAtWorktrees()
	others := s.registry.findOthers(func(other api.OtherWorktree) bool {
		return other.ID == reference || other.Name == reference || other.Folder == reference
	})
	isNamed := slices.ContainsFunc(s.registry.Records(), func(record Record) bool { return record.Name == reference })
	switch {
	case isNamed || len(others) == 0:
		return record, err
	case len(others) > 1:
		return Record{}, apierr.Invalid("%q matches %d worktrees: use an id, such as %s for %s or %s for %s",
			reference, len(others), others[0].ID, others[0].Folder, others[1].ID, others[1].Folder)
	}
	return others[0], nil
}

// OpenWorktree gives a worktree that another tool made a workspace under its repository's, unless it has one.
func (s *Service) OpenWorktree(reference string) (api.Workspace, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	record, err := s.FindAny(reference)
	if err == nil && !s.registry.Has(record.ID) {
		_, err = s.Create(record)
		s.LookAtWorktrees()
	}
	return s.describe(record.ID), err
}

// FindWorktree is Find for a worktree that Heed may remove, and also looks for it on disk.
// One that is no workspace is found only by its id, so that no name leads to it by chance.
func (r *Registry) FindWorktree(reference string) (Record, git.Site, error) {
	record, err := r.Find(reference)
	if others := r.findOthers(func(other api.OtherWorktree) bool { return other.ID == reference }); err != nil && len(others) > 0 {
		record, err = others[0], nil
	}
	if err != nil {
		return record, git.Site{}, err
	}
	if record.isOtherWorktree() {
		site, err := record.Site()
		return record, site, err
	}
	if record.Worktree == nil {
		return record, git.Site{}, apierr.Invalid("the workspace %q is not a worktree that Heed made", record.Name)
	}
	site, err := git.Find(*record.Worktree, r.Folders())
	return record, site, err
}

// Site finds the linked worktree that is in the workspace's folder now, whoever made it.
func (r Record) Site() (git.Site, error) {
	seen := sight(r)
	if seen.version != "" {
		return seen.site, nil
	}
	if seen.hangs {
		return git.Site{}, apierr.Conflict("cannot read %s or its repository: %w", r.Folder, lookup.ErrHangs)
	}
	if err := lookup.Folder(r.Folder, lookup.Patience); err != nil {
		return git.Site{}, apierr.Conflict("the folder of the workspace %q cannot be opened: %w", r.Name, err)
	}
	if r.Worktree != nil || r.ParentID != "" {
		return git.Site{}, apierr.Conflict("git no longer finds the worktree in %s: if you moved it or its repository, run git worktree repair", r.Folder)
	}
	return git.Site{}, apierr.Invalid("the workspace %q is not a worktree", r.Name)
}

func (s *Service) hasTabs(workspaceID string) bool {
	return slices.ContainsFunc(s.terminals.Entries(), func(entry *manager.Entry) bool { return entry.Info().WorkspaceID == workspaceID })
}
