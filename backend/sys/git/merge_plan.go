package git

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/lookup"
)

// maxListed bounds each list that a merge shows.
const maxListed = 1000

// MergePlan is what merging a worktree would do.
type MergePlan struct {
	api.MergePlan

	site Site
	head string
	// squashed is the last commit that an earlier squash has brought to the target, unless the worktree has merged that squash back.
	squashed string
	// into is the checkout that has the target. It is empty if there is none.
	into Checkout
	// pending is all that would be committed first, and leftOut the repositories inside the folder, which would not.
	pending []pendingFile
	leftOut []string
	// commitsToken and pendingToken are the halves of Token.
	commitsToken, pendingToken string
}

// pendingFile is one line of git status.
type pendingFile struct {
	path string
	// staged and unstaged are git's letters: '.' for no change, and '?' for both if the file is untracked.
	staged, unstaged byte
	isSubmodule      bool
	// isDirtyInside is set for a submodule with changed files of its own.
	isDirtyInside bool
	// committedID is the blob that HEAD has, and stagedID the index's.
	committedID, stagedID string
}

func (f pendingFile) isUntracked() bool { return f.staged == '?' }

// isStaged includes a file that is only marked with git add -N.
func (f pendingFile) isStaged() bool { return !f.isUntracked() && f.staged != '.' || f.unstaged == 'A' }

// pendingFiles lists what is uncommitted, whatever git status is configured to leave out.
func (c caller) pendingFiles(untracked, ignoreSubmodules string) ([]pendingFile, error) {
	records, err := c.records("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files="+untracked, "--ignore-submodules="+ignoreSubmodules)
	return parsePending(records), err
}

func parsePending(records []string) (files []pendingFile) {
	for _, record := range records {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "?":
			files = append(files, pendingFile{path: rest, staged: '?', unstaged: '?'})
		case "u":
			if fields := strings.SplitN(rest, " ", 10); len(fields) == 10 {
				files = append(files, pendingFile{path: fields[9], staged: 'U', unstaged: 'U'})
			}
		case "1":
			fields := strings.SplitN(rest, " ", 8)
			if len(fields) != 8 || len(fields[0]) != 2 || len(fields[1]) != 4 {
				continue
			}
			letters, module := fields[0], fields[1]
			file := pendingFile{path: fields[7], staged: letters[0], unstaged: letters[1], committedID: fields[5], stagedID: fields[6]}
			file.isSubmodule = module[0] == 'S'
			file.isDirtyInside = module[2:] != ".."
			if file.isDirtyInside && module[1] != 'C' {
				file.unstaged = '.' // its commit is the same
			}
			files = append(files, file)
		}
	}
	return files
}

// PlanMerge finds the worktree's target, and all that would go there. It changes nothing.
// Known are folders among which the repository's own checkout may be.
func (g *Git) PlanMerge(site Site, known []string) (MergePlan, error) {
	git := g.in(site.Folder)
	if err := git.checkCanMerge(); err != nil {
		return MergePlan{}, err
	}
	if err := checkAtRest(Checkout{Root: site.Folder, GitDir: site.gitDir}); err != nil {
		return MergePlan{}, err
	}
	plan := MergePlan{site: site, head: git.resolve("HEAD")}
	if plan.head == "" {
		return plan, apierr.Conflict("the worktree's branch has no commit yet")
	}
	plan.Folder = site.Folder
	plan.Branch = g.branchIn(site.gitDir)
	target := g.targetOf(site)
	if err := g.addTarget(&plan, target, known); err != nil {
		return plan, err
	}
	if err := git.addCommits(&plan, target); err != nil {
		return plan, err
	}
	if err := git.addPending(&plan); err != nil {
		return plan, err
	}
	plan.Token = plan.commitsToken + "-" + plan.pendingToken
	if plan.CommitCount == 0 {
		standing, _ := g.Standing(site)
		plan.Merged = standing.Merged
	}
	return plan, g.life.Err()
}

