package comments

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// compose words comments as a prompt, in the order in which their lines stand.
func compose(comments []placed, folder string) string {
	var prompt strings.Builder
	if len(comments) == 1 {
		prompt.WriteString("Please address this review comment.")
	} else {
		fmt.Fprintf(&prompt, "Please address these %d review comments.", len(comments))
	}
	for _, comment := range slices.SortedStableFunc(slices.Values(comments), byPlace) {
		quote := fmt.Sprintf("%s:%s\n> %s", pathFrom(folder, comment.Comment), linesOf(comment), strings.Join(linesIn(comment.Quote), "\n> "))
		// In Markdown, only an empty line ends a quotation.
		fmt.Fprintf(&prompt, "\n\n%s\n\n%s", text.WithoutMentions(quote), strings.TrimSpace(comment.Text))
	}
	return prompt.String()
}

func byPlace(a, b placed) int {
	return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Path, b.Path), cmp.Compare(a.StartLine, b.StartLine))
}

// pathFrom is absolute for a file outside the folder, and quoted if it would not show as it is.
func pathFrom(folder string, comment api.Comment) string {
	path := filepath.Join(comment.Root, comment.Path)
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	if text.Flat(path) != path {
		return strconv.Quote(path)
	}
	return path
}

func linesOf(comment placed) string {
	lines := strconv.Itoa(comment.StartLine)
	if comment.EndLine > comment.StartLine {
		lines += "-" + strconv.Itoa(comment.EndLine)
	}
	if comment.Side == api.SideOld {
		lines += " (as it was before the change)"
	} else if comment.isGone {
		lines += " (as it was when I commented)"
	}
	return lines
}
