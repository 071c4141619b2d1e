package git

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
)

// borrowedCheckout, in the journal's folder, is where a target that no checkout has is merged.
const borrowedCheckout = "checkout"

// ownCommitAction marks Heed's commit in the worktree's reflog, so that undoing never takes back one of the agent's.
const ownCommitAction = "commit (Heed)"

// colour is what a hook prints to style its output.
var colour = lazyregexp.New("\x1b\\[[0-9;?]*[A-Za-z]")

// ErrPlanChanged refuses a merge of other work than the user was shown.
var ErrPlanChanged = apierr.New(http.StatusPreconditionFailed, "nothing was merged, since what would be merged has changed")

// merger carries out one plan. The user's own git commit and git merge run in the real checkouts, where hooks find
// their branch and their installed tools. Before each, all that it may change is copied, and the journal says where.
type merger struct {
	*attempt

	// cancellable ends with the merge's context.
	cancellable *Git
	plan        MergePlan
	request     api.NewMerge
	// isMade says that git has reported success.
	isMade bool
	// isDiskFull is noted before the undoing makes room. Git often says only that it could not write.
	isDiskFull bool
	// hasRunHooks says that the commit in the worktree has run any.
	hasRunHooks bool
}

// Merge does all that the request asks, or nothing. A failure that it has undone is in the result, and no error.
// It is cancelled when g's context ends. IsEdited is asked after a failure whether an agent may have written to the worktree meanwhile.
func (g *Git) Merge(plan MergePlan, request api.NewMerge, isEdited func() bool) (api.MergeResult, error) {
	request.Message = strings.TrimSpace(request.Message)
	commitsFirst := request.Commit && len(plan.pending) > 0
	if commitsFirst && request.Message == "" {
		return api.MergeResult{}, apierr.Invalid("committing what is uncommitted needs a message")
	}
	if !commitsFirst && plan.CommitCount == 0 {
		return api.MergeResult{}, apierr.Conflict("there is nothing to merge: %s has every commit of %s", plan.Target, plan.Label())
	}
	m := &merger{attempt: &attempt{git: g.Until(context.WithoutCancel(g.life)), repository: plan.site.Repository}, cancellable: g, plan: plan, request: request}
	if err := os.Mkdir(m.path(""), 0o700); err != nil {
		return m.failed(err), nil
	}
	if err := m.hold(); err != nil {
		return api.MergeResult{}, err
	}
	defer m.held.Close()
	cause := m.run()
	m.isDiskFull = cause != nil && (isFull(m.repository) || isFull(plan.into.Root))
	tip, err := m.settle(settling{isMade: m.isMade, sparesWorktree: isEdited(), hasRunHooks: m.hasRunHooks, pending: plan.pending})
	switch {
	case err != nil:
		return api.MergeResult{}, errors.Join(err, cause)
	case tip != "":
		m.noteSubmodules(tip)
		return api.MergeResult{Commit: tip[:shortHash], Notes: m.notes}, nil
	case errors.Is(cause, ErrPlanChanged):
		return api.MergeResult{}, cause
	}
	return m.failed(cmp.Or(cause, errors.New("git has left "+plan.Target+" as it was"))), nil
}

func (m *merger) failed(cause error) api.MergeResult {
	failure, isRefusal := errors.AsType[refusalError](cause)
	switch {
	case m.cancellable.life.Err() != nil:
		failure = refuse(api.MergeCancelled, nil, "The merge was cancelled.")
	case !isRefusal:
		failure = refuse(api.MergeRefused, nil, "Git could not make the merge.")
		failure.Output = cause.Error()
	}
	if failure.Cause == api.MergeRefused && (m.isDiskFull || strings.Contains(strings.ToLower(failure.Output), syscall.ENOSPC.Error())) {
		failure.Cause = api.MergeDiskFull
		failure.Summary = "The disk is full."
	}
	failure.Output = text.PrintableLines(colour().ReplaceAllString(failure.Output, ""))
	return api.MergeResult{Failure: &failure.MergeFailure, Notes: m.notes}
}

func isFull(folder string) bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(folder, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < reserveSize
}

