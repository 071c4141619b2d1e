package git

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
)

// A folder of which git knows no file is named as a whole, with a count, once it has more files than this.
const (
	maxListedUntracked = 500
	maxListedIgnored   = 3
)

// checkout is a working tree beside what git has stored of it. With no gitDir, git has stored nothing.
type checkout struct {
	git    caller
	gitDir string
	// folder is empty, and files nil, when only the git folder is left.
	folder string
	files  *node
	// prefix is its path in the worktree, with a last slash.
	prefix string

	head, index map[string]blob
	hasIndex    bool
	// tracked holds the folders in which the index has a file.
	tracked map[string]bool
	// ignored holds files, and folders with a last slash.
	ignored map[string]bool
}

func (s *surveyor) readCheckout(gitDir, folder string, files *node, prefix string) (c checkout, err error) {
	c = checkout{git: s.open(gitDir, folder), gitDir: gitDir, folder: folder, files: files, prefix: prefix}
	if c.index, err = c.git.readIndex(); err != nil {
		return c, err
	}
	if c.head, err = c.git.readHead(); err != nil {
		return c, err
	}
	// Git writes the index last, so a checkout that was cut short has none.
	if c.hasIndex = exists(filepath.Join(gitDir, "index")); !c.hasIndex {
		c.index = c.head
	}
	c.tracked = map[string]bool{}
	for name := range c.index {
		for parent := path.Dir(name); !c.tracked[parent]; parent = path.Dir(parent) {
			c.tracked[parent] = true
		}
	}
	if files == nil {
		return c, nil
	}
	ignored, err := c.git.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	c.ignored = map[string]bool{}
	for _, name := range ignored {
		c.ignored[name] = true
	}
	return c, err
}

func (s *surveyor) addFiles(c checkout) {
	s.addChanged(c)
	if c.files != nil {
		untracked := s.untracked(c, c.files, "", api.LossFile)
		s.losses = append(s.losses, untracked...)
	}
}

// addChanged names each tracked path at which HEAD, the index and the file are not all the same.
func (s *surveyor) addChanged(c checkout) {
	changed := s.changedFiles(c)
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.index)), maps.Keys(c.head))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		staged, isTracked := c.index[name]
		file := c.files.find(name)
		isMissing := file == nil || file.isFolder() && staged.mode != gitlinkMode
		var remark string
		switch {
		case !isTracked && !isMissing:
			continue // it is named as untracked
		case staged.hasConflict:
			remark = "in conflict"
		case changed[name] != "":
			remark = "changed"
		case !isTracked:
			remark = "deleted"
		case staged.id != c.head[name].id || staged.mode != c.head[name].mode:
			remark = "staged"
		case isMissing && c.files != nil && c.hasIndex && !staged.isSparse:
			remark = "deleted"
		default:
			continue
		}
		s.add(api.LossFile, c.prefix+name, remark, fmt.Sprint(staged, changed[name]))
	}
}

// untracked lists the files below a folder that the index lacks. Base is the folder's path in the checkout, with a last slash.
func (s *surveyor) untracked(c checkout, folder *node, base string, kind api.LossKind) (losses []Loss) {
	if folder.isUnreadable {
		return []Loss{newLoss(kind, c.prefix+base, "a folder that cannot be read", "")}
	}
	for _, child := range folder.children {
		name := base + child.name
		_, isTracked := c.index[name]
		switch {
		case name == ".git":
		case child.isFolder():
			losses = append(losses, s.untrackedFolder(c, child, name, kind)...)
		case isTracked:
		case kind == api.LossIgnored || c.ignored[name]:
			losses = append(losses, newLoss(api.LossIgnored, c.prefix+name, "", fmt.Sprint(child.stamp)))
		default:
			losses = append(losses, newLoss(api.LossFile, c.prefix+name, "", fmt.Sprint(child.stamp)))
		}
	}
	return losses
}

func (s *surveyor) untrackedFolder(c checkout, folder *node, name string, kind api.LossKind) []Loss {
	// What looks like a bare repository and is committed is only a test's sample.
	mayBeRepository := folder.find(".git") != nil || !c.tracked[name]
	if mayBeRepository && s.addNested(filepath.Join(c.folder, name), folder, c.prefix+name+"/") {
		return nil
	}
	if kind == api.LossFile && c.ignored[name+"/"] {
		return asOneFolder(s.untracked(c, folder, name+"/", api.LossIgnored), c.prefix+name, api.LossIgnored, maxListedIgnored)
	}
	losses := s.untracked(c, folder, name+"/", kind)
	if parent := path.Dir(name); !c.tracked[name] && (parent == "." || c.tracked[parent]) {
		return asOneFolder(losses, c.prefix+name, api.LossFile, maxListedUntracked)
	}
	return losses
}

// asOneFolder replaces a folder's losses of one kind, if there are more than limit, with one that counts them.
func asOneFolder(losses []Loss, folder string, kind api.LossKind, limit int) []Loss {
	var others []Loss
	identities := sha256.New()
	for _, loss := range losses {
		if loss.Kind == kind {
			fmt.Fprintln(identities, loss.Identity)
		} else {
			others = append(others, loss)
		}
	}
	count := len(losses) - len(others)
	if count <= limit {
		return losses
	}
	whole := newLoss(kind, folder+"/", fmt.Sprintf("%d files", count), fmt.Sprintf("%x", identities.Sum(nil)))
	whole.Count = count
	return append(others, whole)
}

// operations maps what git keeps in its folder during an operation to that operation.
var operations = []struct{ file, name string }{
	{"rebase-merge", "A rebase"},
	{"rebase-apply", "A rebase or git am"},
	{"MERGE_HEAD", "A merge"},
	{"sequencer", "A series of cherry-picks or reverts"},
	{"CHERRY_PICK_HEAD", "A cherry-pick"},
	{"REVERT_HEAD", "A revert"},
	{"BISECT_LOG", "A bisection"},
}

func (s *surveyor) addOperations(c checkout) {
	for _, operation := range operations {
		if exists(filepath.Join(c.gitDir, operation.file)) {
			s.add(api.LossOperation, operation.name+" is under way"+c.place(), "", "")
		}
	}
}

// place is the end of a sentence about a submodule or nested repository.
func (c checkout) place() string {
	if c.prefix == "" {
		return ""
	}
	return " in " + strings.TrimSuffix(c.prefix, "/")
}
