package review_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// status asks for a route that the typed client has no use for.
func (r *rig) status(route string) int {
	r.t.Helper()
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", r.Client.Socket())
	}
	response, err := (&http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}).Get("http://heed/api" + route)
	testkit.Must(r.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestReviewedAndBaseStartWhereTheySay(t *testing.T) {
	t.Parallel()
	r := start(t)
	wantFrom := func(diff api.Diff, from string, files ...string) {
		t.Helper()
		if wantFiles(t, diff, files...); diff.From != from {
			t.Errorf("the diff is since %q, want %q", diff.From, from)
		}
	}
	r.sh("echo 0 > mine")
	wantFrom(r.diff(api.SinceBase), "the last commit", "mine +1 -0")
	r.turn("git checkout -qb topic; echo 1 > one; git add one; git commit -qm One")
	r.turn("echo 2 > two")
	wantFrom(r.diff(api.SinceBase), "it left main", "mine +1 -0", "one +1 -0", "two +1 -0")
	read := r.diff(api.SinceReviewed)
	wantFrom(read, "the first turn in this terminal", "one +1 -0", "two +1 -0")

	r.sh("echo 3 > unread")
	testkit.Must(t, r.Client.SetReviewed(t.Context(), r.id, read.ID))
	r.Crash()
	wantFrom(r.diff(api.SinceReviewed), "the last review", "unread +1 -0")

	fresh := gittest.Folder(t, "fresh")
	gittest.Script(t, fresh, "git init -q; echo 1 > one")
	wantFrom(diffOf(t, r.Daemon, shellIn(r.Daemon, fresh), api.SinceBase), "the repository was made", "one +1 -0")
}

func TestAViewedMarkLastsUntilItsFileChanges(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.begin()
	r.sh("echo 1 | tee a b c")
	diff := r.diff(api.SinceTurn)
	for index := range 3 {
		testkit.Must(t, r.Client.SetViewed(t.Context(), r.id, diff.ID, index, true))
	}
	testkit.Must(t, r.Client.SetViewed(t.Context(), r.id, diff.ID, 2, false))
	r.sh("echo 2 >> b")
	r.Crash()
	if list := r.diff(api.SinceTurn).List; !list[0].Viewed || list[1].Viewed || list[2].Viewed {
		t.Errorf("the files are %+v", list)
	}
}

func TestAPollThatFindsNothingNewRunsOneGitAndCallersShareIt(t *testing.T) {
	t.Parallel()
	r := start(t, gitThatWaits())
	r.begin()
	r.sh("echo 1 > one")
	awaitFileClock(t)
	poll := "/terminals/" + r.id + "/diff?known=" + r.diff(api.SinceTurn).ID
	log := filepath.Join(r.Home, "git.log")
	testkit.Must(t, os.Remove(log))
	status := r.status(poll)
	if runs, _ := os.ReadFile(log); status != http.StatusNoContent || strings.Count(string(runs), "\n") != 1 {
		t.Errorf("the poll gave %d, and ran:\n%s", status, runs)
	}
	r.sh("echo 2 >> one")
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if diff, err := r.Client.Diff(t.Context(), r.id, api.SinceTurn); err != nil || diff.Added != 2 {
				t.Errorf("one of several callers got %+v (%v)", diff, err)
			}
		})
	}
	callers.Wait()
	if status := r.status(poll); status != http.StatusOK {
		t.Errorf("after an edit the poll gave %d", status)
	}
}

