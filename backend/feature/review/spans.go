package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/git"
)

// lateEnd is time enough for the user to have answered the dot, and edited something.
const lateEnd = 20 * time.Second

// span is the two ends of a diff, and what to say of them.
type span struct {
	place

	since api.Since
	// from is a tree or a commit, and fromWords is api.Diff's From.
	from, fromWords string
	to              git.Snapshot
	isRunning       bool
	notes           []string
}

func (s span) id() string {
	return digest(append([]string{s.Root, s.Repository, string(s.since), s.from, s.fromWords, s.to.Tree, strconv.FormatBool(s.isRunning)}, s.notes...)...)
}

// offerChosenTurn offers the diff of the turn that started at a time, or with the zero time of the latest, and returns its id.
func (t *terminal) offerChosenTurn(ctx context.Context, startedAt time.Time) (string, error) {
	chosen := t.latest()
	if !startedAt.IsZero() && !isSameStart(chosen.StartedAt, startedAt) {
		return t.service.offerPastTurn(t.entry.ID, startedAt)
	}
	if !chosen.exists() {
		// What keeps any diff from being made is the better answer.
		_, release, err := t.locate(t.workplace())
		if err != nil {
			return "", err
		}
		release()
		return "", apierr.NotFound("no agent has had a turn in this terminal yet")
	}
	if chosen.isRunning() && chosen.Start.Tree != "" {
		defer t.service.repositoryOf(chosen.place).hold()()
		var err error
		if chosen.End, err = t.takeIn(ctx, chosen.place, chosen.Start); err != nil {
			return "", err
		}
		chosen.Failure, chosen.Moved = "", t.service.foreignMove(ctx, chosen.Root, chosen.Start, chosen.End, chosen.EditsFrom)
	}
	return t.service.offerTurn(chosen)
}

func (s *Service) offerPastTurn(terminalID string, startedAt time.Time) (string, error) {
	past, err := s.pastTurn(terminalID, startedAt)
	if err != nil {
		return "", refuse(err)
	}
	if !past.exists() {
		return "", apierr.NotFound("no snapshot of that turn is kept: it was not in a git repository, or has been cleared or has expired")
	}
	return s.offerTurn(past)
}

func (s *Service) offerTurn(t turn) (string, error) {
	if t.Start.Tree == "" || t.End.Tree == "" {
		return "", apierr.Conflict("this turn has no snapshot: %s", cmp.Or(t.Failure, "it has only just begun"))
	}
	var notes []string
	if len(t.Others) > 0 {
		notes = append(notes, fmt.Sprintf("Another agent worked in this checkout during the turn (%s). Its edits cannot be told apart, and are shown too.",
			strings.Join(t.Others, ", ")))
	}
	if t.Moved != "" {
		notes = append(notes, fmt.Sprintf("A git %s during the turn brought in changes that may not be the agent's work.", t.Moved))
	}
	if t.Left != "" {
		notes = append(notes, fmt.Sprintf("The agent came here from %s during the turn. What it changed there is not shown.", t.Left))
	}
	if t.EndedUnseen {
		notes = append(notes, "The turn ended while Heed was not running, so changes made before Heed's next start are shown too.")
	} else if delay := t.End.TakenAt.Sub(t.EndedAt); !t.isRunning() && delay > lateEnd {
		notes = append(notes, fmt.Sprintf("The last snapshot came %v after the turn ended, so changes made in that time are shown too.", delay.Round(time.Second)))
	}
	return s.offer(span{
		place: t.place, since: api.SinceTurn, from: t.Start.Tree, fromWords: "the turn began", to: t.End, isRunning: t.isRunning(), notes: notes,
	}), nil
}

// offerPresent offers a diff that reaches to the present, from the terminal's mark or from the base.
func (t *terminal) offerPresent(ctx context.Context, since api.Since) (string, error) {
	s := t.service
	c, release, err := t.locate(t.workplace())
	if err != nil {
		return "", err
	}
	defer release()
	found := span{place: c.place, since: since}
	m := t.read().Marks[c.Root]
	hasMark := since == api.SinceReviewed && m.place == c.place
	if !hasMark {
		m = mark{}
	}
	if found.to, err = c.takeSince(ctx, m.Snapshot); err != nil {
		return "", cannotTake(c.Root, err)
	}
	if m.IsLost {
		found.notes = append(found.notes, "Git has pruned the state that the unreviewed changes started from, so this starts at the base.")
	}
	if hasMark && !m.IsLost {
		found.from, found.fromWords = m.Snapshot.Tree, "the first turn in this terminal"
		if m.IsReviewed {
			found.fromWords = "the last review"
		}
		if moved := s.foreignMove(ctx, c.Root, m.Snapshot, found.to, m.Snapshot.TakenAt); moved != "" {
			found.notes = append(found.notes, fmt.Sprintf("A git %s since then brought in changes that may not be the agent's work.", moved))
		}
	} else if err := s.startAtBase(ctx, &found); err != nil {
		return "", err
	}
	return s.offer(found), nil
}

func (s *Service) startAtBase(ctx context.Context, found *span) error {
	if found.to.Head == "" {
		found.from, found.fromWords = git.EmptyTree(found.to.Tree), "the repository was made"
		return nil
	}
	base := s.BaseOf(found.Root)
	fork, err := ask(ctx, s, func(g *git.Git) (git.ForkPoint, error) { return g.FindForkPoint(found.Root, base) })
	found.from, found.fromWords = found.to.Head, "the last commit"
	if fork.Commit != "" {
		found.from, found.fromWords = fork.Commit, "it left "+fork.Base
	} else if fork.Base != "" {
		found.notes = append(found.notes, fmt.Sprintf("This branch shares no commit with %s, so only uncommitted work is shown.", fork.Base))
	}
	if base != "" && base != fork.Base && base != found.to.Branch {
		found.notes = append(found.notes, fmt.Sprintf("The worktree's base, %s, no longer exists.", base))
	}
	return err
}

// foreignMove is git.ForeignMove between two snapshots.
func (s *Service) foreignMove(ctx context.Context, root string, start, end git.Snapshot, moment time.Time) string {
	if start.Head == end.Head {
		return ""
	}
	command, _ := ask(ctx, s, func(g *git.Git) (string, error) { return g.ForeignMove(root, start.Head, moment), nil })
	return command
}

// offer makes a span known to the routes that take a diff's id, and returns that id.
func (s *Service) offer(found span) string {
	if dirty := found.to.DirtySubmodules; len(dirty) > 0 {
		found.notes = append(slices.Clip(found.notes), fmt.Sprintf("Uncommitted work inside a submodule is not shown (%s).", strings.Join(dirty, ", ")))
	}
	if found.to.IsTrackedOnly {
		found.notes = append(slices.Clip(found.notes), "This repository holds your whole home folder, so only the files that git tracks are shown.")
	}
	return s.diffs.add(found)
}
