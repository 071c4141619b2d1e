package review

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/sys/git"
)

// The functions in this file are a terminal's jobs, so they run one at a time.

// recordTurn brings the record up to date with what has been seen of a turn.
func (t *terminal) recordTurn(news turnNews) {
	if !t.latest().StartedAt.Equal(news.startedAt) {
		t.endTurn(turnNews{}, false)
		t.beginTurn(news)
	} else {
		t.edit(func(r *record) { r.Latest.reopen() })
	}
	t.takeStart(news.workplace)
	if news.outcome != api.OutcomeNone {
		t.endTurn(news, false)
		return
	}
	t.publish()
}

// retry takes the snapshots that the latest turn lacks, in case what was in their way has gone.
func (t *terminal) retry(news turnNews) {
	if latest := t.latest(); latest.Failure != "" && latest.StartedAt.Equal(news.startedAt) && news.folder != "" {
		t.recordTurn(news)
	}
}

func (t *turn) reopen() {
	t.EndedAt, t.Outcome, t.EndedUnseen = time.Time{}, api.OutcomeNone, false
	t.End, t.Changes, t.Moved = git.Snapshot{}, api.DiffStat{}, ""
}

// beginTurn makes a turn the latest. It may be one that was seen before, as when tmux shows another pane again.
func (t *terminal) beginTurn(news turnNews) {
	next := turn{StartedAt: news.startedAt, EditsFrom: cmp.Or(news.editsFrom, news.startedAt)}
	if !news.startedAt.After(t.lastBegun) {
		if past, _ := t.service.pastTurn(t.entry.ID, news.startedAt); past.exists() {
			next = past
			next.reopen()
		}
	} else {
		t.lastBegun = news.startedAt
	}
	t.edit(func(r *record) { r.Previous, r.Latest = r.Latest, next })
	t.showChanges()
}

// takeStart gives the latest turn its first snapshot, unless it has one of the checkout that the agent is in.
func (t *terminal) takeStart(where workplace) {
	stored := t.read()
	current := stored.Latest
	c, release, err := t.locate(where)
	if err == nil {
		defer release()
	}
	hasStart := current.Start.Tree != ""
	if hasStart && (err != nil || c.place == current.place) {
		return
	}
	var start git.Snapshot
	if err == nil {
		var known git.Snapshot
		if stored.Previous.place == c.place {
			known = stored.Previous.End
		}
		ctx, cancel := t.service.patientContext()
		defer cancel()
		start, err = c.takeAsOf(ctx, current.EditsFrom, known)
	}
	if t.service.life.Err() != nil {
		return
	}
	t.edit(func(r *record) {
		r.Latest.Start, r.Latest.Failure = start, failureOf(err)
		if err != nil {
			return
		}
		if hasStart {
			r.Latest.Left, r.Latest.Others = current.Root, nil
		}
		r.Latest.place = c.place
		if r.Marks[c.Root].place != c.place {
			r.setMark(mark{place: c.place, Snapshot: start})
		}
	})
	t.meetOthers()
}

// meetOthers notes, on both sides, each agent whose turn overlaps this one's in the same checkout.
func (t *terminal) meetOthers() {
	own, title := t.latest(), t.entry.Info().Title
	for _, other := range t.service.allTerminals() {
		theirs := other.latest()
		isOver := !theirs.isRunning() && theirs.EndedAt.Before(own.StartedAt)
		if other == t || own.Root == "" || theirs.Root != own.Root || isOver {
			continue
		}
		t.addOther(own.StartedAt, other.entry.Info().Title)
		other.addOther(theirs.StartedAt, title)
		t.service.Report("save-review", other.save())
	}
}

func (t *terminal) addOther(startedAt time.Time, title string) {
	t.edit(func(r *record) {
		if r.Latest.StartedAt.Equal(startedAt) && !slices.Contains(r.Latest.Others, title) {
			r.Latest.Others = append(r.Latest.Others, title)
		}
	})
}

// endTurn takes the last snapshot of the latest turn, if that is running. News is empty if Heed has lost sight of the turn.
func (t *terminal) endTurn(news turnNews, isUnseen bool) {
	ended := t.latest()
	if !ended.isRunning() {
		return
	}
	ended.EndedAt, ended.Outcome, ended.EndedUnseen = cmp.Or(news.seenAt, time.Now()), news.outcome, isUnseen
	if ended.Start.Tree != "" {
		defer t.service.repositoryOf(ended.place).hold()()
		ended.Failure = failureOf(t.takeEnd(&ended))
	}
	if t.service.life.Err() != nil {
		return
	}
	// What only looked like a turn must not take the place of the work that the user has yet to read.
	isNoTurn := news.mayBeNoTurn && ended.Failure == "" && ended.Changes.Files == 0
	t.edit(func(r *record) {
		ended.Others = r.Latest.Others
		if r.Latest = ended; isNoTurn && r.Previous.exists() {
			r.Latest = r.Previous
		}
		r.Previous = turn{}
	})
	var err error
	if ended.Root != "" && t.service.retention.keepsTurns() {
		err = t.service.repositoryOf(ended.place).saveTurn(t.entry.ID, ended)
	}
	t.service.Report("save-turn", err)
	t.publish()
}

func (t *terminal) takeEnd(ended *turn) error {
	ctx, cancel := t.service.patientContext()
	defer cancel()
	var err error
	if ended.End, err = t.takeIn(ctx, ended.place, ended.Start); err != nil {
		return err
	}
	ended.Moved = t.service.foreignMove(ctx, ended.Root, ended.Start, ended.End, ended.EditsFrom)
	comparison := t.service.comparison(ended.place, ended.Start.Tree, ended.End.Tree)
	files, err := t.service.compare(ctx, comparison, git.PatchLimits{})
	ended.Changes = statOf(files)
	if tooMany, is := errors.AsType[git.TooManyFilesError](err); is {
		ended.Changes.Files = tooMany.Files
	}
	return nil // the snapshots are there, and whoever asks for the diff is told what is wrong with it
}

// takeIn is takeSince in a checkout that must still be there. The caller holds its repository.
func (t *terminal) takeIn(ctx context.Context, where place, start git.Snapshot) (git.Snapshot, error) {
	c, release, err := t.locate(workplace{folder: where.Root})
	if err != nil {
		return git.Snapshot{}, err
	}
	defer release()
	if c.place != where {
		return git.Snapshot{}, refuse(errors.New("the checkout " + where.Root + " is gone"))
	}
	snapshot, err := c.takeSince(ctx, start)
	return snapshot, cannotTake(where.Root, err)
}

func (t *terminal) publish() {
	t.service.Report("save-review", t.save())
	t.showChanges()
}

// close leaves only the past turns' files.
func (t *terminal) close() {
	t.endTurn(turnNews{}, false)
	s := t.service
	s.mu.Lock()
	isLast := s.terminals[t.entry.ID] == t && s.life.Err() == nil
	if isLast {
		delete(s.terminals, t.entry.ID)
	}
	s.mu.Unlock()
	if isLast && os.Remove(t.path) == nil {
		s.tidySoon()
	}
}

func failureOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
