package git_test

import (
	"regexp"
	"strings"
	"testing"

	"heed/backend/sys/git"
	"heed/backend/testkit/gittest"
)

var shortID = regexp.MustCompile(`\b[0-9a-f]{7}\b`)

func texts(found git.Survey) string {
	var lines []string
	for _, loss := range found.Losses {
		lines = append(lines, string(loss.Kind)+": "+shortID.ReplaceAllString(loss.Text, "ID"))
	}
	return strings.Join(lines, "; ")
}

// worktreeAfter makes a worktree of a repository with a submodule, and runs script in it.
func worktreeAfter(t *testing.T, script string) git.Worktree {
	t.Helper()
	tree := addWorktree(t, gittest.WithSubmodule(t), "topic")
	gittest.Script(t, tree.Root, `save() { echo "$1" > "$1"; git add "$1"; git commit -qm "$1"; }
		lib() { git submodule -q update --init; cd lib; }
		shop() { git -C ../../shop "$@"; }
		`+script)
	return tree
}

func TestTheSurveyNamesWhatExistsOnlyInTheWorktree(t *testing.T) {
	t.Parallel()
	const page, changedPage = "web/index.html", "file: web/index.html (changed)"
	const conflict = "save a; echo theirs > ../../shop/a; shop add a; shop commit -qm theirs; git rebase -q main || true; "
	const resolve = "git add a; git rebase --continue; shop merge -q topic"
	for rule, c := range map[string]struct{ script, want string }{
		"assume-unchanged":       {"git update-index --assume-unchanged " + page + "; echo x > " + page, changedPage},
		"skip-worktree":          {"git update-index --skip-worktree " + page + "; echo x > " + page, changedPage},
		"the same size and time": {"git config core.trustctime false; touch -d 2001-01-01 " + page + "; git status -s; echo Other > " + page + "; touch -d 2001-01-01 " + page, changedPage},
		"what a filter drops":    {"git config filter.cut.clean 'head -1'; echo '*.html filter=cut' > ../../shop/.git/info/attributes; echo x >> " + page, changedPage},
		"a mode":                 {"chmod -x " + page, changedPage},
		"only staged":            {"echo x > " + page + "; git add -u; git show HEAD:" + page + " > " + page, changedPage},
		"staged, then deleted":   {"echo x > new; git add new; rm new", "file: new (staged)"},
		"a deletion":             {"rm " + page, "file: web/index.html (deleted)"},
		"a folder for a file":    {"rm " + page + "; mkdir " + page + "; touch " + page + "/a", "file: web/index.html (deleted); file: web/index.html/a"},
		"a new folder":           {"mkdir new; touch new/a new/.env; ln -s nowhere new/b", "ignored: new/.env; file: new/a; file: new/b"},
		"a large new folder":     {"mkdir -p new/a; cd new/a; seq 600 | xargs touch", "file: new/ (600 files)"},
		"ignored":                {"touch .env; mkdir -p node_modules/a; cd node_modules/a; seq 30 | xargs touch", "ignored: .env; ignored: node_modules/ (30 files)"},

		"a detached commit":      {"git switch -q --detach; save a", "commit: a (ID)"},
		"left behind, detached":  {"git switch -q --detach; save a; git switch -q topic", "commit: a (ID)"},
		"behind an unborn HEAD":  {"git switch -q --detach; save a; git switch -q topic; git switch -q --orphan none", "commit: a (ID)"},
		"reset away":             {"save a; git reset -q --hard HEAD~", "commit: a (ID)"},
		"a worktree's own ref":   {"git update-ref refs/worktree/x $(git commit-tree -m a HEAD^{tree})", "commit: a (ID)"},
		"an empty commit":        {"git switch -q --detach; git commit -q --allow-empty -m a; shop commit -q --allow-empty -m b", "commit: a (ID)"},
		"a merge":                {"git switch -qc other; git commit -q --allow-empty -m a; git switch -q topic; git merge -q --no-ff --no-commit other", "operation: A merge is under way"},
		"a rebase and its stash": {"save a; echo x > a; git rebase -q --autostash --exec false HEAD~ || true", "operation: A rebase is under way; commit: On topic: autostash (ID); commit: index on topic: ID a (ID)"},

		"tried in the original": {"git switch -q --detach; save a; shop switch -q --detach $(git rev-parse HEAD)", "commit: a (ID)"},
		"amended over":          {"save a; echo b > a; git commit -qa --amend -m a; shop merge -q topic", "commit: a (ID, an earlier version from before an amend)"},
		"amended, then reset":   {"save a; git commit -q --amend -m b; git reset -q --hard HEAD~", "commit: b (ID)"},
		"a binary amended over": {`printf '\0a' > a; git add a; git commit -qm a; printf '\0b' > a; git commit -qa --amend -m a; shop merge -q topic`, "commit: a (ID, an earlier version from before an amend)"},
		"resolved away":         {conflict + "echo theirs, changed > a; " + resolve, "commit: a (ID, an earlier version from before a rebase)"},

		"nothing: amended with more":  {"save a; echo b >> a; git commit -qa --amend -m b; shop merge -q topic", ""},
		"nothing: resolved with both": {conflict + "printf 'theirs\\na\\n' > a; " + resolve, ""},
		"nothing: in a branch's log":  {"git switch -qc old; save a; echo b > a; git commit -qa --amend -m a", ""},

		"a submodule's file":     {"git config submodule.lib.ignore all; lib; echo x > code; touch new", "file: lib/code (changed); file: lib/new"},
		"a submodule's commit":   {"lib; save a; cd ..; git commit -qam Bump; shop merge -q topic", "commit: a (ID in lib)"},
		"a submodule's branch":   {"lib; git switch -qc side; save a; git switch -q --detach HEAD~", "commit: a (ID in lib)"},
		"a submodule's stash":    {"lib; echo x > code; git stash -qm idea", "stash: On (no branch): idea (ID in lib)"},
		"a submodule, deinit":    {"lib; save a; cd ..; git submodule -q deinit -f lib", "commit: a (ID in lib)"},
		"a submodule, no folder": {"lib; save a; cd ../..; rm -rf topic", "commit: a (ID in lib)"},
		"in an empty submodule":  {"touch lib/a", "file: lib/a"},
		"an ignored repository":  {"git init -q node_modules/x; cd node_modules/x; save a; touch b", "commit: a (ID in node_modules/x); file: node_modules/x/b; repository: node_modules/x/"},
		"a bare repository":      {"git clone -q --bare ../../lib x.git", "commit: Library (ID in x.git); repository: x.git/"},
		"a damaged repository":   {"mkdir -p x/.git; touch x/.git/a x/b", "file: x/.git/a; file: x/b"},

		"nothing: merged":              {"save a; shop merge -q topic", ""},
		"nothing: rebased and merged":  {"save a; shop commit -q --allow-empty -m b; git rebase -q main; shop merge -q topic", ""},
		"nothing: kept by a tag":       {"git switch -q --detach; save a; git tag kept", ""},
		"nothing: a shared stash":      {"echo x > " + page + "; git stash -q", ""},
		"nothing: touched":             {"touch " + page + "; mkdir empty; mkfifo pipe", ""},
		"nothing: a clean submodule":   {"lib", ""},
		"nothing: a pushed submodule":  {"lib; save a; git push -q origin HEAD:refs/heads/a; cd ..; git commit -qam Bump", ""},
		"nothing: a fetched submodule": {`lib; save a; git -C ../../../shop/lib fetch -q "$PWD" HEAD:a; cd ..; git commit -qam Bump`, ""},
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			got := texts(survey(t, worktreeAfter(t, c.script)))
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAWorktreeThatAnotherDependsOnIsRefused(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"git worktree add -q node_modules/side",
		"git -C ../../lib worktree add -q \"$PWD/web/side\"",
		"lib; git worktree add -q ../../../side",
		"git init -q x; cd x; save a; git worktree add -q ../../../side",
	} {
		tree := worktreeAfter(t, script)
		site, _ := git.Find(tree, nil)
		_, err := trySurvey(t, tree)
		for _, err := range []error{err, newGit(t).CheckRemovable(site)} {
			if err == nil || !strings.Contains(err.Error(), "/side") {
				t.Errorf("after %s: %v", script, err)
			}
		}
	}
}

func TestTheSurveyRunsNoProgramThatANestedRepositoryNames(t *testing.T) {
	t.Parallel()
	tree := worktreeAfter(t, `git init -q x; cd x; save a; echo changed > a; echo '* filter=f' > .gitattributes
		git config filter.f.clean 'touch ran'; git config core.fsmonitor 'touch ran'`)
	survey(t, tree)
	if files := gittest.Script(t, tree.Root, "ls x"); files != "a" {
		t.Errorf("the folder holds %q", files)
	}
}

func TestFilteredFilesDoNotCostAGitEach(t *testing.T) {
	t.Parallel()
	tree := worktreeAfter(t, `git config filter.f.clean 'tr a-z A-Z'; git config filter.f.smudge 'echo $PPID >> ../gits; tr A-Z a-z'
		echo '*.txt filter=f' > .gitattributes; for n in 1 2 3 4 5 6 'a b'; do echo text $n > "$n.txt"; done
		git add .; git commit -qm Filtered; echo Text 3 > 3.txt`)
	if got := texts(survey(t, tree)); got != "file: 3.txt (changed)" {
		t.Errorf("got %s", got)
	}
	if gits := gittest.Script(t, tree.Root, "sort -u ../gits | wc -l"); gits != "1" {
		t.Errorf("%s gits ran the filter", gits)
	}
}
