package git

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

// maxComparedTips bounds the search for copies of lost commits, each of which computes patches. The rest are named.
const maxComparedTips = 20

// privateRefs are the references that belong to one worktree, and go with it.
var privateRefs = []string{"refs/bisect/", "refs/worktree/", "refs/rewritten/"}

// pointerFiles lie in a git folder, and name commits that may have no other name.
var pointerFiles = []string{
	"ORIG_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash",
}

var objectID = lazyregexp.New(`\b([0-9a-f]{40}|[0-9a-f]{64})\b`)

type commit struct {
	// mark is "=" where git was asked for copies, and found one, and "-" for a boundary.
	mark, id, subject string
	parents           []string
	// remark follows the id where the commit is named.
	remark string
}

// commits runs git log over revisions, of which those that do not exist are passed over.
func (c caller) commits(revisions []string, options ...string) (commits []commit, err error) {
	// With no revision at all, git would take HEAD.
	if len(revisions) == 0 {
		return nil, nil
	}
	lines, err := c.reading(revisions).lines(slices.Concat(
		[]string{"rev-list", "--ignore-missing", "--format=%m%x00%H%x00%P%x00%s"}, options, []string{"--stdin"})...)
	for _, line := range lines {
		if fields := strings.SplitN(line, "\x00", 4); len(fields) == 4 {
			commits = append(commits, commit{mark: fields[0], id: fields[1], parents: strings.Fields(fields[2]), subject: fields[3]})
		}
	}
	return commits, err
}

// references maps each reference's name to its id.
func (c caller) references() (map[string]string, error) {
	lines, err := c.lines("for-each-ref", "--format=%(refname) %(objectname)")
	references := map[string]string{}
	for _, line := range lines {
		name, id, _ := strings.Cut(line, " ")
		references[name] = id
	}
	return references, err
}

// reflog lists the commits that references have pointed to. One with no log has none.
func (c caller) reflog(references ...string) []string {
	ids, _ := c.reading(references).lines("rev-list", "--walk-reflogs", "--ignore-missing", "--stdin")
	return ids
}

// privateTips lists the commits that a checkout's HEAD, its logs and its operations hold.
func (c checkout) privateTips() []string {
	tips := append(c.git.reflog("HEAD"), "HEAD")
	for _, name := range pointerFiles {
		tips = append(tips, strings.Fields(readLine(filepath.Join(c.gitDir, name)))...)
	}
	// Git does not show the log of a HEAD whose branch has no commit.
	_ = filepath.WalkDir(filepath.Join(c.gitDir, "logs"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path != filepath.Join(c.gitDir, "logs/refs/stash") && !Within(filepath.Join(c.gitDir, "logs/refs/remotes"), path) {
			log, _ := os.ReadFile(path)
			for line := range strings.Lines(string(log)) {
				tips = append(tips, objectID().FindAllString(line, 2)...)
			}
		}
		return nil
	})
	return tips
}

func excluding(revisions []string) (excluded []string) {
	for _, revision := range revisions {
		excluded = append(excluded, "^"+revision)
	}
	return excluded
}

