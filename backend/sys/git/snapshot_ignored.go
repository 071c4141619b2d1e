package git

import (
	"os"
	"path/filepath"
	"strings"
)

// MarkIgnored gives a snapshot the names of the files that an earlier tree holds and that git has since been told to ignore.
// A diff from that tree then has them as left out, where it would have had them as deleted.
func (s *Snapshotter) MarkIgnored(g *Git, snapshot Snapshot, earlier string) (Snapshot, error) {
	git := s.git(g, s.amendPath())
	files, err := git.listChanges(earlier, snapshot.Tree)
	if IsLost(err) {
		return snapshot, nil // whoever asks for the diff is told
	}
	if err != nil {
		return Snapshot{}, err
	}
	var stillThere []string
	for _, file := range files {
		if path := filepath.Join(s.Checkout.Root, file.Path); file.IsDeleted() && isPlainFolder(filepath.Dir(path)) {
			if _, err := os.Lstat(path); err == nil {
				stillThere = append(stillThere, file.Path)
			}
		}
	}
	var entries []string
	for _, path := range git.ignoredAmong(stillThere) {
		entries = append(entries, skipEntry(path, skipIgnored, stamp{}, len(snapshot.Tree))+"\t"+path)
	}
	snapshot.Tree, err = s.amend(g, snapshot.Tree, entries)
	return snapshot, err
}

func (c caller) ignoredAmong(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	// This command refuses literal pathspecs. After "./", a name that starts with a colon is only a name.
	c = c.withVariables(map[string]string{"GIT_LITERAL_PATHSPECS": "0"})
	c.input = "./" + strings.Join(paths, "\x00./") + "\x00"
	ignored, _ := c.records("check-ignore", "-z", "--stdin", "--no-index") // it fails if there is none
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored
}