// Covers reports whether a request's token stands for what it would merge. Files that it leaves uncommitted may have changed.
func (p MergePlan) Covers(request api.NewMerge) bool {
	commits, pending, _ := strings.Cut(request.Token, "-")
	return commits == p.commitsToken && (!request.Commit || pending == p.pendingToken)
}

// checkCanMerge refuses a git that cannot try a merge out without touching files.
func (c caller) checkCanMerge() error {
	version, err := c.run("version")
	var major, minor int
	if _, unread := fmt.Sscanf(version, "git version %d.%d", &major, &minor); unread == nil && major == 2 && minor < 38 {
		return apierr.Conflict("merging needs git 2.38 or later, and this is %s", version)
	}
	return err
}

func checkAtRest(checkout Checkout) error {
	for _, operation := range operations {
		if exists(filepath.Join(checkout.GitDir, operation.file)) {
			return apierr.Conflict("a%s is under way in %s: finish or abort it first", strings.TrimPrefix(operation.name, "A"), checkout.Root)
		}
	}
	return nil
}

func (g *Git) addTarget(plan *MergePlan, target target, known []string) (err error) {
	site := plan.site
	switch {
	case target.name == "":
		return apierr.Conflict("there is no branch to merge into: check one out in %s", mainRoot(site.Repository))
	case target.tip == "":
		return apierr.Conflict("the worktree was made from %s, and there is no local branch %s to merge into: make it with git branch %[2]s %[1]s", site.Base, target.name)
	case site.Base != "" && site.Base != target.name && target.remoteTip == "":
		plan.Warnings = append(plan.Warnings, fmt.Sprintf("Its base, %s, cannot be merged into any more, so the work goes to %s.", site.Base, target.name))
	}
	plan.Target = target.name
	if plan.into, err = g.checkoutOf(target.name, site, known); err != nil {
		return err
	}
	plan.TargetFolder = plan.into.Root
	if plan.into.Root == "" {
		return nil
	}
	return checkAtRest(plan.into)
}

// checkoutOf finds where a branch is checked out.
func (g *Git) checkoutOf(branch string, site Site, known []string) (Checkout, error) {
	for _, gitDir := range append([]string{site.Repository}, worktreesOf(site.Repository)...) {
		if g.branchIn(gitDir) != branch && readLine(filepath.Join(gitDir, "BISECT_START")) != branch {
			continue
		}
		roots := []string{presentRoot(gitDir)}
		if gitDir == site.Repository {
			git := caller{Git: g, folder: gitDir, options: []string{"--git-dir=" + gitDir}}
			if isBare, _ := git.run("config", "--bool", "core.bare"); isBare == "true" {
				continue
			}
			elsewhere, _ := git.run("config", "core.worktree")
			roots = append([]string{mainRoot(gitDir), pathFrom(gitDir, elsewhere), site.Source}, known...)
		}
		for _, root := range roots {
			if root == "" || lookup.Hangs(root) {
				continue
			}
			if checkout, _ := Locate(root); checkout.GitDir == gitDir && checkout.Root != gitDir {
				return checkout, nil
			}
		}
		return Checkout{}, apierr.Conflict("%s is checked out in a folder that is gone or does not answer: git worktree list names it", branch)
	}
	return Checkout{}, nil
}