func (m *merger) run() (err error) {
	if err := os.WriteFile(m.path("reserve"), make([]byte, reserveSize), 0o600); err != nil {
		return err
	}
	m.Source = m.plan.head
	if m.request.Commit && len(m.plan.pending) > 0 {
		if m.Source, err = m.commitPending(); err != nil {
			return err
		}
	}
	return m.mergeSource()
}

// prepare backs a checkout up. The caller puts the result in the journal.
func (m *merger) prepare(name string, checkout Checkout, reference, tip string, files []string) (prepared *side, err error) {
	prepared = &side{Reference: rawPath(reference), Tip: tip}
	if prepared.Files, err = backUp(checkout.Root, m.path(name+"-files"), files); err != nil {
		return nil, err
	}
	prepared.State, err = backUp(checkout.GitDir, m.path(name+"-state"), append([]string{"index"}, stateFiles...))
	return prepared, err
}

// withPrivateIndex locks a checkout's index, and returns a git that works on a copy of it.
func withPrivateIndex(git caller, s *side) (caller, error) {
	if err := lockIndex(s.gitDir()); err != nil {
		return git, err
	}
	private := string(s.PrivateIndex)
	return git.withVariables(map[string]string{"GIT_INDEX_FILE": private}), copyFile(filepath.Join(s.gitDir(), "index"), private)
}

