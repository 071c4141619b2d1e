package comments

import (
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/lookup"
	"heed/backend/sys/store"
)

// placed is a comment with the numbers that its lines have now, unless they are gone.
type placed struct {
	api.Comment

	isGone bool
}

// locate looks for each comment's lines in its file, since the agent may have moved them.
func locate(comments []api.Comment) []placed {
	files := map[string][]string{}
	var all []placed
	for _, comment := range comments {
		path := filepath.Join(comment.Root, comment.Path)
		if _, isRead := files[path]; !isRead {
			// A file that cannot be read has none of the lines.
			files[path], _ = lookup.Ask("lines", path, lookup.Patience, func(path string) []string {
				content, _ := store.ReadUserFile(path)
				return linesIn(string(content.Data))
			})
		}
		all = append(all, placeIn(files[path], comment))
	}
	return all
}

// placeIn looks for the quoted lines that have the most of the comment's neighbours, and of those the nearest.
// If some neighbours are missing and another place fits as well, it does not guess. The page's placeOf has the same rule.
func placeIn(lines []string, comment api.Comment) placed {
	if comment.Side == api.SideOld {
		return placed{Comment: comment}
	}
	quoted, written := linesIn(comment.Quote), min(comment.StartLine-1, len(lines))
	piece, above := linesIn(comment.Before+comment.Quote+comment.After), strings.Count(comment.Before, "\n")
	best, fewest, isSure := 0, len(piece), false
	for distance := range len(lines) + 1 {
		for _, at := range slices.Compact([]int{written + distance, written - distance}) {
			if at < 0 || at+len(quoted) > len(lines) || !slices.Equal(lines[at:at+len(quoted)], quoted) {
				continue
			}
			if missing := missingAt(lines, at-above, piece); missing < fewest {
				best, fewest, isSure = at, missing, true
			} else if missing == fewest && missing > 0 && best != written {
				isSure = false
			}
		}
	}
	if !isSure {
		return placed{Comment: comment, isGone: true}
	}
	comment.StartLine, comment.EndLine = best+1, best+len(quoted)
	return placed{Comment: comment}
}

// missingAt counts the lines of a piece that the file does not have from start on.
func missingAt(lines []string, start int, piece []string) (missing int) {
	for offset, line := range piece {
		if at := start + offset; at < 0 || at >= len(lines) || lines[at] != line {
			missing++
		}
	}
	return missing
}

func linesIn(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines
}