// addOwnCommits names the commits that only the worktree holds, and notes those that stay unmerged.
func (s *surveyor) addOwnCommits(c checkout, survey *Survey) error {
	references, err := c.git.references()
	if err != nil {
		return err
	}
	tips := c.privateTips()
	// Another checkout's detached HEAD keeps nothing, since it moves on. A branch keeps all that its log names.
	var keepers []string
	logs := []string{"refs/stash"}
	for name, id := range references {
		switch {
		case slices.ContainsFunc(privateRefs, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			tips = append(tips, id)
		case survey.DeletesBranch && name == branchPrefix+s.site.NewBranch:
			tips = append(tips, c.git.reflog(name)...)
		case strings.HasPrefix(name, branchPrefix):
			logs = append(logs, name)
			fallthrough
		default:
			keepers = append(keepers, id)
		}
	}
	head, _ := c.git.run("symbolic-ref", "--quiet", "HEAD")
	survey.Branch = strings.TrimPrefix(head, branchPrefix)
	bases := s.landings(s.site, cmp.Or(survey.Branch, s.site.NewBranch))
	squashed := c.git.squashedInto(s.site, c.git.resolve("HEAD"), bases)
	if survey.DeletesBranch {
		squashed = append(squashed, c.git.squashedInto(s.site, references[branchPrefix+s.site.NewBranch], bases)...)
	}
	lost, err := c.git.commits(slices.Concat(tips, excluding(keepers), excluding(squashed), excluding(c.git.reflog(logs...))))
	if err != nil {
		return err
	}
	targets := bases
	if head != "" {
		targets = append(slices.Clip(bases), head)
	}
	s.addCommits(c, c.git.withoutReplaced(c.git.withoutCopied(lost, targets)))
	survey.Unmerged, err = c.git.unmerged(bases, squashed, lost)
	return err
}

// unmerged lists the subjects of HEAD's commits that no base has, but for the lost ones. A commit that was rebased, picked or squashed counts as merged.
func (c caller) unmerged(bases, squashed []string, lost []commit) (subjects []string, err error) {
	lacking := map[string]int{}
	var commits []commit
	for _, base := range bases {
		if commits, err = c.commits(append(excluding(squashed), base+"...HEAD"), "--cherry-pick", "--right-only"); err != nil {
			return nil, err
		}
		for _, commit := range commits {
			lacking[commit.id]++
		}
	}
	for _, commit := range lost {
		delete(lacking, commit.id)
	}
	for _, commit := range commits {
		if lacking[commit.id] == len(bases) {
			subjects = append(subjects, commit.name())
		}
	}
	return subjects, nil
}

// withoutCopied drops each commit whose change and subject one of targets has, as after a rebase or a cherry-pick.
func (c caller) withoutCopied(lost []commit, targets []string) []commit {
	isLost, tips := map[string]bool{}, map[string]bool{}
	for _, commit := range lost {
		isLost[commit.id], tips[commit.id] = true, true
	}
	for _, commit := range lost {
		for _, parent := range commit.parents {
			delete(tips, parent)
		}
	}
	isCopied := map[string]bool{}
	for _, tip := range slices.Sorted(maps.Keys(tips))[:min(len(tips), maxComparedTips)] {
		for _, target := range targets {
			commits, _ := c.commits([]string{target + "..." + tip}, "--cherry-mark")
			commits = slices.DeleteFunc(commits, func(commit commit) bool { return commit.mark != "=" })
			for _, original := range commits {
				if slices.ContainsFunc(commits, func(twin commit) bool { return !isLost[twin.id] && twin.subject == original.subject }) {
					isCopied[original.id] = true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(lost), func(commit commit) bool { return isCopied[commit.id] })
}

// addAllCommits names the stashes of a repository that would be deleted, and its commits that no remote has.
func (s *surveyor) addAllCommits(c checkout) error {
	references, err := c.git.references()
	if err != nil {
		return err
	}
	tips := c.privateTips()
	var keepers []string
	for name, id := range references {
		if strings.HasPrefix(name, remotePrefix) {
			keepers = append(keepers, id)
		} else if name != "refs/stash" {
			tips = append(tips, id)
		}
	}
	stashes, err := c.git.commits(c.git.reflog("refs/stash"), "--no-walk=unsorted")
	if err != nil {
		return err
	}
	for _, stash := range stashes {
		tips = append(tips, stash.id+"^")
	}
	git := c.git
	// The repository's own copy of a submodule may have fetched the commits.
	if twin := s.site.Repository + strings.TrimPrefix(c.gitDir, s.site.gitDir); s.isOwn(c.gitDir) && isGitDir(twin) {
		kept, _ := s.open(twin, "").lines("rev-list", "--all", "--no-walk")
		keepers = append(keepers, kept...)
		git = s.open(c.gitDir, "")
		git.variables["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = quotePath(filepath.Join(twin, "objects"))
	}
	lost, err := git.commits(append(tips, excluding(keepers)...))
	if err != nil {
		return err
	}
	s.addCommits(c, lost)
	for _, stash := range stashes {
		s.add(api.LossStash, stash.name(), stash.id[:shortHash]+c.place(), c.prefix+stash.id)
	}
	return nil
}

func (s *surveyor) addCommits(c checkout, commits []commit) {
	for _, commit := range commits {
		s.add(api.LossCommit, commit.name(), commit.id[:shortHash]+c.place()+commit.remark, c.prefix+commit.id)
	}
}

func (c commit) name() string { return cmp.Or(c.subject, c.id[:shortHash]) }
