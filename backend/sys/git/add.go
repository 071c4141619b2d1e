package git

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"heed/backend/api/apierr"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/lookup"
	"heed/backend/sys/shellword"
)

const (
	// maxFolderName, in characters of up to four bytes, fits the usual limit of 255 bytes.
	maxFolderName = 60
	remotePrefix  = "refs/remotes/"
)

// commitID leaves out the short ids that git also takes, since a branch is often named after a ticket's number.
var commitID = lazyregexp.New(`^[0-9a-f]{7,64}$`)

// Plan is a worktree that is yet to be made.
type Plan struct {
	Worktree

	// Name is the branch, or else what the user called the commit.
	Name string
	// start is where NewBranch starts, or the commit to check out with no branch. It is empty for a branch that exists.
	start string
	// isTracking is set if NewBranch is the local copy of the remote's branch at start.
	isTracking bool
}

// PlanWorktree decides, as git would, what name stands for in the repository that holds folder.
// With a base, name can only be a new branch, which starts there.
// It picks a folder that is none of taken, next to the checkout that holds beside, and changes nothing.
func (g *Git) PlanWorktree(folder, beside, name, base string, taken []string) (Plan, error) {
	if _, err := os.Stat(folder); err != nil {
		return Plan{}, apierr.Conflict("the workspace's folder cannot be opened: %w", err)
	}
	source, found := Locate(folder)
	if !found {
		return Plan{}, apierr.Invalid("%s is not in a git repository", folder)
	}
	git := g.in(source.Root)
	if _, err := git.run("rev-parse", "--git-dir"); err != nil {
		return Plan{}, err
	}
	if !git.isBranchName(name) {
		return Plan{}, apierr.Invalid("%q cannot be a branch's name: git allows no spaces, no .. and none of ~^:?*[\\, and no - at the start", name)
	}
	plan, err := git.plan(name, base)
	if err != nil {
		return Plan{}, err
	}
	plan.Source = source.Root
	plan.Repository = commonDirOf(source.GitDir)
	for _, gitDir := range worktreesOf(plan.Repository) {
		root, _ := lookup.Ask("registered root", gitDir, lookup.Patience, registeredRoot) // another worktree's folder may hang
		taken = append(taken, root)
		hasBranch := plan.start == "" && readLine(filepath.Join(gitDir, "HEAD")) == "ref: "+branchPrefix+plan.Name
		if hasBranch && root != "" && errors.Is(lookup.Folder(root, lookup.Patience), os.ErrNotExist) {
			return Plan{}, apierr.Conflict("git still has %s checked out in %s, which is gone. If you moved it, run git worktree repair in its new place. "+
				"If you deleted it, run git worktree remove %s", plan.Name, root, shellword.Join(root))
		}
	}
	if neighbour, found := Locate(beside); found {
		source = neighbour
	}
	plan.Root = freePath(filepath.Join(source.Root+".worktrees", folderName(plan.Name)), taken)
	return plan, nil
}

func (c caller) isBranchName(name string) bool {
	if strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	_, err := c.run("check-ref-format", branchPrefix+name)
	return err == nil
}

func newBranch(name, start string) Plan {
	return Plan{Worktree: Worktree{NewBranch: name}, Name: name, start: start}
}

func trackingBranch(name, remoteBranch string) Plan {
	plan := newBranch(name, remoteBranch)
	plan.isTracking = true
	return plan
}

func (c caller) plan(name, base string) (Plan, error) {
	if base == "" {
		return c.interpret(name)
	}
	if c.resolve(branchPrefix+name) != "" {
		return Plan{}, apierr.Conflict("there is already a branch %s: choose another name, or check it out with no base", name)
	}
	return c.planFrom(name, base)
}

// planFrom starts a new branch at base. A local branch wins over a tag of the same name.
func (c caller) planFrom(name, base string) (Plan, error) {
	revision := base
	if c.resolve(branchPrefix+base) != "" {
		revision = branchPrefix + base
	}
	var commit string
	if !strings.HasPrefix(revision, "-") {
		commit = c.resolve(revision + "^{commit}")
	}
	switch {
	case commit == "" && c.resolve("HEAD") == "":
		return Plan{}, apierr.Conflict("the HEAD of %s has no commit yet to start a branch from", c.folder)
	case commit == "":
		return Plan{}, apierr.Invalid("the base %q is no branch, tag or commit of %s", base, c.folder)
	}
	plan := newBranch(name, commit)
	reference, _ := c.run("rev-parse", "--quiet", "--verify", "--symbolic-full-name", revision)
	plan.Base = branchName(reference)
	return plan, nil
}

// branchName shortens the full name of a local branch or a remote's. It is empty for any other reference.
func branchName(reference string) string {
	for _, prefix := range []string{branchPrefix, remotePrefix} {
		if name, ok := strings.CutPrefix(reference, prefix); ok {
			return name
		}
	}
	return ""
}

