package review

import (
	"context"
	"net/http"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

const (
	// Past these, a file's patch comes only on request. The last is for all of a diff's patches together.
	largeLines, largeBytes, loadedBytes = 20_000, 2 << 20, 64 << 20
	// maxPatch bounds a patch that is asked for, and maxText each whole text that comes with it.
	maxPatch, maxText = 128 << 20, 16 << 20
	// firstFiles and firstBytes bound the patches that come with the list.
	firstFiles, firstBytes = 50, 256 << 10
)

// Request asks for a terminal's diff.
type Request struct {
	// Terminal is an id or a name. A closed terminal needs its whole id, and has only its turns.
	Terminal string
	Since    api.Since
	// Turn is the start of the turn that is wanted, or zero for the latest.
	Turn time.Time
	// Known is the id of the diff that the client has.
	Known string
}

// Diff compares two states of a terminal's checkout. It gives nil if the diff is still the known one.
func (s *Service) Diff(ctx context.Context, request Request) (*api.Diff, error) {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	t, id, err := s.find(ctx, request)
	if err != nil || id == request.Known {
		return nil, err
	}
	found, err := s.load(ctx, id)
	// With no diff to mark as reviewed, the user could never get past a mark that is lost.
	if apierr.Status(err) == http.StatusGone && request.Since == api.SinceReviewed && t.loseMark(found.span) {
		return s.Diff(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	diff := &api.Diff{
		DiffStat: statOf(found.files), ID: id, Since: found.since, Root: found.Root, From: found.fromWords, Running: found.isRunning,
		Notes: append([]string{}, found.notes...), List: make([]api.DiffFile, len(found.files)),
	}
	viewed, size := t.viewed(), 0
	for i, file := range found.files {
		diff.List[i] = describe(file)
		diff.List[i].Viewed = len(viewed) > 0 && viewed[viewedKey(found.Root, file)]
		if i >= firstFiles || size > firstBytes {
			diff.List[i].Patch = ""
		}
		size += len(file.Patch)
	}
	return diff, nil
}

// find returns the id of the diff that a request stands for now, and its terminal if that is open.
func (s *Service) find(ctx context.Context, request Request) (t *terminal, id string, err error) {
	switch since := request.Since; {
	case since != api.SinceTurn && since != api.SinceReviewed && since != api.SinceBase:
		return nil, "", apierr.Invalid("since must be turn, reviewed or base, not %q", since)
	case since != api.SinceTurn && !request.Turn.IsZero():
		return nil, "", apierr.Invalid("a turn can be named only with since=turn")
	}
	entry, err := s.Terminals.Find(request.Terminal)
	if apierr.Status(err) == http.StatusNotFound && request.Since == api.SinceTurn {
		return s.findClosed(ctx, request, err)
	}
	if err != nil {
		return nil, "", err
	}
	// A folder that hangs is named now, and not once the jobs that hang with it have given up.
	if folder := workplaceOf(entry.Monitor.Status(), entry.Info()).folder; request.Turn.IsZero() && lookup.HangsFor(folder, lookup.LongPatience) {
		return nil, "", apierr.Conflict("cannot read %s: %w", folder, lookup.ErrHangs)
	}
	if t, err = s.caughtUp(ctx, entry); err != nil {
		return nil, "", err
	}
	if request.Since == api.SinceTurn {
		id, err = t.offerChosenTurn(ctx, request.Turn)
	} else {
		id, err = t.offerPresent(ctx, request.Since)
	}
	return t, id, err
}

func (s *Service) findClosed(ctx context.Context, request Request, unknown error) (*terminal, string, error) {
	if err := s.awaitClosed(ctx, request.Terminal); err != nil {
		return nil, "", err
	}
	id, err := s.offerPastTurn(request.Terminal, request.Turn)
	if request.Turn.IsZero() && apierr.Status(err) == http.StatusNotFound {
		err = unknown
	}
	return nil, id, err
}

func (s *Service) offered(id string) (offered, error) {
	found, isKnown := s.diffs.get(id)
	if !isKnown {
		return found, apierr.NotFound("the daemon no longer has the diff %s: ask for the terminal's diff again", id)
	}
	return found, nil
}

// load returns a diff with its files.
func (s *Service) load(ctx context.Context, id string) (offered, error) {
	found, err := s.offered(id)
	if err != nil || found.files != nil {
		return found, err
	}
	limits := git.PatchLimits{Lines: largeLines, Bytes: largeBytes, Total: loadedBytes}
	files, err := s.compare(ctx, s.comparisonOf(found), limits)
	if err != nil {
		return found, s.cannotCompare(err)
	}
	found.files = append([]git.FileDiff{}, files...)
	s.diffs.load(id, found.files)
	return found, nil
}

func (s *Service) loadFile(ctx context.Context, id string, index int) (offered, git.FileDiff, error) {
	found, err := s.load(ctx, id)
	if err != nil {
		return found, git.FileDiff{}, err
	}
	if index >= len(found.files) {
		return found, git.FileDiff{}, apierr.NotFound("the diff has no file %d: it has %d, counted from 0", index, len(found.files))
	}
	return found, found.files[index], nil
}

func (s *Service) comparison(where place, from, to string) git.Comparison {
	return git.Comparison{Store: s.storeOf(where), Root: where.Root, From: from, To: to}
}

func (s *Service) comparisonOf(found offered) git.Comparison {
	return s.comparison(found.place, found.from, found.to.Tree)
}

func (s *Service) compare(ctx context.Context, c git.Comparison, limits git.PatchLimits) ([]git.FileDiff, error) {
	if c.From == c.To {
		return nil, nil
	}
	return inRepository(ctx, s, c, func(g *git.Git) ([]git.FileDiff, error) { return g.Diff(c, limits) })
}

// inRepository is ask for work on a comparison, whose repository may be gone or may hang.
func inRepository[T any](ctx context.Context, s *Service, c git.Comparison, work func(*git.Git) (T, error)) (none T, err error) {
	if err := lookup.Folder(c.Store.Repository, lookup.LongPatience); err != nil {
		return none, apierr.Conflict("cannot read the repository %s: %w", c.Store.Repository, err)
	}
	if lookup.Hangs(c.Root) {
		return none, apierr.Conflict("cannot read %s: %w", c.Root, lookup.ErrHangs)
	}
	return ask(ctx, s, work)
}

// Files returns some of a diff's files with their patches.
func (s *Service) Files(ctx context.Context, id string, start, count int) ([]api.DiffFile, error) {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	found, err := s.load(ctx, id)
	rest := found.files[min(start, len(found.files)):]
	files := []api.DiffFile{}
	for _, file := range rest[:min(count, len(rest))] {
		files = append(files, describe(file))
	}
	return files, err
}

// Versions returns one file's patch, even a large one, with both its texts.
func (s *Service) Versions(ctx context.Context, id string, index int) (api.FileVersions, error) {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	found, file, err := s.loadFile(ctx, id, index)
	if err != nil {
		return api.FileVersions{}, err
	}
	c := s.comparisonOf(found)
	versions, err := inRepository(ctx, s, c, func(g *git.Git) (api.FileVersions, error) { return readVersions(g, c, file) })
	return versions, s.cannotCompare(err)
}

func readVersions(g *git.Git, c git.Comparison, file git.FileDiff) (versions api.FileVersions, err error) {
	if file.IsLarge {
		if file, err = g.FilePatch(c, file, maxPatch); err != nil {
			return versions, err
		}
	}
	if file.IsLarge {
		return versions, errPatchTooLarge()
	}
	if versions.Patch = file.Patch; kindOf(file) != api.FileText {
		return versions, nil
	}
	oldText, isOldWhole, err := g.Content(c, file.OldID, maxText)
	if err != nil {
		return versions, err
	}
	newText, isNewWhole, err := g.Content(c, file.NewID, maxText)
	if isOldWhole && isNewWhole {
		versions.OldText, versions.NewText = oldText, newText
	}
	return versions, err
}

// Patch returns a whole diff as `git apply` takes it.
func (s *Service) Patch(ctx context.Context, id string) (api.Patch, error) {
	ctx, cancel := within(ctx, requestPatience)
	defer cancel()
	found, err := s.offered(id)
	if err != nil {
		return api.Patch{}, err
	}
	c := s.comparisonOf(found)
	files, err := inRepository(ctx, s, c, func(g *git.Git) ([]git.FileDiff, error) { return g.WholeDiff(c, maxPatch) })
	patch := api.Patch{Bytes: []byte{}}
	for _, file := range files {
		if file.IsLarge {
			return api.Patch{}, errPatchTooLarge()
		}
		patch.Bytes = append(patch.Bytes, file.Patch...)
	}
	return patch, s.cannotCompare(err)
}

func errPatchTooLarge() error {
	return apierr.New(http.StatusUnprocessableEntity, "the patch is over the limit of %d MiB", maxPatch>>20)
}
