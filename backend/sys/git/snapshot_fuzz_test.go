package git

import (
	"bufio"
	"strings"
	"testing"
)

const someID = "0123456789012345678901234567890123456789"

func FuzzParseDiff(f *testing.F) {
	f.Add(":100644 120000 a b T\x00x\x00:100644 100644 a a R100\x00y\x00z\x00\x00" +
		"diff --git a/x b/x\n--- a/x\n@@ -1 +0,0 @@\n-1\ndiff --git a/x b/x\n@@ -0,0 +1 @@\n+a long line, past the reader's buffer\ndiff --git a/y b/z\n")
	f.Add(":000000 160000 0 " + skipMark + "1 A\x00x\x00\x00diff --git a/x b/x\nBinary files differ\n")
	f.Fuzz(func(t *testing.T, output string) {
		limits := PatchLimits{Lines: 3, Bytes: 200, Total: 300}
		files, _ := parseDiff(bufio.NewReaderSize(strings.NewReader(output), 16), limits)
		total := 0
		for _, file := range files {
			total += len(file.Patch)
			isWhole := strings.HasPrefix(file.Patch, patchHeader) && strings.HasSuffix(file.Patch, "\n") && strings.Contains(output, file.Patch)
			if isWhole == (file.IsLarge || file.SkipReason() != "") || len(file.Patch) > limits.Bytes || total > limits.Total {
				t.Errorf("got %+v", file)
			}
		}
	})
}

func FuzzParseWorktreeStatus(f *testing.F) {
	f.Add("# branch.oid (initial)\x00# branch.head main\x001 .M SC.U 1 2 3 a b lib\x00u UU N... 1 2 3 4 a b c x y\x00? z\x00", "a b\n")
	f.Fuzz(func(t *testing.T, output, path string) {
		path = strings.ReplaceAll(path, "\x00", "")
		status := parseWorktreeStatus(output + "\x001 .M N... 1 2 3 a b " + path + "\x00")
		if got := status.changed[len(status.changed)-1]; got != path {
			t.Errorf("the path %q is read as %q", path, got)
		}
	})
}

func FuzzParseHeadMoves(f *testing.F) {
	f.Add(someID + " HEAD@{1700000000} pull: Fast-forward\n" + someID + " HEAD@{1} ")
	f.Fuzz(func(t *testing.T, output string) {
		for _, move := range parseHeadMoves(split(output, '\n')) {
			if !isObjectID(move.to) || !strings.Contains(output, move.subject) {
				t.Errorf("got %+v", move)
			}
		}
	})
}

func FuzzParseTree(f *testing.F) {
	f.Add([]byte("tree 57\x0040000 a\x00" + someID[:20] + "100644 b\x00" + someID[:20]))
	f.Fuzz(func(t *testing.T, object []byte) {
		trees, others := parseTree(object, 20)
		for _, id := range append(trees, others...) {
			if !isObjectID(id) {
				t.Errorf("got %q", id)
			}
		}
	})
}
