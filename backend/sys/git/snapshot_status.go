package git

import (
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/loginenv"
)

// worktreeStatus is how a checkout's files differ from its index.
type worktreeStatus struct {
	head, branch string
	// changed are tracked. An untracked path that ends in a slash is a repository of its own.
	changed, untracked []string
	// movedSubmodules are at another commit than the index says.
	movedSubmodules, dirtySubmodules []string
}

func (s *Snapshotter) readStatus(g *Git) (worktreeStatus, error) {
	untracked := "all"
	if s.holdsHome(g) {
		untracked = "no"
	}
	git := s.git(g, s.copyPath()).configured("status.showUntrackedFiles=" + untracked)
	submodules := "--ignore-submodules=none"
	// Git may note in the copy which files it found unchanged, so as not to read them again.
	// But it would do the same in each submodule's real index.
	if !exists(filepath.Join(s.Checkout.Root, ".gitmodules")) {
		git.variables["GIT_OPTIONAL_LOCKS"] = "1"
		submodules = "--ignore-submodules=dirty"
	}
	output, err := git.output("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", submodules)
	status := parseWorktreeStatus(output)
	if own, isInside := strings.CutPrefix(RealPath(s.Own), s.Checkout.Root+"/"); isInside {
		status.untracked = slices.DeleteFunc(status.untracked, func(path string) bool { return strings.HasPrefix(path, own+"/") })
	}
	return status, err
}

// holdsHome is true of a repository of dotfiles.
func (s *Snapshotter) holdsHome(g *Git) bool {
	home := loginenv.Get(g.environ(), "HOME")
	return filepath.IsAbs(home) && Within(s.Checkout.Root, RealPath(home))
}

func parseWorktreeStatus(output string) (status worktreeStatus) {
	for record := range strings.SplitSeq(output, "\x00") {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			status.addHeader(rest)
		case "?":
			status.untracked = append(status.untracked, rest)
		case "1":
			status.addTracked(rest, 7)
		case "u":
			status.addTracked(rest, 9)
		}
	}
	return status
}

func (s *worktreeStatus) addHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.head = value
	case name == "branch.head" && value != "(detached)":
		s.branch = value
	}
}

// addTracked reads a record whose path follows some fields. The first holds a letter for the index and one for the
// file. The second is "S" and three more for a submodule: for a new commit, for changed files, and for untracked ones.
func (s *worktreeStatus) addTracked(record string, count int) {
	fields := strings.SplitN(record, " ", count+1)
	if len(fields) <= count || len(fields[0]) != 2 || len(fields[1]) != 4 {
		return
	}
	letters, submodule, path := fields[0], fields[1], fields[count]
	if submodule[2:] != ".." {
		s.dirtySubmodules = append(s.dirtySubmodules, path)
	}
	switch isSubmodule := submodule[0] == 'S'; {
	case letters[1] == '.', isSubmodule && letters[1] == 'M' && submodule[1] != 'C':
	case isSubmodule:
		s.movedSubmodules = append(s.movedSubmodules, path)
	default:
		s.changed = append(s.changed, path)
	}
}
