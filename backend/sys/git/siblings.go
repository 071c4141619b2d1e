package git

import (
	"path/filepath"

	"heed/backend/sys/lookup"
)

// maxSiblings bounds the folders that are watched for one repository, and the list that each event carries.
const maxSiblings = 200

// Sibling is one of a repository's linked worktrees.
type Sibling struct {
	Root string
	// Name is its branch, or else its folder's name.
	Name string
}

// Siblings lists the linked worktrees of a repository whose folders are in their place. It runs no program.
func Siblings(repository string) (siblings []Sibling) {
	for _, gitDir := range someWorktreesOf(repository) {
		root := presentRoot(gitDir)
		// Git holds a worktree without an index while it checks the files out.
		isBeingMade := exists(filepath.Join(gitDir, "locked")) && !exists(filepath.Join(gitDir, "index"))
		if root == "" || isBeingMade || Within(filepath.Join(repository, journalFolder), root) {
			continue
		}
		name := branchInFiles(gitDir)
		if name == "" || name == reftableHead {
			name = filepath.Base(root)
		}
		siblings = append(siblings, Sibling{Root: root, Name: name})
	}
	return siblings
}

func someWorktreesOf(repository string) []string {
	gitDirs := worktreesOf(repository)
	return gitDirs[:min(len(gitDirs), maxSiblings)]
}

// presentRoot is the folder of a linked worktree, unless that is gone or hangs.
func presentRoot(gitDir string) string {
	link := readLine(filepath.Join(gitDir, "gitdir"))
	if link == "" {
		return ""
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(gitDir, link)
	}
	root, _ := lookup.Ask("worktree of "+gitDir, filepath.Dir(link), lookup.Patience/4, func(root string) string {
		if gitDirOf(root) != gitDir {
			return ""
		}
		return RealPath(root)
	})
	return root
}

// SiblingFiles lists the paths on which Siblings depends, for Watcher.Also.
func SiblingFiles(repository string) []string {
	if !isGitDir(repository) {
		return nil
	}
	files := []string{filepath.Join(repository, "worktrees", anyName)}
	for _, gitDir := range someWorktreesOf(repository) {
		files = append(files, filepath.Join(gitDir, "HEAD"), filepath.Join(gitDir, "gitdir"), filepath.Join(gitDir, "locked"))
		if root := presentRoot(gitDir); root != "" {
			files = append(files, filepath.Join(root, ".git"))
		}
	}
	return files
}

// WasRemoved reports whether git has removed the worktree that held folder. One on a drive that is
// not mounted has not been, since the repository still knows it.
func WasRemoved(repository, folder string) bool {
	if !isGitDir(repository) || exists(folder) {
		return false
	}
	for _, gitDir := range worktreesOf(repository) {
		if root := registeredRoot(gitDir); root != "" && Within(root, folder) {
			return false
		}
	}
	return true
}