func (c caller) interpret(name string) (Plan, error) {
	if c.resolve(branchPrefix+name) != "" {
		return Plan{Name: name}, nil
	}
	remotes, err := c.lines("remote")
	if err != nil {
		return Plan{}, err
	}
	reference, _ := c.run("rev-parse", "--quiet", "--verify", "--symbolic-full-name", name)
	if branch, isLocal := strings.CutPrefix(reference, branchPrefix); isLocal {
		return Plan{Name: branch}, nil
	}
	for _, remote := range remotes {
		// A local branch of that name may hold other commits, so then the remote's are checked out with no branch.
		if branch, ok := strings.CutPrefix(reference, remotePrefix+remote+"/"); ok && c.resolve(branchPrefix+branch) == "" {
			return trackingBranch(branch, reference), nil
		}
	}
	if commit := c.resolve(name + "^{commit}"); commit != "" && (reference != "" || commitID().MatchString(name)) {
		return Plan{Name: name, start: commit}, nil
	}
	return c.planNewBranch(name, remotes)
}

// planNewBranch follows a remote's branch of the same name, or else starts at HEAD.
func (c caller) planNewBranch(name string, remotes []string) (Plan, error) {
	holders := slices.DeleteFunc(slices.Clone(remotes), func(remote string) bool { return c.resolve(remotePrefix+remote+"/"+name) == "" })
	if preferred, _ := c.run("config", "checkout.defaultRemote"); slices.Contains(holders, preferred) {
		holders = []string{preferred}
	}
	switch {
	case len(holders) == 1:
		return trackingBranch(name, remotePrefix+holders[0]+"/"+name), nil
	case len(holders) > 1:
		return Plan{}, apierr.Conflict("the remotes %s each have a branch %s: name one, as in %s/%[2]s", strings.Join(holders, " and "), name, holders[0])
	}
	for _, remote := range remotes {
		if branch, ok := strings.CutPrefix(name, remote+"/"); ok {
			return Plan{}, apierr.Conflict("no branch %s has been fetched from %s: run git fetch, or leave out %[2]s/ to start a new one", branch, remote)
		}
	}
	return c.planFrom(name, "HEAD")
}

// folderName keeps out of the path all that a build script might fail to quote.
func folderName(branch string) string {
	words := strings.FieldsFunc(branch, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	if len(words) == 0 {
		return "worktree"
	}
	name := []rune(strings.Join(words, "-"))
	return string(name[:min(len(name), maxFolderName)])
}

func freePath(path string, taken []string) string {
	free := path
	for n := 2; exists(free) || slices.Contains(taken, free); n++ {
		free = path + "-" + strconv.Itoa(n)
	}
	return free
}

// AddWorktree carries out a plan. Beside an error, it returns what is to be taken back.
func (g *Git) AddWorktree(plan Plan) (Worktree, error) {
	folder, err := claimFolder(plan.Root)
	if err != nil {
		return Worktree{}, apierr.Conflict("the worktree's folder cannot be made: %w", err)
	}
	defer folder.Close()
	git := g.in(plan.Source)
	git.inherited = []*os.File{folder}
	target := []string{"--", plan.Root, plan.Name}
	switch {
	case plan.NewBranch != "":
		tracking := "--no-track"
		if plan.isTracking {
			tracking = "--track"
		}
		if _, err := git.run("branch", tracking, "--", plan.NewBranch, plan.start); err != nil {
			// A git that was stopped may have made the branch. One that refused has met someone else's.
			if g.life.Err() == nil {
				plan.NewBranch = ""
			}
			return plan.Worktree, err
		}
	case plan.start != "":
		target = []string{"--detach", "--", plan.Root, plan.start}
	}
	if _, err := git.run(append([]string{"worktree", "add", "--quiet"}, target...)...); err != nil {
		return plan.Worktree, err
	}
	return plan.marked(gitDirOf(plan.Root))
}

// claimFolder makes a folder and locks it. Git inherits the lock, which so outlasts a daemon that is killed.
func claimFolder(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return nil, err
	}
	folder, err := os.Open(path)
	if err == nil {
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) // not every file system has locks
	}
	return folder, err
}

func (t Worktree) marked(gitDir string) (Worktree, error) {
	mark := rand.Text()
	if err := os.WriteFile(filepath.Join(gitDir, markFile), []byte(mark+"\n"), 0o666); err != nil {
		return t, err
	}
	t.Mark = mark
	return t, nil
}

// IsCheckedOut reports whether git has finished writing a new worktree's files.
func (s Site) IsCheckedOut() bool { return s.Folder != "" && s.hasHistory() && !s.IsLocked() }

// IsBeingMade reports whether the git that makes the worktree, or one of its hooks, still runs.
func (t Worktree) IsBeingMade() bool {
	folder, err := os.Open(t.Root)
	if err != nil {
		return false
	}
	defer folder.Close()
	return errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// ClearLocks removes the locks of a git that was killed while it made the worktree.
func (s Site) ClearLocks() {
	if s.IsLocked() {
		_ = os.Remove(filepath.Join(s.gitDir, "index.lock"))
		_ = os.Remove(filepath.Join(s.gitDir, "locked"))
	}
}
