package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api/apierr"
)

// settling is what is known of a merge besides its journal.
type settling struct {
	// isMade says that git has reported success.
	isMade bool
	// sparesWorktree and sparesTarget leave each file there that git has not written, since someone may be at work on it.
	sparesWorktree, sparesTarget bool
	// hasRunHooks says that a hook has run in the worktree. Otherwise any change there is someone else's.
	hasRunHooks bool
	// pending is all that was uncommitted in the worktree.
	pending []pendingFile
}

// RecoverMerge ends a merge that a killed daemon left in a repository, if there is one: it stops git, and undoes
// what git had not finished. The notes say what happened.
func (g *Git) RecoverMerge(repository string) (notes []string, err error) {
	a := &attempt{git: g.Until(context.WithoutCancel(g.life)), repository: repository}
	if err := a.hold(); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer a.held.Close()
	stopLeftover(a.path(""))
	if a.journal, err = a.file().Load(); err != nil {
		return nil, err
	}
	tip, err := a.settle(settling{sparesWorktree: true, sparesTarget: true, hasRunHooks: true})
	outcome := "A merge in %s was cut off when the daemon stopped, and has been undone."
	if tip != "" {
		outcome = "A merge in %s was made just before the daemon stopped."
	}
	return append([]string{fmt.Sprintf(outcome, mainRoot(repository))}, a.notes...), err
}

// settle completes a merge that has reached the target's branch, whose new commit it returns, and undoes any other.
// After an error the journal stays, and settling can be repeated.
func (a *attempt) settle(how settling) (tip string, err error) {
	_ = os.Remove(a.path("reserve")) // it is gone in a second try
	if tip = a.landedTip(how.isMade); tip != "" {
		if err := a.complete(tip); err != nil {
			return tip, apierr.Conflict("the merge is made, but Heed could not tidy up after it, and tries again at its next start or merge: %w", err)
		}
	} else if err := errors.Join(a.undoTarget(how), a.undoWorktree(how)); err != nil {
		return "", apierr.Conflict("the merge could not be undone yet. Heed tries again at its next start or merge, from the copies in %s: %w", a.path(""), err)
	}
	return tip, a.discard()
}

// landedTip is the target's commit if that has the work. Someone else may have moved the branch too.
func (a *attempt) landedTip(isMade bool) string {
	if a.Target == nil {
		return ""
	}
	git := a.git.open(a.repository, "")
	tip := git.resolve(string(a.Target.Reference))
	if tip == a.Target.Tip {
		return ""
	}
	if isMade || git.isAncestor(a.Source, tip) {
		return tip
	}
	trees, _ := git.lines("rev-list", "--first-parent", "--format=%T", tip, "^"+a.Target.Tip)
	if a.SquashOf != "" && slices.Contains(trees, a.Tree) {
		return tip
	}
	return ""
}

