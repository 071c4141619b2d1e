package git

import (
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Loss is something that exists only in a worktree.
type Loss struct {
	api.Loss

	// Name is a file's path or a commit's subject, with no remark.
	Name string
	// Identity changes when the thing does.
	Identity string
}

// Survey is what removing a worktree would lose, and what it would leave.
type Survey struct {
	Site

	Losses []Loss
	// Unmerged lists the subjects of commits that are not merged, and that the repository keeps.
	Unmerged []string
	// Branch is checked out in the worktree. It is empty for a detached HEAD.
	Branch string
	// DeletesBranch says that NewBranch is merged, and goes with the worktree.
	DeletesBranch bool
	// KnowsRepository is false when there was nothing to compare the files with, so that all count as lost.
	KnowsRepository bool

	files *node
}

// surveyor gathers one survey.
type surveyor struct {
	*Git

	site   Site
	losses []Loss
	// visited holds the git folders that have been accounted for.
	visited map[string]bool
	// obstacle is why the folder must not be deleted at all.
	obstacle error
}

// Survey finds all that exists only in a worktree. It reads the folder itself, and asks git only what it
// has stored, so that no setting can hide a file. It refuses a worktree that must stay.
func (g *Git) Survey(site Site) (Survey, error) {
	survey := Survey{Site: site, KnowsRepository: site.hasHistory()}
	if site.MovedTo != "" {
		return survey, nil
	}
	if err := site.checkUnlocked(); err != nil {
		return survey, err
	}
	if site.Folder != "" {
		survey.files = list(site.Folder)
	}
	survey.DeletesBranch = g.mergedTip(site) != "" && !site.isBranchInUse()
	s := &surveyor{Git: g, site: site, visited: map[string]bool{}}
	if !site.hasHistory() {
		s.addFiles(checkout{folder: site.Folder, files: survey.files})
	} else if err := s.addWorktree(&survey); err != nil {
		return survey, err
	}
	// A git that was stopped has answered nothing.
	if err := g.life.Err(); err != nil {
		return survey, err
	}
	survey.Losses = s.losses
	return survey, s.obstacle
}

// CheckRemovable refuses a worktree that must stay, as Survey does, but is not held up by a damaged repository.
func (g *Git) CheckRemovable(site Site) error {
	if err := site.checkUnlocked(); err != nil {
		return err
	}
	s := &surveyor{Git: g, site: site, visited: map[string]bool{}}
	if site.Folder != "" {
		s.addFiles(checkout{folder: site.Folder, files: list(site.Folder)})
	}
	for _, module := range modulesOf(site.gitDir) {
		s.refuse(checkNoWorktrees(module))
	}
	return s.obstacle
}

func (s Site) checkUnlocked() error {
	if !s.IsLocked() {
		return nil
	}
	if reason := readLine(filepath.Join(s.gitDir, "locked")); reason != "" {
		return apierr.Conflict("%s is locked, for %.200q: run git worktree unlock when that is over", s.Root, reason)
	}
	return apierr.Conflict("%s is locked: run git worktree unlock first", s.Root)
}

func (s *surveyor) addWorktree(survey *Survey) error {
	own, err := s.readCheckout(s.site.gitDir, s.site.Folder, survey.files, "")
	if err != nil {
		return apierr.Conflict("what the worktree holds cannot be told, so only --yes removes it: %w", err)
	}
	s.addFiles(own)
	s.addOperations(own)
	if err := s.addOwnCommits(own, survey); err != nil {
		return err
	}
	// A submodule's history outlasts its files.
	for _, gitDir := range modulesOf(s.site.gitDir) {
		if s.visited[gitDir] {
			continue
		}
		name := strings.TrimPrefix(gitDir, filepath.Join(s.site.gitDir, "modules")+"/")
		if !s.addRepository(gitDir, "", nil, name+"/") {
			s.add(api.LossRepository, name+"/", "a submodule that git cannot read", "")
		}
	}
	return nil
}

// modulesOf lists the git folders of a checkout's submodules, and of theirs.
func modulesOf(gitDir string) (modules []string) {
	if gitDir == "" {
		return nil
	}
	for folders := subfolders(filepath.Join(gitDir, "modules")); len(folders) > 0; folders = folders[1:] {
		if folder := folders[0]; isGitDir(folder) {
			modules = slices.Concat(modules, []string{folder}, modulesOf(folder))
		} else {
			folders = append(folders, subfolders(folder)...) // a submodule's name may have slashes
		}
	}
	return modules
}

// addNested accounts for a folder that is a repository of its own, and reports whether it is one.
func (s *surveyor) addNested(folder string, files *node, prefix string) bool {
	if files.find(".git") == nil {
		return files.isGitDir() && s.addRepository(folder, "", nil, prefix)
	}
	gitDir := gitDirOf(folder)
	if exists(filepath.Join(gitDir, "commondir")) {
		s.refuse(apierr.Conflict("another worktree lies inside it, at %s: first take that out with git worktree move, or remove it", folder))
		return true
	}
	return isGitDir(gitDir) && s.addRepository(gitDir, folder, files, prefix)
}

// addRepository accounts for a submodule or another repository, unless git cannot read it.
func (s *surveyor) addRepository(gitDir, folder string, files *node, prefix string) bool {
	isInFolder := s.site.Folder != "" && Within(s.site.Folder, gitDir)
	isDeleted := isInFolder || s.isOwn(gitDir)
	if isDeleted {
		s.refuse(checkNoWorktrees(gitDir))
	}
	nested, err := s.readCheckout(gitDir, folder, files, prefix)
	if err == nil && isDeleted {
		err = s.addAllCommits(nested)
	}
	if err != nil {
		return false
	}
	s.visited[gitDir] = true
	s.addFiles(nested)
	s.addOperations(nested)
	if isInFolder {
		s.add(api.LossRepository, prefix, "", "")
		for _, module := range modulesOf(gitDir) {
			if !s.visited[module] {
				s.addRepository(module, "", nil, strings.TrimPrefix(module, s.site.Folder+"/")+"/")
			}
		}
	}
	return true
}

// isOwn reports whether gitDir is the worktree's, or that of one of its submodules.
func (s *surveyor) isOwn(gitDir string) bool {
	return s.site.gitDir != "" && Within(s.site.gitDir, gitDir)
}

// checkNoWorktrees refuses to delete a repository on which a worktree depends.
func checkNoWorktrees(repository string) error {
	for _, gitDir := range worktreesOf(repository) {
		if root := registeredRoot(gitDir); exists(root) {
			return apierr.Conflict("the worktree %s belongs to a repository inside it: first remove that worktree", root)
		}
	}
	return nil
}

func (s *surveyor) refuse(obstacle error) {
	if s.obstacle == nil {
		s.obstacle = obstacle
	}
}

func (s *surveyor) add(kind api.LossKind, name, remark, version string) {
	s.losses = append(s.losses, newLoss(kind, name, remark, version))
}

func newLoss(kind api.LossKind, name, remark, version string) Loss {
	text := name
	if remark != "" {
		text += " (" + remark + ")"
	}
	return Loss{Loss: api.Loss{Kind: kind, Text: text, Count: 1}, Name: name, Identity: name + "\x00" + version}
}
