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

func placeIn(lines []string, comment api.Comment) placed {
	if comment.Side == api.SideOld {
		return placed{Comment: comment}
	}
	quoted, written := linesIn(comment.Quote), min(comment.StartLine-1, len(lines))
	for distance := range len(lines) + 1 {
		for _, at := range []int{written + distance, written - distance} {
			if at >= 0 && at+len(quoted) <= len(lines) && slices.Equal(lines[at:at+len(quoted)], quoted) {
				comment.StartLine, comment.EndLine = at+1, at+len(quoted)
				return placed{Comment: comment}
			}
		}
	}
	return placed{Comment: comment, isGone: true}
}

func linesIn(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines
}
