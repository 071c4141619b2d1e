package git

import (
	"slices"
	"strings"
)

// maxComparedVersions bounds the comparing of commits with what replaced them, at two gits each. The rest are named.
const maxComparedVersions = 50

// rewrite is an amend or a rebase that took HEAD from one commit to another.
type rewrite struct {
	from, to string
	// how is "an amend" or "a rebase".
	how string
}

// rewritesIn reads the lines "ID ACTION: SUBJECT" of a HEAD's log. Both they and the result have the newest first.
func rewritesIn(log []string) (rewrites []rewrite) {
	var previous, beforeRebase string
	for _, line := range slices.Backward(log) {
		id, message, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(message, ": ")
		switch _, step, _ := strings.Cut(action, " ("); step {
		case "amend)":
			rewrites = append(rewrites, rewrite{previous, id, "an amend"})
		case "fixup)", "squash)", "reword)":
			rewrites = append(rewrites, rewrite{previous, id, "a rebase"})
		case "start)":
			beforeRebase = previous
		case "finish)":
			rewrites = append(rewrites, rewrite{beforeRebase, id, "a rebase"})
		}
		previous = id
	}
	slices.Reverse(rewrites)
	return rewrites
}

// withoutReplaced drops each commit that the user replaced by one with all of its content, and marks the other replaced ones.
func (c caller) withoutReplaced(lost []commit) (left []commit) {
	if len(lost) == 0 {
		return nil
	}
	log, _ := c.reflogEntries("HEAD")
	replacedBy := map[string]rewrite{}
	// A commit that the user came back to later is no earlier version.
	later := []string{"HEAD"}
	for _, change := range rewritesIn(log) {
		later = append(later, change.to)
		if slices.ContainsFunc(lost, func(commit commit) bool { return commit.id == change.from }) {
			replaced, _ := c.commits(append(excluding(later), change.from))
			for _, commit := range replaced {
				replacedBy[commit.id] = change
			}
		}
	}
	compared := 0
	for _, commit := range lost {
		if change, isReplaced := replacedBy[commit.id]; isReplaced {
			if compared++; compared <= maxComparedVersions && c.hasAllOf(change.to, commit.id) {
				continue
			}
			commit.remark = ", an earlier version from before " + change.how
		}
		left = append(left, commit)
	}
	return left
}

// hasAllOf reports whether the commit newer still has each line that older added. An empty commit or a merge cannot be judged so.
func (c caller) hasAllOf(newer, older string) bool {
	diff := []string{"diff-tree", "--patch", "--unified=0", "--no-renames", "--no-commit-id", "--root", older}
	own, err := c.lines(diff...)
	if err != nil || len(own) == 0 {
		return false
	}
	since, err := c.lines(append(diff, newer)...)
	removed := changedLines(since, "-")
	for line := range changedLines(own, "+") {
		if removed[line] || removed[fileLine{file: line.file, isWhole: true}] {
			return false
		}
	}
	return err == nil
}

// fileLine is a line's text in one file, or the whole of a binary file.
type fileLine struct {
	file, text string
	isWhole    bool
}

// changedLines picks the lines of a patch that have the given sign.
func changedLines(patch []string, sign string) map[fileLine]bool {
	changed := map[fileLine]bool{}
	file, isInHunk := "", false
	for _, line := range patch {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			file, isInHunk = line, false
		case strings.HasPrefix(line, "@@"):
			isInHunk = true
		case strings.HasPrefix(line, "Binary files "):
			changed[fileLine{file: file, isWhole: true}] = true
		case isInHunk && strings.HasPrefix(line, sign):
			changed[fileLine{file: file, text: line[len(sign):]}] = true
		}
	}
	return changed
}
