package git

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// maxHeadMoves is as far back as HEAD's log is read.
const maxHeadMoves = "500"

// headMove is one entry of HEAD's log.
type headMove struct {
	// to is the commit that HEAD moved to.
	to string
	// second is when, since 1970.
	second int64
	// subject is such as "pull: Fast-forward". It is empty for the entry that begins a new worktree.
	subject string
}

// headMoves lists the newest first. A repository need not keep the log.
func (g *Git) headMoves(root string) []headMove {
	lines, _ := g.in(root).lines("log", "--walk-reflogs", "--no-show-signature", "--max-count="+maxHeadMoves, "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	return parseHeadMoves(lines)
}

// parseHeadMoves reads lines such as "ID HEAD@{1700000000} commit: Start".
func parseHeadMoves(lines []string) (moves []headMove) {
	for _, line := range lines {
		to, rest, _ := strings.Cut(line, " HEAD@{")
		digits, subject, _ := strings.Cut(rest, "}")
		if second, err := strconv.ParseInt(digits, 10, 64); err == nil && isObjectID(to) {
			moves = append(moves, headMove{to: to, second: second, subject: strings.TrimSpace(subject)})
		}
	}
	return moves
}

// headAt is the commit that was checked out at a moment, or within the second before it. Head is the one that is now.
func (g *Git) headAt(checkout Checkout, moment time.Time, head string) string {
	// The log's entries have whole seconds, but its file tells exactly when the last was made.
	if log, err := os.Stat(filepath.Join(checkout.GitDir, "logs", "HEAD")); err == nil && !isSince(log.ModTime().UnixNano(), moment) {
		return head
	}
	for _, move := range g.headMoves(checkout.Root) {
		if head = move.to; move.second < moment.Unix() {
			break
		}
		if strings.HasPrefix(move.subject, "commit (initial)") {
			return ""
		}
	}
	return head
}

// ForeignMove names a command other than a commit, such as "pull", that has moved HEAD from the commit
// start since a moment. What such a command brings is not new work. It is empty if there was none.
func (g *Git) ForeignMove(root, start string, moment time.Time) string {
	moves := g.headMoves(root)
	for i, move := range moves {
		if move.to == start || move.second < moment.Unix() {
			break
		}
		if i+1 < len(moves) && moves[i+1].to == move.to {
			continue // as for a new branch, or a stash
		}
		switch command := strings.TrimSuffix(strings.SplitN(move.subject, " ", 2)[0], ":"); command {
		case "pull", "checkout", "rebase", "merge", "reset", "cherry-pick", "am":
			return command
		}
		if strings.HasPrefix(move.subject, "commit (merge)") {
			return "merge"
		}
	}
	return ""
}
