package review_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

// init makes the property test seeded and quick. The flags -rapid.seed and -rapid.checks still override it.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.nofailfile": "true", "rapid.shrinktime": "0s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

var names = []string{"a", "b.txt", "with space", "-dash", "é\"quo'te", "new\nline", "tab\t*", "\x1b[31m", ":(top)x", "d/a", "d/e/f", "g/h"}

// edits act on the path $a, and some on $b. One that does not suit what is there does nothing.
var edits = []string{
	`seq $n $((n+30)) > "$a"`,
	`seq $n $((n+30)) > "$a"`,
	`test ! -L "$a" && echo $n >> "$a"`,
	`printf 'one\r\n%s\r\n' $n > "$a"`,
	`printf 'no end %s' $n > "$a"`,
	`printf 'caf\351 %s\n' $n > "$a"`,
	`printf '\0\1%s' $n > "$a"`,
	`: > "$a"`,
	`chmod +x "$a"`,
	`rm -f "$a"`,
	`rm -f "$a"; ln -s /nowhere/$n "$a"`,
	`mv "$a" "$b"`,
	`mv "$a" "$b" && test ! -L "$b" && echo $n >> "$b"`,
	`rm -rf ./d`,
	`test ! -e ./moved$n && mv ./d ./moved$n`,
}

func drawEdits(t *rapid.T, label, folder string) string {
	script := []string{"mkdir -p " + folder, "cd " + folder}
	for range rapid.IntRange(0, 6).Draw(t, label) {
		a, b := "./"+rapid.SampledFrom(names).Draw(t, "a"), "./"+rapid.SampledFrom(names).Draw(t, "b")
		script = append(script, fmt.Sprintf("a=%s b=%s n=%d; (mkdir -p \"${a%%/*}\" \"${b%%/*}\"; %s) 2>/dev/null || :",
			singleQuoted(a), singleQuoted(b), rapid.IntRange(1, 99).Draw(t, "n"), rapid.SampledFrom(edits).Draw(t, "edit")))
	}
	return strings.Join(script, "\n")
}

func singleQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// The checks are the turns of one agent, so each starts from all that the earlier ones left.
func TestEachTurnsPatchIsWhatTheTurnChanged(t *testing.T) {
	t.Parallel()
	r := start(t, gitThatWaits())
	rapid.Check(t, func(rt *rapid.T) {
		// Only a snapshot between them can tell two edits of one file apart. Typing a prompt takes one.
		isTyped := rapid.Bool().Draw(rt, "the prompt is typed")
		isLate := rapid.Bool().Draw(rt, "the turn's first snapshot comes after its edits")
		own := "work"
		if isLate && !isTyped {
			own = "own"
		}
		r.sh(drawEdits(rt, "the user's edits", own))
		r.sh(rapid.SampledFrom([]string{":", ":", "git add -A", "git add -A; git commit -q --allow-empty -m Work", "git reset -q"}).Draw(rt, "git"))
		if isTyped {
			r.diff(api.SinceBase)
		}
		before, repository := filepath.Join(t.TempDir(), "before"), gittest.Contents(t, filepath.Join(r.root, ".git"))
		r.sh(shellword.Join("cp", "-a", ".", before))

		resume := func() {}
		if isLate {
			resume = r.stallGit()
		}
		if r.prompt(); !isLate {
			r.diff(api.SinceTurn)
		}
		r.sh(drawEdits(rt, "the agent's first edits", "work"))
		resume()
		r.sh(drawEdits(rt, "the agent's other edits", "work"))
		diff := r.end(fakeagent.Finish)

		after := gittest.Contents(t, r.root)
		if want, got := changedPaths(gittest.Contents(t, before), after), pathsOf(diff); !slices.Equal(got, want) {
			rt.Fatalf("the diff names %q, and the turn changed %q", got, want)
		}
		patch, err := r.Client.Patch(t.Context(), diff.ID)
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(before+".patch", patch, 0o600))
		gittest.Run(t, before, "apply", "--allow-empty", before+".patch")
		if wrong := cmp.Diff(after, gittest.Contents(t, before)); wrong != "" {
			rt.Fatalf("the patch does not lead to what the turn left:\n%s\n%s", wrong, patch)
		}
		if change := cmp.Diff(repository, gittest.Contents(t, filepath.Join(r.root, ".git"))); change != "" {
			rt.Fatalf("the repository has changed:\n%s", change)
		}
	})
}

func changedPaths(before, after map[string]string) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return before[path] == after[path] })
}

func pathsOf(diff api.Diff) (paths []string) {
	for _, file := range diff.List {
		if paths = append(paths, file.Path); file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	slices.Sort(paths)
	return paths
}
