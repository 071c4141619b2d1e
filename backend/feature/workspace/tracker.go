package workspace

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/git"
	"heed/backend/sys/guard"
	"heed/backend/sys/lookup"
	"heed/backend/sys/soon"
)

const (
	// trackDelay lets the commits of a rebase pass.
	trackDelay = 100 * time.Millisecond
	// standingPatience is for git to compare two branches that have long been apart.
	standingPatience = 30 * time.Second
)

// worktreeTracker keeps each worktree's standing current, and the list of each repository's other worktrees.
// It looks when the watcher of branches reports, and runs git only for a worktree whose references have changed.
type worktreeTracker struct {
	service *Service
	git     *git.Git
	guard   *guard.Guard
	task    *soon.Task

	// looking is held for a whole look.
	looking sync.Mutex
	// versions has, by workspace id, the git.Site.StandingVersion that the registry's standing is of.
	versions  map[string]string
	standings map[string]git.Standing
}

// sighting is what a few files say of a workspace's folder.
type sighting struct {
	Record

	// root and repository are empty outside a repository, and for a folder that hangs.
	root, repository string
	// site and version are set for a linked worktree.
	site    git.Site
	version string
	hangs   bool
}

func newWorktreeTracker(service *Service, repositories *git.Git, guard *guard.Guard) *worktreeTracker {
	t := &worktreeTracker{service: service, git: repositories, guard: guard, versions: map[string]string{}, standings: map[string]git.Standing{}}
	t.task = soon.New(t.look)
	return t
}

func (t *worktreeTracker) lookSoon() {
	if len(t.service.registry.Records()) > 0 {
		t.task.RunIn(trackDelay)
	}
}

// LookAtWorktrees brings the standings and the other worktrees up to date, unless that takes long.
func (s *Service) LookAtWorktrees() {
	done := make(chan struct{})
	go func() {
		s.worktrees.look()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(branchPatience):
	}
}

// filesOf lists the files whose change calls for another look at a workspace's folder.
func (t *worktreeTracker) filesOf(folder string) (files []string) {
	for _, record := range t.service.registry.Records() {
		if record.Folder != folder {
			continue
		}
		if site, isLinked := git.Linked(folder, record.Worktree); isLinked {
			files = append(files, site.StandingFiles()...)
		}
		if record.canListOthers() {
			files = append(files, git.SiblingFiles(git.RepositoryOf(folder))...)
		}
	}
	return files
}

func (t *worktreeTracker) look() {
	t.looking.Lock()
	defer t.looking.Unlock()
	t.guard.Run(func() {
		var sightings []sighting
		for _, record := range t.service.registry.Records() {
			sightings = append(sightings, sight(record))
		}
		t.service.registry.setOthers(t.findOthers(sightings))
		t.forgetRemoved(sightings)
		t.updateStandings(sightings)
	})
}

func sight(record Record) sighting {
	found, err := lookup.Ask("sighting of "+record.ID, record.Folder, lookup.Patience, func(folder string) sighting {
		seen := sighting{Record: record}
		if checkout, isInRepository := git.Locate(folder); isInRepository {
			seen.root = checkout.Root
			seen.repository = git.RepositoryOf(folder)
		}
		// Above a folder that is gone there may be another checkout.
		if site, isLinked := git.Linked(folder, record.Worktree); isLinked && record.isAt(site) {
			seen.site = site
			seen.version = site.StandingVersion()
		}
		return seen
	})
	if err != nil {
		return sighting{Record: record, hangs: true}
	}
	return found
}

// findOthers lists each repository's worktrees that are no workspace, under the first workspace of its own checkout, or else of any.
func (t *worktreeTracker) findOthers(sightings []sighting) map[string][]api.OtherWorktree {
	taken := map[string]bool{}
	for _, change := range t.service.registry.Unfinished() {
		taken[git.RealPath(change.Removal.Worktree.Root)] = true
	}
	listers := map[string]sighting{}
	for _, seen := range sightings {
		taken[cmp.Or(seen.root, seen.Folder)] = true
		first, hasFirst := listers[seen.repository]
		if seen.repository != "" && seen.canListOthers() && (!hasFirst || first.version != "" && seen.version == "") {
			listers[seen.repository] = seen
		}
	}
	others := map[string][]api.OtherWorktree{}
	for repository, lister := range listers {
		siblings, _ := lookup.Ask("siblings", repository, lookup.LongPatience, git.Siblings)
		for _, sibling := range siblings {
			if !taken[sibling.Root] {
				others[lister.ID] = append(others[lister.ID], api.OtherWorktree{ID: idOfOther(sibling.Root), Name: sibling.Name, Folder: sibling.Root})
			}
		}
	}
	return others
}

// forgetRemoved drops the workspace of another tool's worktree once git has removed that, and its last tab has closed.
func (t *worktreeTracker) forgetRemoved(sightings []sighting) {
	for _, seen := range sightings {
		if !seen.isOtherWorktree() || seen.hangs || seen.version != "" || t.service.hasTabs(seen.ID) {
			continue
		}
		parent := slices.IndexFunc(sightings, func(other sighting) bool { return other.ID == seen.ParentID })
		if parent < 0 {
			continue
		}
		isRemoved, _ := lookup.Ask("removal", seen.Folder, lookup.Patience, func(folder string) bool {
			return git.WasRemoved(sightings[parent].repository, folder)
		})
		if isRemoved {
			_ = t.service.RemoveByID(seen.ID) // the next look tries again
		}
	}
}

func (t *worktreeTracker) updateStandings(sightings []sighting) {
	current := map[string]bool{}
	for _, seen := range sightings {
		current[seen.ID] = seen.hangs || seen.version != ""
		if seen.version == "" || seen.version == t.versions[seen.ID] {
			continue
		}
		standing, _ := lookup.Ask("standing", seen.Folder, standingPatience, func(string) *git.Standing {
			if standing, err := t.git.Standing(seen.site); err == nil {
				return &standing
			}
			return nil
		})
		delete(t.standings, seen.ID)
		delete(t.versions, seen.ID)
		if standing != nil {
			t.standings[seen.ID] = *standing
			t.versions[seen.ID] = seen.version
		}
	}
	maps.DeleteFunc(t.standings, func(id string, _ git.Standing) bool { return !current[id] })
	maps.DeleteFunc(t.versions, func(id, _ string) bool { return !current[id] })
	registry := t.service.registry
	registry.update(func() { registry.standings = maps.Clone(t.standings) })
}
