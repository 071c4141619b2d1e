package git

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// forecast is what merging one commit into another would give. Finding it touches no checkout.
type forecast struct {
	tree      string
	conflicts []string
	// writes has the new blob of each path that the merge changes, and the zero blob for one that it deletes.
	writes map[string]blob
}

func (c caller) forecastMerge(tip, source string) (forecast, error) {
	// Git ends with 1 for a conflict, so its output counts whatever its status.
	var output, complaint strings.Builder
	command, err := c.command("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", tip, source)
	if err != nil {
		return forecast{}, err
	}
	command.Stdout = &output
	command.Stderr = &complaint
	err = command.Run()
	records := split(output.String(), 0)
	if len(records) == 0 || err != nil && command.ProcessState.ExitCode() != 1 {
		return forecast{}, errors.Join(errors.New(strings.TrimSpace(complaint.String())), c.life.Err())
	}
	found := forecast{tree: records[0], conflicts: records[1:]}
	found.writes, err = c.changesBetween(tip, found.tree)
	return found, err
}

func (c caller) changesBetween(before, after string) (map[string]blob, error) {
	records, err := c.records("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", before, after)
	changes := map[string]blob{}
	for pair := range slices.Chunk(records, 2) {
		// The first is ":OLDMODE NEWMODE OLDID NEWID LETTER", and the second the path.
		fields := strings.Fields(pair[0])
		if len(pair) < 2 || len(fields) != 5 {
			return nil, errors.New("git diff-tree listed something that is no file")
		}
		changes[pair[1]] = blob{mode: fields[1], id: fields[3]}
		if fields[4] == "D" {
			changes[pair[1]] = blob{}
		}
	}
	return changes, err
}

// targetWork is the uncommitted work in the target's checkout, but for its untracked and ignored files.
type targetWork struct {
	index map[string]blob
	// changed has the id in HEAD of each path that differs from it.
	changed   map[string]string
	hasStaged bool
}

func (c caller) readTargetWork() (targetWork, error) {
	work := targetWork{changed: map[string]string{}}
	files, err := c.pendingFiles("no", "dirty")
	if err != nil {
		return work, err
	}
	for _, file := range files {
		if file.staged == 'U' {
			return work, errors.New(file.path + " has a conflict in " + c.folder + ": resolve it first")
		}
		// A merge leaves a submodule's own checkout alone.
		if !file.isSubmodule || file.isStaged() {
			work.changed[file.path] = file.committedID
		}
		work.hasStaged = work.hasStaged || file.isStaged()
	}
	if work.index, err = c.readIndex(); err != nil {
		return work, err
	}
	// Git status does not look at a file that is marked assume-unchanged or skip-worktree.
	records, err := c.records("ls-files", "-z", "-v")
	var overlooked []string
	for _, record := range records {
		if mark, name, _ := strings.Cut(record, " "); mark != "H" {
			overlooked = append(overlooked, name)
		}
	}
	for name, id := range c.blobIDs(overlooked) {
		if _, isKnown := work.changed[name]; !isKnown && id != work.index[name].id {
			work.changed[name] = work.index[name].id
		}
	}
	return work, err
}

// blobIDs gives the id that git would store each ordinary file under, or an empty one if git cannot say. It leaves other names out.
func (c caller) blobIDs(names []string) map[string]string {
	files := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		info := lstatIn(c.folder, name)
		return info == nil || !info.Mode().IsRegular()
	})
	answers := checkout{git: c}.askOfEach(files, "hash-object", "--stdin-paths")
	ids := map[string]string{}
	for i, name := range files {
		ids[name] = ""
		if answers != nil {
			ids[name] = answers[i]
		}
	}
	return ids
}

// inTheWay lists the uncommitted files in root that the merge would overwrite or delete. Git itself spares no ignored file.
func (w targetWork) inTheWay(root string, writes map[string]blob) []string {
	found := map[string]bool{}
	written := withFoldersAbove(slices.Collect(maps.Keys(writes)))
	for name := range w.changed {
		for above := name; above != "."; above = path.Dir(above) {
			if _, isWritten := writes[above]; isWritten || written[name] {
				found[name] = true
			}
		}
	}
	// Where case is ignored, a file that is renamed from a to A seems to be in its own way.
	deleted := map[string]fs.FileInfo{}
	for name, write := range writes {
		if write.id == "" {
			deleted[strings.ToLower(name)] = lstatIn(root, name)
		}
	}
	for name := range written {
		info := lstatIn(root, name)
		_, isTracked := w.index[name]
		write := writes[name]
		switch {
		case info == nil:
		case !info.IsDir() && !isTracked && !os.SameFile(info, deleted[strings.ToLower(name)]):
			found[name] = true
		case info.IsDir() && write.id != "" && write.mode != gitlinkMode:
			for _, inner := range w.untrackedIn(root, name) {
				found[inner] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (w targetWork) untrackedIn(root, folder string) (names []string) {
	_ = filepath.WalkDir(filepath.Join(root, folder), func(file string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(file, root+"/")
		if _, isTracked := w.index[name]; err != nil || !entry.IsDir() && !isTracked {
			names = append(names, name)
		}
		if len(names) >= maxListed {
			return fs.SkipAll
		}
		return nil
	})
	return names
}