func TestPatchesComeInPartsAndALargeOneOnRequest(t *testing.T) {
	t.Parallel()
	r := start(t)
	diff := r.turn("seq 20001 > a; seq 20000 > b; for i in $(seq 100 160); do echo $i > f$i; done; echo x >> web/index.html")
	last := len(diff.List) - 1
	if large, fits := diff.List[0], diff.List[1]; !large.Large || large.Patch != "" || large.Added != 20001 || fits.Large || fits.Patch == "" || diff.List[last].Patch != "" {
		t.Errorf("the list is %.100v", diff.List)
	}
	files, err := r.Client.DiffFiles(t.Context(), diff.ID, last, 9)
	if err != nil || len(files) != 1 || !strings.HasSuffix(files[0].Patch, "+x\n") {
		t.Errorf("the last files are %+v (%v)", files, err)
	}
	versions, err := r.Client.FileVersions(t.Context(), diff.ID, last)
	if want := (api.FileVersions{Patch: files[0].Patch, OldText: "Start\n", NewText: "Start\nx\n"}); err != nil || versions != want {
		t.Errorf("the versions are %+v (%v)", versions, err)
	}
	stdout, _, _ := r.Run("diff", r.id, "--json")
	testkit.Must(t, json.Unmarshal([]byte(stdout), &diff))
	if !strings.HasSuffix(diff.List[0].Patch, "+20001\n") || diff.List[last].Patch != files[0].Patch {
		t.Errorf("heed diff --json lacks patches: %.100v", diff.List)
	}
	for route, want := range map[string]int{
		"/diffs/" + diff.ID + "/files/64":                        http.StatusNotFound,
		"/diffs/" + diff.ID + "/files/-1":                        http.StatusBadRequest,
		"/diffs/" + diff.ID + "/files?start=99":                  http.StatusOK,
		"/diffs/other/files":                                     http.StatusNotFound,
		"/terminals/" + r.id + "/diff?since=ever":                http.StatusBadRequest,
		"/terminals/" + r.id + "/diff?turn=yesterday":            http.StatusBadRequest,
		"/terminals/" + r.id + "/diff?turn=2001-01-01T00:00:00Z": http.StatusNotFound,
	} {
		if got := r.status(route); got != want {
			t.Errorf("%s gave %d, want %d", route, got, want)
		}
	}
}

func TestAPatchIsExactInAPipeAndHarmlessOnATerminal(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.turn(`printf 'a\033]2;title\007\351\r\n' > odd; truncate -s 11M big`)
	stdout, stderr, code := r.Run("diff", r.id)
	if code != 0 || !strings.HasSuffix(stdout, "+a\x1b]2;title\a\xe9\r\n") || strings.Contains(stdout, "big") || stderr != "heed: left out big: untracked and over 10 MiB\n" {
		t.Errorf("heed diff gave %d, %q and %q", code, stdout, stderr)
	}
	shell := r.OpenShell()
	r.Type(shell, "heed diff "+r.id+"\r")
	r.AwaitText(shell, `+a\x1b]2;title\a`+"\uFFFD"+`\r`)
	if _, _, code := r.Run("diff", r.id, "--since", "ever"); code != 2 {
		t.Errorf("a wrong --since gave %d", code)
	}
}

func TestAFileThatBecomesIgnoredIsNotShownAsDeleted(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.sh("mkdir conf; echo 1 > conf/local.env; echo 2 > conf/old; echo 3 > ':odd.env'; echo 4 > gone.env")
	turn := r.turn("echo '*.env' > .gitignore; rm conf/old gone.env")
	reviewed := r.diff(api.SinceReviewed)
	for _, diff := range []api.Diff{turn, reviewed} {
		wantFiles(t, diff, ".gitignore +1 -0", ":odd.env +0 -0", "conf/local.env +0 -0", "conf/old +0 -1", "gone.env +0 -1")
		if file := diff.List[2]; file.Change == api.FileDeleted || !strings.Contains(file.Reason, "ignore") {
			t.Errorf("since %s, the file is %+v", diff.From, file)
		}
	}
	testkit.Must(t, r.Client.SetReviewed(t.Context(), r.id, reviewed.ID))
	wantFiles(t, r.turn("echo 5 >> conf/local.env; echo 6 > next"), "next +1 -0")
	wantFiles(t, r.diff(api.SinceReviewed), "next +1 -0")
}
