package workspace_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// init makes the property test seeded and quick. The flags -rapid.seed and -rapid.checks still override it.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// places go to where a step happens, and make that place if need be.
var places = []string{
	":",
	":",
	"test -e lib/.git || git submodule -q update --init; cd lib",
	"test -d inner || { git init -q inner; git -C inner commit -q --allow-empty -m Inner; }; cd inner",
	"test -d node_modules/x || git clone -q ../../lib node_modules/x; cd node_modules/x",
}

// steps each leave a piece of work, the text $W, or move work about. $F is a tracked file. A step may fail, as a user's would.
var steps = []string{
	"echo $W >> $F",
	"echo $W > new-$N",
	"mkdir -p deep/er; echo $W > 'deep/er/a b'",
	"echo $W >> .env",
	"mkdir -p node_modules/p; for i in 1 2 3 4; do echo $W > node_modules/p/$i; done",
	"echo $W > staged-$N; git add staged-$N",
	"echo $W > staged-$N; git add staged-$N; rm staged-$N",
	"cp $F .old; echo $W >> $F; git add $F; mv .old $F",
	"git update-index --assume-unchanged $F; echo $W >> $F",
	"git update-index --skip-worktree $F; echo $W >> $F",
	"git config status.showUntrackedFiles no; git config submodule.lib.ignore all; git config diff.ignoreSubmodules all",
	"save",
	"git switch --detach; save",
	"git switch -c side-$N; save; git switch -",
	"git switch --detach; save; git switch topic || git switch main",
	"save; git reset --hard HEAD~",
	"save; git commit --amend -m Amended",
	"git update-ref refs/worktree/$N $(git commit-tree -m $W HEAD^{tree})",
	"echo $W >> $F; git stash",
	"echo $W > new-$N; git stash -u",
	"echo $W >> $F; git rebase --autostash --exec false HEAD~",
	"git commit -a --allow-empty -m $W",
	"git push origin HEAD:refs/heads/pushed-$N",
	"git -C $SHOP merge topic",
	"git submodule deinit -f lib",
	"save; git -C $SHOP switch --detach $(git rev-parse HEAD)",
	"save; echo other > saved-$N; git commit -a --amend -m Replaced",
}

var work = regexp.MustCompile(`work-\d+-`)

// takeCensus is the oracle. It knows nothing of how Heed looks: it reads every file, index and
// commit below root, and gives for each piece of work the paths and the commits' ids that hold it.
func takeCensus(t *testing.T, root, worktree string) map[string][]string {
	census := map[string][]string{}
	note := func(text, place string) {
		for _, piece := range work.FindAllString(text, -1) {
			census[piece] = append(census[piece], place)
		}
	}
	testkit.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !strings.Contains(path, "/.git/") {
			content, _ := os.ReadFile(path)
			note(string(content), strings.TrimPrefix(path, worktree+"/"))
			return nil
		}
		gitDir := filepath.Dir(path)
		if entry.Name() != "HEAD" || !exists(gitDir+"/objects") && !exists(gitDir+"/commondir") {
			return nil
		}
		const git = "git --git-dir=. --work-tree=. "
		prefix := strings.TrimSuffix(strings.TrimPrefix(gitDir, worktree+"/"), ".git")
		if strings.HasSuffix(gitDir, "/modules/lib") {
			prefix = "lib/"
		} else if filepath.IsAbs(prefix) {
			prefix = ""
		}
		for line := range strings.Lines(gittest.Script(t, gitDir, git+"grep --cached work- || true")) {
			name, text, _ := strings.Cut(line, ":")
			note(text, prefix+name)
		}
		log := git + "log --all --reflog $(cat rebase-merge/autostash 2>/dev/null) --topo-order --format=%x01%H%x20%P%n%s -m -p -U0 | grep -av -e ^- -e ^@@"
		stashOf := map[string]string{}
		for commit := range strings.SplitSeq(gittest.Script(t, gitDir, log), "\x01") {
			line, text, _ := strings.Cut(commit, "\n")
			ids := strings.Split(line, " ")
			// A stash keeps its untracked files in a third parent.
			if len(ids) == 4 {
				stashOf[ids[3]] = ids[0]
			}
			note(text, cmp.Or(stashOf[ids[0]], ids[0]))
		}
		return nil
	}))
	return census
}

// isNamed reports whether the account names a file, the folder of an ignored one, or a commit.
func isNamed(account api.Account, place string) bool {
	return slices.ContainsFunc(account.Losses, func(loss api.Loss) bool {
		name, _, _ := strings.Cut(loss.Text, " (")
		switch loss.Kind {
		case api.LossCommit, api.LossStash:
			return len(place) == 40 && strings.Contains(loss.Text, "("+place[:7])
		case api.LossFile, api.LossIgnored:
			return name == place || loss.Count > 1 && strings.HasPrefix(place, name)
		default:
			return false
		}
	})
}

func TestRemovalLosesNothingThatItDidNotName(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "rm", "shop")
	lost := 0
	rapid.Check(t, func(r *rapid.T) {
		lines := []string{`save() { echo $W > saved-$N; git add saved-$N; git commit -m $W saved-$N; }; set +e`}
		for n := range rapid.IntRange(3, 12).Draw(r, "length") {
			place, step := rapid.SampledFrom(places).Draw(r, "place"), rapid.SampledFrom(steps).Draw(r, "step")
			lines = append(lines, fmt.Sprintf("(N=%d W=work-%[1]d-; %s || exit; F=$(git ls-files | grep -e code -e html -e saved | head -1); : ${F:=none}; %s)", n, place, step))
		}
		if rapid.Bool().Draw(r, "the branch is being tried out") {
			lines = append(lines, "git -C $SHOP switch --detach topic")
		}
		script := strings.Join(lines, "\n") + "\n"
		s.root = gittest.WithSubmodule(t)
		s.id = s.heed("workspace", "add", s.root)
		_, folder := s.worktree("topic")
		gittest.Script(t, folder, "SHOP="+s.root+"\n"+script+"true")

		before, account := takeCensus(t, filepath.Dir(s.root), folder), s.account()
		if status := s.confirm(account); status != http.StatusNoContent || exists(folder) {
			t.Fatalf("the removal answered %d after:\n%s", status, script)
		}
		// The user goes back to their branch, and what only a detached HEAD held goes with its log.
		gittest.Script(t, s.root, "git switch -q --force main; rm .git/logs/HEAD")
		after := takeCensus(t, filepath.Dir(s.root), folder)
		for _, piece := range slices.Sorted(maps.Keys(before)) {
			if after[piece] != nil {
				continue
			}
			lost++
			if !slices.ContainsFunc(before[piece], func(place string) bool { return isNamed(account, place) }) {
				r.Fatalf("%s in %q is gone, and the account was %+v", piece, before[piece], account.Losses)
			}
		}
	})
	t.Logf("%d pieces of work were lost, and all had been named", lost)
	if lost == 0 {
		t.Error("no work was ever at risk, so nothing has been shown")
	}
}