// commitPending commits what is uncommitted in the worktree, and returns the commit. The worktree's own index learns of it only once the merge is made.
func (m *merger) commitPending() (string, error) {
	plan := m.plan
	reference := "HEAD"
	if plan.Branch != "" {
		reference = branchPrefix + plan.Branch
	}
	var names []string
	for _, file := range plan.pending {
		names = append(names, file.path)
	}
	worktree, err := m.prepare("worktree", Checkout{Root: plan.Folder, GitDir: plan.site.gitDir}, reference, plan.head, names)
	if err != nil {
		return "", err
	}
	worktree.PrivateIndex = rawPath(m.path("worktree-index"))
	m.Worktree = worktree
	if err := m.save(); err != nil {
		return "", err
	}
	own := m.cancellable.in(plan.Folder)
	git, err := withPrivateIndex(own, worktree)
	if err != nil {
		return "", err
	}
	add := []string{"add", "--all", "--", "."}
	for _, repository := range plan.leftOut {
		add = append(add, ":(exclude,literal)"+repository)
	}
	if err := m.runHooked(git, "the commit in the worktree", add...); err != nil {
		return "", err
	}
	var now MergePlan
	if err := own.addPending(&now); err != nil {
		return "", err
	}
	if now.pendingToken != plan.pendingToken || own.resolve("HEAD") != plan.head || m.git.branchIn(plan.site.gitDir) != plan.Branch {
		return "", ErrPlanChanged
	}
	// A merge that cannot work is refused before any hook has run.
	tree, err := git.run("write-tree")
	if err != nil {
		return "", err
	}
	draft, err := own.draftCommit(tree, plan.head)
	if err != nil {
		return "", err
	}
	if _, err := m.check(draft); err != nil {
		return "", err
	}
	if tree == own.resolve(plan.head+"^{tree}") {
		return plan.head, nil // the files undo what was staged
	}
	git = git.withVariables(map[string]string{"GIT_REFLOG_ACTION": ownCommitAction}).configured("core.logAllRefUpdates=true")
	git.input = m.request.Message
	err = m.runHooked(git, "the commit in the worktree", "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	m.hasRunHooks = strings.Contains(m.readTrace(), `"hook_name"`)
	if err != nil {
		return "", err
	}
	return m.git.in(plan.Folder).run("rev-parse", "HEAD")
}

// clearance is a merge that nothing stands in the way of.
type clearance struct {
	forecast

	tip  string
	work targetWork
}

// check refuses to merge source if that would conflict, or would touch uncommitted work in the target.
func (m *merger) check(source string) (found clearance, err error) {
	plan := m.plan
	git := m.cancellable.in(cmp.Or(plan.into.Root, plan.Folder))
	found.tip = git.resolve(branchPrefix + plan.Target)
	ours := found.tip
	// Git knows nothing of an earlier squash, and would find a conflict wherever the worktree has gone on with those lines.
	if m.squashesAgain() {
		if ours, err = git.draftCommit(found.tip+"^{tree}", found.tip, plan.squashed); err != nil {
			return found, err
		}
	}
	if found.forecast, err = git.forecastMerge(ours, source); err != nil {
		return found, err
	}
	// The forecast knows nothing of options such as -X theirs, so with any the merge itself has to tell.
	options, _ := git.run("config", "branch."+plan.Target+".mergeOptions")
	if len(found.conflicts) > 0 && (options == "" || m.squashesAgain()) {
		return found, m.conflict(found.conflicts)
	}
	if m.request.Squash && len(found.writes) == 0 {
		return found, refuse(api.MergeRefused, nil, "There is nothing to squash, since %s would not change.", plan.Target)
	}
	if plan.into.Root == "" {
		return found, nil
	}
	if m.git.branchIn(plan.into.GitDir) != plan.Target {
		return found, ErrPlanChanged
	}
	if err := errors.Join(checkAtRest(plan.into), lockIndex(plan.into.GitDir), unlockIndex(plan.into.GitDir)); err != nil {
		return found, err
	}
	if found.work, err = git.readTargetWork(); err != nil {
		return found, err
	}
	if files := found.work.inTheWay(plan.into.Root, found.writes); len(files) > 0 {
		return found, refuse(api.MergeInTheWay, files, "The merge would overwrite uncommitted work in %s. Commit, stash or move it first.", plan.into.Root)
	}
	return found, nil
}

func (m *merger) squashesAgain() bool { return m.request.Squash && m.plan.squashed != "" }

func (m *merger) conflict(files []string) error {
	return refuse(api.MergeConflict, slices.Compact(files), "%s conflicts with %s.", m.plan.Label(), m.plan.Target)
}

func (m *merger) mergeSource() error {
	cleared, err := m.check(m.Source)
	if err != nil {
		return err
	}
	git, err := m.enterTarget(cleared)
	if err != nil {
		return err
	}
	if err := m.runMerge(git); err != nil {
		if files, _ := git.records("diff-files", "-z", "--name-only", "--diff-filter=U"); len(files) > 0 {
			return m.conflict(files)
		}
		return err
	}
	if err := m.checkNothingSlippedIn(cleared); err != nil {
		return err
	}
	m.isMade = true
	return nil
}

// enterTarget backs the target's checkout up, and returns the git to merge with.
func (m *merger) enterTarget(cleared clearance) (caller, error) {
	into := m.plan.into
	git := m.cancellable.in(into.Root)
	if into.Root == "" {
		var err error
		if git, err = m.borrowCheckout(); err != nil {
			return git, err
		}
		into = Checkout{Root: git.folder, GitDir: gitDirOf(git.folder)}
	}
	// Git and some hooks stash uncommitted work for a while, so that is backed up too, with any folder that has taken a file's place.
	files := slices.Collect(maps.Keys(cleared.writes))
	for name := range cleared.work.changed {
		files = append(files, name)
		if info := lstatIn(into.Root, name); info != nil && info.IsDir() && cleared.work.index[name].mode != gitlinkMode {
			files = append(files, cleared.work.untrackedIn(into.Root, name)...)
		}
	}
	target, err := m.prepare("target", into, branchPrefix+m.plan.Target, cleared.tip, files)
	if err != nil {
		return git, err
	}
	target.Writes = idsByPath{}
	for name, write := range cleared.writes {
		target.Writes[name] = write.id
	}
	target.Bystanders = cleared.work.changed
	if cleared.work.hasStaged {
		target.PrivateIndex = rawPath(m.path("target-index"))
	}
	m.Target = target
	m.Tree = cleared.tree
	if m.request.Squash {
		m.SquashOf = rawPath(m.plan.site.gitDir)
	}
	if err := m.save(); err != nil || !cleared.work.hasStaged {
		return git, err
	}
	// Git would refuse to merge over staged changes, or commit them with a squash. In this index nothing is staged.
	if git, err = withPrivateIndex(git, target); err != nil {
		return git, err
	}
	_, err = git.run("read-tree", "--reset", "-i", cleared.tip)
	return git, err
}

// borrowCheckout checks the target out for the time of the merge.
func (m *merger) borrowCheckout() (caller, error) {
	own := m.cancellable.in(m.plan.Folder)
	hooks, err := own.run("rev-parse", "--git-path", "hooks")
	if err != nil {
		return own, err
	}
	own = own.configured("core.hooksPath=" + os.DevNull)
	err = m.runHooked(own, "a checkout of "+m.plan.Target, "worktree", "add", "--quiet", "--", m.path(borrowedCheckout), m.plan.Target)
	// Hooks may lie in an ignored folder, which the new checkout lacks.
	return caller{Git: m.cancellable, folder: m.path(borrowedCheckout), options: []string{"-c", "core.hooksPath=" + pathFrom(m.plan.Folder, hooks)}}, err
}

// runMerge names the commit and not the branch, which may have moved on since the user looked.
func (m *merger) runMerge(git caller) error {
	merge := []string{"merge", "--quiet", "--no-autostash", "--no-overwrite-ignore", "--no-edit"}
	git = git.withVariables(map[string]string{"GIT_REFLOG_ACTION": "merge " + m.plan.Label()})
	if !m.request.Squash {
		message, err := git.reading([]string{m.Source + "\t\t" + m.plan.source() + " of ."}).run("fmt-merge-msg", "--no-log")
		if err != nil {
			return err
		}
		if !m.request.Commit {
			message = cmp.Or(m.request.Message, message)
		}
		return m.runHooked(git, "the merge", append(merge, "--no-squash", "--commit", "--message="+message, m.Source)...)
	}
	source := m.Source
	if m.squashesAgain() {
		var err error
		if source, err = git.draftCommit(m.Tree, m.Target.Tip); err != nil {
			return err
		}
	}
	// A squash is no merge commit, so merge.ff has no say in it.
	if err := m.runHooked(git, "the squash", append(merge, "--squash", "--no-commit", "--ff", source)...); err != nil {
		return err
	}
	git.input = cmp.Or(m.request.Message, m.plan.SquashMessage)
	return m.runHooked(git, "the squash's commit", "commit", "--quiet", "--cleanup=whitespace", "--file=-")
}

// checkNothingSlippedIn takes the new commit back if a hook, as with git add -A, has put the target's uncommitted work into it.
func (m *merger) checkNothingSlippedIn(cleared clearance) error {
	git := m.git.in(m.Target.root())
	tip := git.resolve(string(m.Target.Reference))
	if m.plan.into.Root == "" || tip == m.Source || git.resolve(tip+"^") != cleared.tip {
		return nil
	}
	extra, err := git.changesBetween(cleared.tree, tip)
	if err != nil {
		return err
	}
	var slipped []string
	for name := range extra {
		_, isChanged := cleared.work.changed[name]
		_, isTracked := cleared.work.index[name]
		_, isWritten := cleared.writes[name]
		if isChanged || !isTracked && !isWritten && m.wasThereBefore(name) {
			slipped = append(slipped, name)
		}
	}
	if len(slipped) == 0 {
		return nil
	}
	if err := git.takeBackCommit(string(m.Target.Reference), tip, cleared.tip); err != nil {
		return err
	}
	slices.Sort(slipped)
	return refuse(api.MergeInTheWay, slipped, "A hook added uncommitted work in %s to the commit. Commit, stash or move that first.", m.Target.root())
}

// wasThereBefore tells a file of the user's in the target from one that a hook has written.
func (m *merger) wasThereBefore(name string) bool {
	file, begun := lstatIn(m.Target.root(), name), lstatIn(m.path(""), "journal.json")
	return file == nil || begun == nil || !file.ModTime().After(begun.ModTime())
}

// noteSubmodules speaks up because git merge moves a submodule's recorded commit, and neither fetches nor checks it out.
func (m *merger) noteSubmodules(tip string) {
	changes, _ := m.git.in(m.plan.Folder).changesBetween(m.Target.Tip, tip)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if changes[name].mode == gitlinkMode {
			m.note("%s now records another commit of the submodule %s. Push that commit if only the worktree has it, and run git submodule update.", m.plan.Target, name)
		}
	}
}