func (c caller) addCommits(plan *MergePlan, target target) error {
	squashed := c.squashedInto(plan.site, plan.head, []string{target.tip})
	commits, err := c.commits(append(excluding(squashed), plan.head, "^"+target.tip))
	if err != nil {
		return err
	}
	if len(squashed) > 0 && c.isAncestor(squashed[0], plan.head) && !c.isAncestor(squashed[0], target.tip) {
		if fork, _ := c.run("merge-base", plan.head, target.tip); c.squashedUpTo(plan.site, "", fork) == "" {
			plan.squashed = squashed[0]
		}
		if len(commits) > 0 {
			plan.Notes = append(plan.Notes, fmt.Sprintf("Its earlier commits were squashed into %s. Squash again, since a plain merge would bring them too.", plan.Target))
		}
	}
	digest := sha256.New()
	fmt.Fprintln(digest, plan.Folder, plan.Branch, plan.head, plan.Target, len(commits))
	plan.commitsToken = fmt.Sprintf("%.8x", digest.Sum(nil))
	plan.CommitCount = len(commits)
	plan.Commits = []api.MergeCommit{}
	listed := commits[:min(len(commits), maxListed)]
	for _, commit := range listed {
		plan.Commits = append(plan.Commits, api.MergeCommit{ID: commit.id[:shortHash], Subject: commit.subject})
	}
	plan.SquashMessage = c.squashMessage(listed)
	if target.remoteTip != "" {
		own, _ := c.commits(append(excluding(squashed), plan.head, "^"+target.tip, "^"+target.remoteTip))
		if len(own) < len(commits) {
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s is behind %s, which is where %d of these commits come from.", plan.Target, plan.site.Base, len(commits)-len(own)))
		}
	}
	return nil
}

// squashMessage passes over merge commits, which only brought the target in.
func (c caller) squashMessage(newestFirst []commit) string {
	if len(newestFirst) == 0 {
		return ""
	}
	own := slices.DeleteFunc(slices.Clone(newestFirst), func(commit commit) bool { return len(commit.parents) > 1 })
	switch len(own) {
	case 0:
		return newestFirst[0].name()
	case 1:
		message, _ := c.run("log", "-1", "--no-show-signature", "--format=%B", own[0].id, "--")
		return strings.TrimSpace(message)
	}
	var subjects []string
	for _, commit := range slices.Backward(own) {
		subjects = append(subjects, commit.name())
	}
	return subjects[0] + "\n\n* " + strings.Join(subjects, "\n* ")
}

func (c caller) addPending(plan *MergePlan) error {
	files, err := c.pendingFiles("all", "none")
	if err != nil {
		return err
	}
	digest := sha256.New()
	plan.Uncommitted = []api.UncommittedFile{}
	for _, file := range files {
		if file.staged == 'U' {
			return apierr.Conflict("%s has a conflict in the worktree: resolve it first", file.path)
		}
		if file.isDirtyInside {
			plan.Notes = append(plan.Notes, fmt.Sprintf("The submodule %s has uncommitted changes of its own, which are not merged.", file.path))
		}
		if file.isUntracked() && strings.HasSuffix(file.path, "/") {
			plan.leftOut = append(plan.leftOut, file.path)
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s is a repository of its own, and is not merged.", file.path))
			continue
		}
		if file.staged == '.' && file.unstaged == '.' {
			continue
		}
		plan.pending = append(plan.pending, file)
		fmt.Fprintln(digest, file.path, file.staged, file.unstaged, file.stagedID, c.versionOf(file))
		if len(plan.Uncommitted) < maxListed {
			plan.Uncommitted = append(plan.Uncommitted, api.UncommittedFile{Path: file.path, Change: file.change()})
		}
	}
	plan.UncommittedCount = len(plan.pending)
	plan.pendingToken = fmt.Sprintf("%.8x", digest.Sum(nil))
	return nil
}

// versionOf differs once the file has been written.
func (c caller) versionOf(file pendingFile) string {
	path := filepath.Join(c.folder, file.path)
	if file.isSubmodule && exists(filepath.Join(path, ".git")) {
		return c.in(path).resolve("HEAD")
	}
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}

func (f pendingFile) change() string {
	switch {
	case f.staged == 'D' || f.unstaged == 'D':
		return "deleted"
	case f.isUntracked() || f.staged == 'A' || f.unstaged == 'A':
		return "new"
	}
	return "changed"
}

// source is what the merge's message calls the work, in git's own words.
func (p MergePlan) source() string {
	if p.Branch == "" {
		return "commit '" + p.head[:shortHash] + "'"
	}
	return "branch '" + p.Branch + "'"
}

// Label is the worktree's branch, or else its commit.
func (p MergePlan) Label() string { return cmp.Or(p.Branch, p.head[:shortHash]) }
