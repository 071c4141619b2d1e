package git

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

var errOddDiff = errors.New("git printed a diff that Heed cannot read")

// parseDiff reads the output of `git diff-tree -z --raw --patch`: a record for each file, and then their patches in
// the same order. So no path is taken from a patch, where git quotes it. Only what is within the limits stays in memory.
func parseDiff(output *bufio.Reader, limits PatchLimits) ([]FileDiff, error) {
	files, err := parseRawDiff(output)
	if err != nil {
		return nil, err
	}
	if count := len(withoutInsidesOfSkipped(slices.Clone(files))); count > MaxDiffFiles {
		return nil, TooManyFilesError{Files: count}
	}
	patches := patchReader{output: output, limits: limits}
	for i := range files {
		if err := patches.read(&files[i]); err != nil {
			return nil, err
		}
	}
	if _, err := output.Peek(1); !errors.Is(err, io.EOF) {
		return nil, errOddDiff
	}
	return files, nil
}

// parseRawDiff reads records of the form ":MODE MODE ID ID LETTER\x00PATH\x00", with two paths for a rename, up to an empty one.
func parseRawDiff(output *bufio.Reader) (files []FileDiff, err error) {
	next := func() string {
		field, readErr := output.ReadString(0)
		if readErr != nil {
			err = errOddDiff
		}
		return strings.TrimSuffix(field, "\x00")
	}
	for {
		if first, end := output.ReadByte(); end != nil || first == 0 {
			return files, nil
		}
		fields := strings.Fields(next())
		if len(fields) != 5 || len(fields[0]) != len(modeAbsent) || len(fields[1]) != len(modeAbsent) {
			return nil, errOddDiff
		}
		file := FileDiff{OldMode: fields[0], NewMode: fields[1], OldID: fields[2], NewID: fields[3], Path: next()}
		if fields[4][0] == 'R' {
			file.OldPath, file.Path = file.Path, next()
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
}

const patchHeader = "diff --git "

type patchReader struct {
	output *bufio.Reader
	limits PatchLimits
	// kept counts the bytes of the earlier files' patches.
	kept  int
	patch []byte
}

func (r *patchReader) read(file *FileDiff) error {
	r.patch = r.patch[:0]
	parts := 1
	// Git shows a change between file, link and submodule as a deletion and an addition.
	if !file.IsAdded() && !file.IsDeleted() && file.OldMode[:2] != file.NewMode[:2] {
		parts = 2
	}
	for range parts {
		if err := r.readPart(file); err != nil {
			return err
		}
	}
	if file.SkipReason() != "" {
		file.Added, file.Removed, file.IsLarge = 0, 0, false
	} else if !file.IsLarge {
		file.Patch = string(r.patch)
		r.kept += len(r.patch)
	}
	return nil
}

// readPart reads from one header to the next. No other line can look like one: a file's lines come after a sign or a space.
func (r *patchReader) readPart(file *FileDiff) error {
	isInHunks := false
	for count := 0; ; count++ {
		start, _ := r.output.Peek(len(patchHeader))
		switch isHeader := string(start) == patchHeader; {
		case count == 0 && !isHeader:
			return errOddDiff
		case count > 0 && (isHeader || len(start) == 0):
			return nil
		case start[0] == '@':
			isInHunks = true
		case isInHunks && start[0] == '+':
			file.Added++
		case isInHunks && start[0] == '-':
			file.Removed++
		case bytes.HasPrefix(start, []byte("Binary ")), bytes.HasPrefix(start, []byte("GIT binary")):
			file.IsBinary = true
		}
		if err := r.readLine(file); err != nil {
			return err
		}
	}
}

func (r *patchReader) readLine(file *FileDiff) error {
	for {
		piece, err := r.output.ReadSlice('\n')
		size := len(r.patch) + len(piece)
		file.IsLarge = file.IsLarge || file.Added+file.Removed > r.limits.Lines || size > r.limits.Bytes || r.kept+size > r.limits.Total
		if !file.IsLarge {
			r.patch = append(r.patch, piece...)
		}
		if err == nil {
			return nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return errOddDiff
		}
	}
}
