package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"heed/backend/api/apierr"
	"heed/backend/sys/lookup"
)

// markFile lies in a worktree's git folder, and holds its Mark.
const markFile = "heed-mark"

// ErrUnreadable reports a worktree or a repository that hangs or fails, as on a share that has dropped. It may be back later.
var ErrUnreadable = errors.New("cannot read the worktree")

// Worktree is a working tree that Heed made. It is part of a stored format.
type Worktree struct {
	Root string `json:"root"`
	// Source is the root of the working tree that it was made from.
	Source string `json:"source"`
	// NewBranch is the branch that was made for it, or empty if an existing one was checked out.
	NewBranch string `json:"newBranch,omitempty"`
	// Base is the branch that NewBranch was made from, such as main or origin/main. It is empty if that was no branch. Older records lack it.
	Base string `json:"base,omitempty"`
	// Repository is the git folder that it shares with Source. Older records lack it.
	Repository string `json:"repository,omitempty"`
	// Mark tells it from a worktree that someone else made in its place. Older records lack it.
	Mark string `json:"mark,omitempty"`
}

// Site is a worktree as it is found on disk, where its folder and its repository may each have been renamed or deleted.
type Site struct {
	Worktree

	// Folder is the real path of Root, or empty if it is gone.
	Folder string
	// MovedTo is where the worktree went. The user has taken it over, so it stays.
	MovedTo string
	// gitDir holds the worktree's HEAD, index and submodules. It is empty if it was not found.
	gitDir string
}

// Find looks for a worktree and its repository. A repository that has left its
// place is looked for in the folders beside that place, and in those of known.
func Find(tree Worktree, known []string) (Site, error) {
	type result struct {
		site Site
		err  error
	}
	found, err := lookup.Ask("worktree", tree.Root, lookup.LongPatience, func(string) result {
		site, err := find(tree, known)
		return result{site, err}
	})
	if err != nil {
		return Site{Worktree: tree}, tree.unreadable(err)
	}
	return found.site, found.err
}

func (t Worktree) unreadable(cause error) error {
	return apierr.Conflict("%w %s or its repository, so it is left as it is: %w", ErrUnreadable, t.Root, cause)
}

// checkRepository tells a repository that cannot be read from one that was deleted, which is no error.
func (t Worktree) checkRepository() error {
	folders := []string{cmp.Or(t.Repository, t.Source), gitDirOf(t.Root)}
	if t.Repository != "" {
		folders = append(folders, t.Repository+"/objects", t.Repository+"/refs", t.Repository+"/worktrees")
	}
	for _, folder := range folders {
		_, err := os.Stat(folder + "/HEAD") // a look inside, which takes the right to enter
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return t.unreadable(err)
		}
	}
	return nil
}

func find(tree Worktree, known []string) (Site, error) {
	site := Site{Worktree: tree}
	if err := tree.checkRepository(); err != nil {
		return site, err
	}
	if source, found := Locate(tree.Source); found && !isGitDir(tree.Repository) && source.Root == RealPath(tree.Source) {
		site.Repository = commonDirOf(source.GitDir)
	}
	entries, err := os.ReadDir(tree.Root)
	if errors.Is(err, syscall.ENOTDIR) {
		return site, apierr.Conflict("the worktree's folder cannot be read: %w", err) // a file has taken its place for good
	}
	if err != nil && !os.IsNotExist(err) {
		return site, tree.unreadable(err)
	}
	if err == nil {
		site.Folder = site.realRoot()
	}
	linked := gitDirOf(tree.Root)
	switch {
	case site.owns(linked):
		site.gitDir = linked
	case len(entries) > 0 && (exists(linked) || !exists(filepath.Join(tree.Root, ".git"))):
		return site, apierr.Conflict("%s is no longer the worktree that Heed made, so it stays: remove only the workspace", tree.Root)
	default:
		site.gitDir = site.search(known)
	}
	if site.gitDir != "" {
		site.Repository = filepath.Dir(filepath.Dir(site.gitDir))
		site.MovedTo = site.newPlace()
	}
	return site, nil
}

// RepositoryOf returns the git folder that all checkouts of folder's repository share, or folder itself if it is in none.
func RepositoryOf(folder string) string {
	if checkout, found := Locate(folder); found {
		return commonDirOf(checkout.GitDir)
	}
	return folder
}

// realRoot follows the links above Root. A link in the place of Root itself leads to a folder that was moved.
func (t Worktree) realRoot() string {
	return filepath.Join(RealPath(filepath.Dir(t.Root)), filepath.Base(t.Root))
}

// owns reports whether gitDir is this worktree's.
func (t Worktree) owns(gitDir string) bool {
	if t.Mark != "" {
		return readLine(filepath.Join(gitDir, markFile)) == t.Mark
	}
	return registeredRoot(gitDir) == t.realRoot()
}

// registeredRoot is where git believes that the worktree of gitDir lies.
func registeredRoot(gitDir string) string {
	link := readLine(filepath.Join(gitDir, "gitdir"))
	if link == "" {
		return ""
	}
	return filepath.Dir(pathFrom(gitDir, link))
}

// worktreesOf lists the git folders of a repository's linked worktrees.
func worktreesOf(repository string) []string {
	if repository == "" {
		return nil
	}
	return subfolders(filepath.Join(repository, "worktrees"))
}

func (s Site) search(known []string) string {
	gitDirs := worktreesOf(s.Repository)
	// While the repository is in its place, any other that knows the worktree is a copy.
	if !isGitDir(s.Repository) {
		for _, folder := range answering(slices.Concat(subfolders(filepath.Dir(s.Source)), known)) {
			if checkout, found := Locate(folder); found {
				gitDirs = append(gitDirs, worktreesOf(commonDirOf(checkout.GitDir))...)
			}
		}
	}
	if index := slices.IndexFunc(gitDirs, s.owns); index >= 0 {
		return gitDirs[index]
	}
	return ""
}

// newPlace finds a worktree that git moved, or whose folder or parent folder was renamed.
func (s Site) newPlace() string {
	places := []string{registeredRoot(s.gitDir), RealPath(s.Root)}
	if s.Folder == "" {
		parent := filepath.Dir(s.Root)
		places = append(places, answering(subfolders(parent))...)
		for _, renamed := range answering(subfolders(filepath.Dir(parent))) {
			places = append(places, filepath.Join(renamed, filepath.Base(s.Root)))
		}
	}
	var found string
	for _, place := range places {
		if place != s.realRoot() && !isTrash(place) && gitDirOf(place) == s.gitDir {
			found = cmp.Or(found, place)
		}
	}
	return found
}

// IsLocked reports a lock of the user's or another tool's, or the one that git holds while it makes a worktree.
func (s Site) IsLocked() bool { return s.gitDir != "" && exists(filepath.Join(s.gitDir, "locked")) }

// hasHistory reports whether git can be asked about the worktree.
func (s Site) hasHistory() bool {
	return s.gitDir != "" && exists(filepath.Join(s.gitDir, "HEAD")) && exists(filepath.Join(s.gitDir, "commondir"))
}

// bases lists the git folders whose HEAD the work may be merged into: the source's, and the repository's own.
func (s Site) bases() []string {
	if !isGitDir(s.Repository) {
		return nil
	}
	source := gitDirOf(s.Source)
	if source != s.Repository && source != s.gitDir && commonDirOf(source) == s.Repository {
		return []string{source, s.Repository}
	}
	return []string{s.Repository}
}
