package git

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/process"
)

// MaxDiffFiles is the most that a diff may have.
const MaxDiffFiles = 5000

// TooManyFilesError refuses a diff past MaxDiffFiles.
type TooManyFilesError struct{ Files int }

func (TooManyFilesError) Error() string { return "the diff has too many files" }

// FileDiff is one file's part of a diff.
type FileDiff struct {
	// OldPath is set for a renamed file.
	Path, OldPath string
	// The side on which the file is absent has zeros for its mode and id.
	OldMode, NewMode string
	OldID, NewID     string
	Added, Removed   int
	IsBinary         bool
	// Patch is empty for a skipped file, and if IsLarge is set.
	Patch string
	// IsLarge is set if the patch was past the limits that were asked for.
	IsLarge bool
}

// IsAdded reports whether the file is absent on the old side.
func (f FileDiff) IsAdded() bool { return f.OldMode == modeAbsent }

// IsDeleted reports whether the file is absent on the new side.
func (f FileDiff) IsDeleted() bool { return f.NewMode == modeAbsent }

// IsSymlink reports whether the file is a symbolic link on either side.
func (f FileDiff) IsSymlink() bool { return f.OldMode == modeSymlink || f.NewMode == modeSymlink }

// IsSubmodule reports whether the file is a submodule on either side.
func (f FileDiff) IsSubmodule() bool { return f.OldMode == modeGitlink || f.NewMode == modeGitlink }

// SkipReason says why one of the snapshots left the file out, or is empty if neither did.
func (f FileDiff) SkipReason() string {
	return cmp.Or(skipReasonOf(f.NewMode, f.NewID), skipReasonOf(f.OldMode, f.OldID))
}

// PatchLimits bound the patches that are kept: the changed lines and the bytes of each, and the bytes of all.
type PatchLimits struct{ Lines, Bytes, Total int }

// Comparison is two trees or commits of a store.
type Comparison struct {
	Store Store
	// Root is the checkout whose attributes say which files are binary. It may be gone.
	Root     string
	From, To string
}

func (c Comparison) git(g *Git) caller {
	folder := c.Root
	if checkout, found := Locate(folder); !found || checkout.Root != folder || checkout.Repository() != c.Store.Repository {
		folder = c.Store.Repository
	}
	// Git would read the whole of the real index, and has no use for it.
	noIndex := filepath.Join(c.Store.Objects, "no-index")
	return g.inStore(c.Store, folder, noIndex).configured("core.quotePath=false", "diff.suppressBlankEmpty=false")
}

// Diff compares the two sides with one run of git, and finds renames. None of the user's diff programs runs.
func (g *Git) Diff(c Comparison, limits PatchLimits) ([]FileDiff, error) {
	return c.git(g).diff(limits, c.From, c.To)
}

// FilePatch is the patch of one file of a diff. It is marked as large past maxBytes.
func (g *Git) FilePatch(c Comparison, file FileDiff, maxBytes int) (FileDiff, error) {
	limits := PatchLimits{Lines: math.MaxInt, Bytes: maxBytes, Total: maxBytes}
	files, err := c.git(g).diff(limits, c.From, c.To, "--", file.Path, cmp.Or(file.OldPath, file.Path))
	if index := slices.IndexFunc(files, func(found FileDiff) bool { return found.Path == file.Path }); index >= 0 {
		file = files[index]
	}
	return file, err
}

// WholeDiff is Diff with patches that `git apply` takes for binary files too.
func (g *Git) WholeDiff(c Comparison, maxBytes int) ([]FileDiff, error) {
	return c.git(g).diff(PatchLimits{Lines: math.MaxInt, Bytes: maxBytes, Total: maxBytes}, "--binary", c.From, c.To)
}

// Content reads one side of a file. IsWhole is false past maxBytes.
func (g *Git) Content(c Comparison, id string, maxBytes int) (content string, isWhole bool, err error) {
	if strings.Trim(id, "0") == "" {
		return "", true, nil
	}
	output := process.CappedOutput{Limit: maxBytes + 1}
	err = c.git(g).stream(&output, "cat-file", "blob", id)
	content = output.String()
	return content, len(content) <= maxBytes, err
}

func (c caller) diff(limits PatchLimits, args ...string) ([]FileDiff, error) {
	args = append([]string{
		"diff-tree", "-r", "-z", "--raw", "--patch", "--no-abbrev", "--full-index", "--find-renames", "-l1000",
		"--unified=3", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
	}, args...)
	output, input := io.Pipe()
	failure := make(chan error, 1)
	go func() {
		failure <- c.stream(input, args...)
		_ = input.Close()
	}()
	files, err := parseDiff(bufio.NewReaderSize(output, 64<<10), limits)
	_ = output.Close() // which ends git, if it has more to say
	gitErr := <-failure
	if _, isRefused := errors.AsType[TooManyFilesError](err); isRefused {
		return nil, err
	}
	if err = cmp.Or(gitErr, err); err != nil {
		return nil, err
	}
	return withoutInsidesOfSkipped(files), nil
}

// listChanges is a diff with no patches, renames or limit.
func (c caller) listChanges(from, to string) ([]FileDiff, error) {
	output, err := c.output("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	return parseRawDiff(bufio.NewReader(strings.NewReader(output)))
}

// withoutInsidesOfSkipped drops the files of a folder that one snapshot held and the other left out. They were neither added nor deleted.
func withoutInsidesOfSkipped(files []FileDiff) []FileDiff {
	skipped := map[string]bool{}
	for _, file := range files {
		if file.SkipReason() != "" {
			skipped[file.Path] = true
		}
	}
	return slices.DeleteFunc(files, func(file FileDiff) bool {
		for folder := filepath.Dir(file.Path); len(skipped) > 0 && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if skipped[folder] {
				return true
			}
		}
		return false
	})
}
