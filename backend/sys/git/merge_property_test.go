package git_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
)

// randomEdits is a script that changes some of names, and makes files, folders and links of one another.
func randomEdits(random *rand.Rand, count int, names ...string) string {
	edits := []string{
		`[ -L "$n" ] || [ -d "$n" ] || echo $r >> "$n"`,
		`rm -rf "$n"; echo $r > "$n"`,
		`rm -rf "$n"; mkdir -p "$n/deep"; echo $r > "$n/deep/file"`,
		`rm -rf "$n"; ln -s ../outside "$n"`,
		`rm -rf "$n"`,
		`[ -L "$n" ] || [ ! -f "$n" ] || chmod +x "$n"`,
		`git add -Af -- "$n" 2>/dev/null || true`,
		`git add -N -- "$n" 2>/dev/null || true`,
	}
	script := []string{":"}
	for range count {
		script = append(script, fmt.Sprintf(`n=$(printf '%s') r=%d; %s`, names[random.IntN(len(names))], random.IntN(1000), edits[random.IntN(len(edits))]))
	}
	return strings.Join(script, "\n") + "\n"
}

// Each seed gives both checkouts random commits and uncommitted work, and one reason for the merge to fail. The edits
// may bring a second. Then the first reason is taken away, and a merge that succeeds must spare the target's work.
// HEED_TEST_SEEDS tries more.
func TestARefusedMergeLeavesBothCheckoutsByteForByteTheSame(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("HEED_TEST_SEEDS"))
	if err != nil {
		seeds = 16
	}
	const commit = "git add -A; git commit -q --allow-empty -m \"Work in $PWD\"\n"
	const inTarget = `[ "$(git branch --show-current)" = topic ] && exit 0; `
	faults := [][2]string{
		{"pre-commit", `[ -L a ] || [ -d a ] || echo formatted >> a; echo junk > junk; git add -A; exit 1`},
		{"commit-msg", inTarget + "exit 1"},
		{"prepare-commit-msg", inTarget + "git checkout -q -- .; exit 1"},
		{"reference-transaction", `[ "$1" = prepared ] && grep -q ' refs/heads/main$' && exit 1; exit 0`},
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			theirs, ours := []string{"a", "web", "new one", `caf\303\251\nx`, "t.env"}, []string{"b", "c", "mine", "m.env"}
			if random.IntN(4) == 0 {
				ours = append(ours, theirs...)
			}
			l := newLanding(t)
			l.inTarget("mkdir -p ../outside/deep; echo outside > ../outside/deep/file; echo outside > ../outside/d; git config merge.autoStash true")
			l.inWorktree(randomEdits(random, 4, theirs...) + commit + randomEdits(random, 4, theirs...) + "echo draft > draft")
			l.inTarget(randomEdits(random, 2, ours...) + commit + randomEdits(random, random.IntN(7), ours...))
			request := api.NewMerge{Commit: true, Squash: random.IntN(2) == 0, Message: "Finish"}
			fault := faults[seed%len(faults)]
			l.hook(fault[0], fault[1])
			first := l.refused(t.Context(), request).Failure

			l.hook(fault[0], "exit 0")
			// Git itself merges nothing into a checkout in which a link has replaced a tracked folder.
			gitCannot := strings.Contains(l.inTarget("git stash create 2>&1 || true"), "beyond a symbolic link")
			if first.Cause == api.MergeRefused && !gitCannot {
				work := l.inTarget(showWork)
				l.merge(request)
				l.expect("the target's work", l.inTarget(showWork), work)
				l.expect("what is left in the worktree", l.inWorktree("git status --porcelain; git show main:draft"), "draft")
			}
			l.expect("what lies outside", l.inTarget("cat ../outside/d ../outside/deep/file | xargs"), "outside outside")
			t.Log(first.Cause)
		})
	}
}
