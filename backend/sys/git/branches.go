package git

import (
	"cmp"
	"strings"

	"heed/backend/api"
)

// Branches lists the branches and tags of the repository that holds folder, if any does.
func (g *Git) Branches(folder string) (api.Branches, error) {
	found := api.Branches{Local: []string{}, Remote: []string{}, Tags: []string{}}
	checkout, isInRepository := Locate(folder)
	if !isInRepository {
		return found, nil
	}
	found.Root = checkout.Root
	git := g.in(checkout.Root)
	// A symbolic reference, such as origin/HEAD, gives an empty line.
	references, err := git.lines("for-each-ref", "--sort=-committerdate", "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)",
		branchPrefix, remotePrefix, "refs/tags/")
	if err != nil {
		return found, err
	}
	for _, reference := range references {
		if name, ok := strings.CutPrefix(reference, branchPrefix); ok {
			found.Local = append(found.Local, name)
		} else if name, ok := strings.CutPrefix(reference, remotePrefix); ok {
			found.Remote = append(found.Remote, name)
		} else {
			found.Tags = append(found.Tags, strings.TrimPrefix(reference, "refs/tags/"))
		}
	}
	if git.resolve("HEAD") != "" {
		head, _ := git.run("symbolic-ref", "--quiet", "HEAD")
		found.Current = cmp.Or(branchName(head), "HEAD")
	}
	return found, nil
}
