package git

import (
	"slices"
	"strings"
)

// ForkPoint is where the work in a checkout left its base.
type ForkPoint struct {
	// Base names that, and Commit is the last that the two share. Both are empty if there is no base,
	// or if it is the very branch that is checked out. Commit alone is empty if they share none.
	Base, Commit string
}

// FindForkPoint takes as the base the first of these that exists: the one given, the repository's
// default branch, and the branch's upstream. It counts a branch's copy on a remote too, since either may be ahead.
func (g *Git) FindForkPoint(root, base string) (ForkPoint, error) {
	git := g.in(root)
	const remoteHead = remotePrefix + "origin/HEAD"
	lines, err := git.lines("for-each-ref", "--format=%(refname) %(upstream) %(symref) %(HEAD)", branchPrefix, remotePrefix+"origin")
	if err != nil {
		return ForkPoint{}, err
	}
	known := map[string]bool{}
	var current, upstream, remoteDefault string
	for _, line := range lines {
		fields := append(strings.Split(line, " "), "", "", "")
		known[fields[0]] = true
		if fields[3] == "*" {
			current, upstream = strings.TrimPrefix(fields[0], branchPrefix), fields[1]
		}
		if fields[0] == remoteHead {
			remoteDefault = strings.TrimPrefix(fields[2], remotePrefix+"origin/")
		}
	}
	upstream = strings.TrimPrefix(strings.TrimPrefix(upstream, remotePrefix), branchPrefix)
	for _, name := range []string{base, remoteDefault, "main", "master", "trunk", upstream} {
		if name == "" {
			continue
		}
		if name == current {
			break
		}
		tips := slices.DeleteFunc([]string{branchPrefix + name, remotePrefix + "origin/" + name}, func(tip string) bool { return !known[tip] })
		if len(tips) == 0 && (name == base || name == upstream) && !strings.HasPrefix(name, "-") {
			tips = strings.Fields(git.resolve(name + "^{commit}"))
		}
		if len(tips) > 0 {
			commit, _ := git.run(append([]string{"merge-base", "HEAD"}, tips...)...) // it fails if they share none
			return ForkPoint{Base: name, Commit: commit}, nil
		}
	}
	return ForkPoint{}, nil
}