// complete brings the checkouts' own indexes up to date with their branches.
func (a *attempt) complete(tip string) error {
	if worktree := a.Worktree; worktree != nil && holdsIndex(worktree.gitDir()) {
		if err := os.Rename(string(worktree.PrivateIndex), filepath.Join(worktree.gitDir(), "index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := unlockIndex(worktree.gitDir()); err != nil {
			return err
		}
	}
	if a.SquashOf != "" && exists(string(a.SquashOf)) {
		if err := noteSquash(string(a.SquashOf), a.Source, tip); err != nil {
			return err
		}
	}
	target := a.Target
	if target.PrivateIndex == "" || !holdsIndex(target.gitDir()) {
		return nil
	}
	// This moves the index from one commit to the other as a checkout does, so what was staged stays staged.
	next := a.path("next-index")
	_ = os.Remove(next) // that of an earlier try
	if err := copyFile(filepath.Join(target.gitDir(), "index"), next); err != nil {
		return err
	}
	git := a.git.in(target.root()).withVariables(map[string]string{"GIT_INDEX_FILE": next})
	if _, err := git.run("read-tree", "-m", "-i", target.Tip, tip); err != nil {
		return err
	}
	if err := git.markLeftOut(target); err != nil {
		return err
	}
	_, _ = git.run("update-index", "-q", "--refresh") // it only saves the next git some reading
	if err := os.Rename(next, filepath.Join(target.gitDir(), "index")); err != nil {
		return err
	}
	return unlockIndex(target.gitDir())
}

// markLeftOut marks the merged files that a sparse checkout leaves out, which would otherwise seem deleted.
func (c caller) markLeftOut(target *side) error {
	merged, err := c.withVariables(map[string]string{"GIT_INDEX_FILE": string(target.PrivateIndex)}).readIndex()
	for name := range target.Writes {
		if merged[name].isSparse {
			c.input += name + "\x00"
		}
	}
	if err == nil && c.input != "" {
		_, err = c.run("update-index", "--skip-worktree", "-z", "--stdin")
	}
	return err
}

func (a *attempt) undoTarget(how settling) error {
	target := a.Target
	if target == nil || Within(a.path(""), target.root()) || !exists(target.gitDir()) {
		return nil
	}
	git := a.git.in(target.root())
	merging := readLine(filepath.Join(target.gitDir(), "MERGE_HEAD"))
	head, err := git.run("rev-parse", "HEAD")
	if err != nil {
		return err
	}
	if head != target.Tip || merging != "" && merging != a.Source {
		return a.leaveToOtherGit(target)
	}
	var restored, displaced, spared []int
	files := target.Files
	changed := files.changed()
	ids := git.blobIDs(files.names(changed))
	for _, i := range changed {
		name := string(files.Entries[i].Path)
		written, isWritten := target.Writes[name]
		switch {
		case git.isOnlyGits(name, ids, written, target.Bystanders[name]):
			restored = append(restored, i)
		case isWritten && !how.sparesTarget:
			restored = append(restored, i)
			displaced = append(displaced, i)
		default:
			spared = append(spared, i)
		}
	}
	if err := errors.Join(a.keepDisplaced(target.root(), files.names(displaced)), a.keepEarlier(files, spared)); err != nil {
		return err
	}
	if err := files.restore(restored); err != nil {
		return err
	}
	if err := target.restoreState(); err != nil {
		return err
	}
	a.noteStrays(git, target)
	return nil
}

func (a *attempt) leaveToOtherGit(s *side) error {
	a.note("Another git has been at work in %s meanwhile, so Heed has left that checkout as it is. Look at git status there.", s.root())
	return unlockIndex(s.gitDir())
}

// isOnlyGits reports whether replacing what is at name loses nothing: it is no ordinary file, or all or
// the start of a blob that git was expected to write. Ids is from blobIDs.
func (c caller) isOnlyGits(name string, ids map[string]string, expected ...string) bool {
	id, isFile := ids[name]
	if !isFile || id != "" && slices.Contains(expected, id) {
		return true
	}
	present, err := os.ReadFile(filepath.Join(c.folder, name))
	return err == nil && slices.ContainsFunc(expected, func(id string) bool {
		whole, err := c.output("cat-file", "blob", id)
		return err == nil && strings.HasPrefix(whole, string(present))
	})
}

// noteStrays names the target's files that were as committed before, and are not now. A hook's change cannot be told from the user's, so they stay.
func (a *attempt) noteStrays(git caller, target *side) {
	files, _ := git.pendingFiles("no", "all")
	var strays []string
	for _, file := range files {
		_, isWritten := target.Writes[file.path]
		if _, wasChanged := target.Bystanders[file.path]; !wasChanged && !isWritten {
			strays = append(strays, file.path)
		}
	}
	if len(strays) > 0 {
		a.note("A hook or someone else changed %s in %s meanwhile. Heed has left that.", someNames(strays), target.root())
	}
}

// restoreState puts the index and git's other files back, and gives up the lock on the index.
func (s *side) restoreState() error {
	changed := s.State.changed()
	if s.PrivateIndex != "" {
		changed = slices.DeleteFunc(changed, func(i int) bool { return s.State.Entries[i].Path == "index" })
	}
	if slices.Contains(s.State.names(changed), "index") && !holdsIndex(s.gitDir()) {
		if err := lockIndex(s.gitDir()); err != nil {
			return err
		}
	}
	return errors.Join(s.State.restore(changed), unlockIndex(s.gitDir()))
}

func (a *attempt) undoWorktree(how settling) error {
	worktree := a.Worktree
	if worktree == nil {
		return nil
	}
	git := a.git.in(worktree.root())
	reference := string(worktree.Reference)
	// Without the lock nothing was begun, or someone has deleted it and taken over.
	if !holdsIndex(worktree.gitDir()) {
		if tip := git.resolve(reference); tip != "" && tip != worktree.Tip {
			return a.leaveToOtherGit(worktree)
		}
		return nil
	}
	tip, err := git.run("rev-parse", "--verify", reference)
	if err != nil {
		return err
	}
	before, err := git.beforeOwnCommit(worktree, tip)
	if err != nil {
		return err
	}
	if err := git.takeBackCommit(reference, tip, before); err != nil {
		return err
	}
	// The lock does not stop a git that was under way when Heed took it.
	if before != worktree.Tip || exists(filepath.Join(worktree.gitDir(), "MERGE_HEAD")) {
		return a.leaveToOtherGit(worktree)
	}
	if how.hasRunHooks {
		if err := a.undoHooksEdits(git, how); err != nil {
			return err
		}
	}
	return worktree.restoreState()
}

// undoHooksEdits takes back what hooks, such as a formatter, did to the worktree's files.
func (a *attempt) undoHooksEdits(git caller, how settling) error {
	files := a.Worktree.Files
	changed := files.changed()
	if how.sparesWorktree {
		if len(changed) > 0 {
			a.note("A hook or an agent changed %s in %s meanwhile. Heed has left that.", someNames(files.names(changed)), git.folder)
		}
		return nil
	}
	now, err := git.pendingFiles("all", "all")
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, file := range how.pending {
		known[file.path] = true
	}
	var tracked, untracked []string
	for _, file := range now {
		switch {
		case known[file.path] || strings.HasSuffix(file.path, "/"):
		case file.isUntracked():
			untracked = append(untracked, file.path)
		default:
			tracked = append(tracked, file.path)
		}
	}
	if err := a.keepDisplaced(git.folder, slices.Concat(files.names(changed), tracked, untracked)); err != nil {
		return err
	}
	failures := []error{files.restore(changed)}
	for _, name := range untracked {
		failures = append(failures, os.Remove(filepath.Join(git.folder, name)))
	}
	if len(tracked) > 0 {
		git.input = strings.Join(tracked, "\x00") + "\x00"
		_, err = git.run("checkout-index", "--force", "-z", "--stdin")
	}
	return errors.Join(append(failures, err)...)
}

// beforeOwnCommit is where the worktree's branch was before Heed's commit, which a hook may have amended.
// It is tip if someone else has moved the branch last.
func (c caller) beforeOwnCommit(worktree *side, tip string) (string, error) {
	if tip == worktree.Tip {
		return tip, nil
	}
	entries, err := c.reflogEntries(string(worktree.Reference))
	if err != nil {
		return "", err
	}
	var own []string
	for _, entry := range entries {
		id, message, _ := strings.Cut(entry, " ")
		if id == worktree.Tip || !strings.HasPrefix(message, ownCommitAction+":") {
			break
		}
		own = append(own, id)
	}
	if len(own) == 0 || own[0] != tip {
		return tip, nil
	}
	return c.run("rev-parse", "--verify", own[len(own)-1]+"^")
}

// takeBackCommit moves a branch back from the commit made, and takes both moves out of the reflogs,
// where a later removal of the worktree would find a commit to warn of.
func (c caller) takeBackCommit(reference, made, before string) error {
	if made == before {
		return nil
	}
	if _, err := c.run("update-ref", "-m", "Heed: undo a merge", reference, before, made); err != nil {
		return err
	}
	for _, log := range slices.Compact([]string{reference, "HEAD"}) {
		if latest, _ := c.lines("rev-list", "--walk-reflogs", "--max-count=2", log, "--"); slices.Equal(latest, []string{before, made}) {
			_, _ = c.run("reflog", "delete", log+"@{1}", log+"@{0}") // at worst they stay
		}
	}
	return nil
}
