package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Standing is how a worktree's commits stand to the branch that they are to be merged into.
type Standing struct {
	// Target is empty if there is no such branch.
	Target string
	// Ahead counts the commits that Target lacks. One that was picked, rebased or squashed into it does not count.
	Ahead int
	// Merged says that the worktree has made commits, and that none is ahead.
	Merged bool
}

// Linked describes the linked worktree that holds folder, whoever made it. Record is what Heed stored of it, or nil.
// It reads a few files and runs no program.
func Linked(folder string, record *Worktree) (Site, bool) {
	checkout, found := Locate(folder)
	if !found {
		return Site{}, false
	}
	repository := commonDirOf(checkout.GitDir)
	if repository == checkout.GitDir {
		return Site{}, false
	}
	tree := Worktree{Root: checkout.Root, Source: mainRoot(repository)}
	if record != nil {
		if !record.owns(checkout.GitDir) {
			return Site{}, false
		}
		tree = *record
	}
	tree.Repository = repository
	return Site{Worktree: tree, Folder: checkout.Root, gitDir: checkout.GitDir}, true
}

// mainRoot is the folder of a repository's own checkout, or the git folder itself where that lies apart.
func mainRoot(repository string) string {
	if parent := filepath.Dir(repository); gitDirOf(parent) == repository {
		return parent
	}
	return repository
}

// Standing asks git, and changes nothing.
func (g *Git) Standing(site Site) (Standing, error) {
	target := g.targetOf(site)
	git := g.open(site.gitDir, "")
	head := git.resolve("HEAD")
	standing := Standing{Target: target.name}
	if head == "" || target.name == "" {
		return standing, g.life.Err()
	}
	squashed := git.squashedInto(site, head, target.tips())
	ahead, err := git.unmerged(target.tips(), squashed, nil)
	if err != nil {
		return standing, err
	}
	standing.Ahead = len(ahead)
	standing.Merged = len(ahead) == 0 && (len(squashed) > 0 || git.hasMadeCommits(g.branchIn(site.gitDir)))
	return standing, g.life.Err()
}

// hasMadeCommits tells a worktree whose work has been merged from one that has done nothing but follow its base.
// The commits look the same in both, so it asks the reflogs whether any of HEAD's was made here.
func (c caller) hasMadeCommits(branch string) bool {
	logs := []string{"HEAD"}
	if branch != "" {
		logs = append(logs, branchPrefix+branch)
	}
	entries, _ := c.reflogEntries(logs...)
	var made []string
	for _, entry := range entries {
		if id, action, _ := strings.Cut(entry, " "); makesCommit(action) {
			made = append(made, id)
		}
	}
	dropped, err := c.commits(append(slices.Clone(made), "^HEAD"))
	return err == nil && slices.ContainsFunc(made, func(id string) bool {
		return !slices.ContainsFunc(dropped, func(commit commit) bool { return commit.id == id })
	})
}

// makesCommit reads a reflog's message, such as "commit (amend): Subject" or "pull --rebase (pick): Subject".
func makesCommit(message string) bool {
	action, result, _ := strings.Cut(message, ": ")
	command, step, _ := strings.Cut(action, " (")
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, command) ||
		slices.Contains([]string{"pick)", "reword)", "squash)", "fixup)", "continue)"}, step) ||
		strings.HasPrefix(result, "Merge made by")
}

// StandingFiles lists the files on which the worktree's Standing depends. Not all of them exist.
func (s Site) StandingFiles() []string {
	files := []string{filepath.Join(s.gitDir, squashFile), filepath.Join(s.Repository, "packed-refs")}
	var references []string
	if s.Base != "" {
		references = append(references, branchPrefix+s.Base)
	}
	if name := withoutRemote(s.Base); name != "" {
		references = append(references, branchPrefix+name, remotePrefix+s.Base)
	}
	for _, gitDir := range append(s.bases(), s.gitDir) {
		files = append(files, filepath.Join(gitDir, "HEAD"))
		switch name := branchInFiles(gitDir); name {
		case "":
		case reftableHead:
			files = append(files, Checkout{GitDir: gitDir}.tableList())
		default:
			references = append(references, branchPrefix+name)
		}
	}
	for _, reference := range references {
		files = append(files, filepath.Join(s.Repository, reference))
	}
	return files
}

// StandingVersion differs whenever the worktree's Standing may. It runs no program.
func (s Site) StandingVersion() string {
	var version strings.Builder
	for _, path := range s.StandingFiles() {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			start, _, _ := strings.Cut(readLine(path), "\n")
			fmt.Fprintln(&version, path, info.Size(), info.ModTime().UnixNano(), start)
		}
	}
	return version.String()
}
