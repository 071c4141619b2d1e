package review

import (
	"context"
	"net/http"
	"slices"

	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
)

// maxViewed marks are kept for a terminal: the newest, and enough for the largest diff.
const maxViewed = git.MaxDiffFiles

// viewedKey stands for one change to one file, so a mark lapses when either side differs.
func viewedKey(root string, file git.FileDiff) string {
	return digest(root, file.Path, file.OldMode, file.OldID, file.NewMode, file.NewID)
}

// viewed is empty for a closed terminal, which is nil.
func (t *terminal) viewed() map[string]bool {
	viewed := map[string]bool{}
	if t != nil {
		for _, key := range t.read().Viewed {
			viewed[key] = true
		}
	}
	return viewed
}

// SetViewed marks a diff's file as viewed, or takes the mark away.
func (s *Service) SetViewed(ctx context.Context, entry *manager.Entry, id string, index int, isViewed bool) error {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	found, file, err := s.loadFile(ctx, id, index)
	if err != nil {
		return err
	}
	key := viewedKey(found.Root, file)
	return s.editRecord(ctx, entry, func(r *record) {
		r.Viewed = slices.DeleteFunc(r.Viewed, func(other string) bool { return other == key })
		if isViewed {
			r.Viewed = append(r.Viewed[max(0, len(r.Viewed)-maxViewed+1):], key)
		}
	})
}

// SetReviewed makes the end of a diff the start of the terminal's unreviewed changes.
// It is not the present, since the agent may have gone on while the user read.
func (s *Service) SetReviewed(ctx context.Context, entry *manager.Entry, id string) error {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	found, err := s.offered(id)
	if err != nil {
		return err
	}
	defer s.repositoryOf(found.place).hold()()
	return s.editRecord(ctx, entry, func(r *record) { r.setMark(mark{place: found.place, Snapshot: found.to, IsReviewed: true}) })
}

// loseMark gives up the mark that a span starts at, and reports whether there was one.
func (t *terminal) loseMark(lost span) (wasThere bool) {
	t.edit(func(r *record) {
		m := r.Marks[lost.Root]
		if wasThere = !m.IsLost && m.Snapshot.Tree == lost.from; wasThere {
			r.setMark(mark{place: m.place, IsLost: true})
		}
	})
	return wasThere
}

func (s *Service) editRecord(ctx context.Context, entry *manager.Entry, change func(*record)) error {
	t, err := s.caughtUp(ctx, entry)
	if err != nil {
		return err
	}
	t.edit(change)
	if err := t.save(); err != nil {
		return apierr.New(http.StatusInsufficientStorage, "%w", err)
	}
	return nil
}
