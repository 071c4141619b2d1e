package git

import (
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	gitlinkMode    = "160000"
	executableMode = "100755"
	// maxRestoredAtOnce bounds how many files' content is in memory.
	maxRestoredAtOnce = 100
)

// blob is what git has stored for one path.
type blob struct {
	mode, id    string
	hasConflict bool
	// isSparse says that the file need not be checked out.
	isSparse bool
}

// fieldsAndPath splits a record of ls-files or ls-tree, which has this many fields before a tab.
func fieldsAndPath(record string, count int) (fields []string, path string, err error) {
	before, path, _ := strings.Cut(record, "\t")
	if fields = strings.Fields(before); len(fields) != count || path == "" {
		return nil, "", fmt.Errorf("git listed %q, which is no file", record)
	}
	return fields, path, nil
}

func (c caller) readIndex() (map[string]blob, error) {
	records, err := c.records("ls-files", "-z", "--stage", "-t")
	index := map[string]blob{}
	for _, record := range records {
		fields, path, err := fieldsAndPath(record, 4)
		if err != nil {
			return nil, err
		}
		index[path] = blob{isSparse: fields[0] == "S", mode: fields[1], id: fields[2], hasConflict: fields[3] != "0"}
	}
	return index, err
}

func (c caller) readHead() (map[string]blob, error) {
	head := map[string]blob{}
	if c.resolve("HEAD") == "" {
		return head, nil
	}
	records, err := c.records("ls-tree", "-z", "-r", "--full-tree", "HEAD")
	for _, record := range records {
		fields, path, err := fieldsAndPath(record, 3)
		if err != nil {
			return nil, err
		}
		head[path] = blob{mode: fields[0], id: fields[2]}
	}
	return head, err
}

// changedFiles finds the files that differ from the index, and gives the version of each. It reads
// every file, since git's own record of their times is only as good as the settings let it be.
func (s *surveyor) changedFiles(c checkout) map[string]string {
	changed := map[string]string{}
	if c.files == nil || len(c.index) == 0 {
		return changed
	}
	setting, _ := c.git.run("config", "--bool", "core.fileMode")
	keepsModes := setting != "false"
	var mayBeConverted []string
	for name, staged := range c.index {
		file, path := c.files.find(name), filepath.Join(c.folder, name)
		switch {
		case file == nil:
		case file.isFolder():
			if staged.mode == gitlinkMode && file.find(".git") != nil {
				if head := s.open(gitDirOf(path), "").resolve("HEAD"); head != staged.id {
					changed[name] = head
				}
			}
		case keepsModes && file.kind == 0 && file.isExecutable != (staged.mode == executableMode):
			changed[name] = fmt.Sprint(file.stamp)
		case !fileHasID(path, file, staged.id):
			changed[name] = fmt.Sprint(file.stamp)
			if file.kind == 0 {
				mayBeConverted = append(mayBeConverted, name)
			}
		}
	}
	// A filter is a program, which the settings of a repository from elsewhere must not get to run.
	if s.isOwn(c.gitDir) {
		for _, name := range c.onlyConverted(mayBeConverted) {
			delete(changed, name)
		}
	}
	return changed
}

// onlyConverted picks the files that differ from the index only in what checking them out does, as to their line ends.
func (c checkout) onlyConverted(names []string) (unchanged []string) {
	var lossless, filtered []string
	for i, filter := range c.askOfEach(names, "check-attr", "--stdin", "filter") {
		// A filter may drop content, as the outputs of a notebook. That of Git LFS does not.
		if strings.HasSuffix(filter, ": unspecified") || strings.HasSuffix(filter, ": lfs") {
			lossless = append(lossless, names[i])
		} else if !strings.Contains(names[i], "\n") { // restorable cannot pass such a name to git
			filtered = append(filtered, names[i])
		}
	}
	for i, id := range c.askOfEach(lossless, "hash-object", "--stdin-paths") {
		if id == c.index[lossless[i]].id {
			unchanged = append(unchanged, lossless[i])
		}
	}
	for some := range slices.Chunk(filtered, maxRestoredAtOnce) {
		unchanged = append(unchanged, c.restorable(some)...)
	}
	return unchanged
}

// askOfEach runs a git that prints one line for each path that it reads. It returns nothing if that fails.
func (c checkout) askOfEach(names []string, args ...string) []string {
	if len(names) == 0 {
		return nil
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quotePath(name)
	}
	if answers, _ := c.git.reading(quoted).lines(args...); len(answers) == len(names) {
		return answers
	}
	return nil
}

// restorable picks the files for which a checkout gives the bytes that they have.
func (c checkout) restorable(names []string) (same []string) {
	requests := make([]string, len(names))
	for i, name := range names {
		requests[i] = c.index[name].id + " " + name
	}
	// Git's own header gives a file's size before the filter, so it does not tell where the file ends.
	header := rand.Text()
	output, _ := c.git.reading(requests).output("cat-file", "--filters", "--batch="+header)
	contents := strings.Split(output, header+"\n")[1:]
	if len(contents) != len(names) {
		return nil
	}
	for i, name := range names {
		if present, err := os.ReadFile(filepath.Join(c.folder, name)); err == nil && string(present)+"\n" == contents[i] {
			same = append(same, name)
		}
	}
	return same
}

// quotePath writes a path as git reads one from a line.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}

// fileHasID reports whether git would store a file's bytes, or a link's target, under id.
func fileHasID(path string, file *node, id string) bool {
	if file.kind == fs.ModeSymlink {
		target, err := os.Readlink(path)
		return err == nil && hasID(strings.NewReader(target), int64(len(target)), id)
	}
	content, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return false
	}
	defer content.Close()
	return hasID(content, file.stamp.size, id)
}

func hasID(content io.Reader, size int64, id string) bool {
	hash := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", size)
	_, err := io.Copy(hash, io.LimitReader(content, size+1))
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == id
}
