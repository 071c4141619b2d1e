//go:build window

package window

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// openWorktree shows a worktree with commits and uncommitted files. Its program notes every key in ~/keys.
func openWorktree(t *testing.T) (w *window, root string, made api.Worktree) {
	t.Helper()
	s := newSession(t, testkit.WithFile(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n"))
	s.Launch()
	root = filepath.Join(s.Home, "shop")
	gittest.Run(t, s.Home, "init", "--initial-branch=main", "shop")
	gittest.Commit(t, root, "cart/total.go", "Add the cart")
	shop, err := s.Client.NewWorkspace(context.Background(), api.NewWorkspace{Folder: root})
	testkit.Must(t, err)
	made, err = s.Client.NewWorktree(context.Background(), shop.ID, api.NewWorktree{Branch: "fix-rounding", Run: "stty raw -echo; cat > ~/keys"})
	testkit.Must(t, err)
	gittest.Commit(t, made.Workspace.Folder, "cart/total.go", "Round once, after the tax")
	gittest.Commit(t, made.Workspace.Folder, "cart/total_test.go", "Test a coupon with half a cent")
	gittest.Script(t, made.Workspace.Folder, "echo more >> cart/total.go; echo notes > cart/README.md")
	gittest.Commit(t, root, "LICENSE", "Add a licence")
	testkit.AwaitFile(t, filepath.Join(s.Home, "keys"), true)
	w = s.openWindow()
	w.show(made.Terminal.ID)
	return w, root, made
}

func TestAWorktreeIsMergedAndRemovedByKeyboard(t *testing.T) {
	w, root, made := openWorktree(t)
	hook, waiting := filepath.Join(root, ".git/hooks/pre-merge-commit"), filepath.Join(w.Home, "waiting")
	testkit.Must(t, os.WriteFile(hook, []byte("#!/bin/sh\ntouch ~/waiting; exec sleep 600\n"), 0o700))
	w.choose("Merge worktree")
	w.agreeUntil("the hook runs", func() bool { _, err := os.Stat(waiting); return err == nil })
	w.changeLook(func() { w.press("Escape") })
	testkit.AwaitFile(t, filepath.Join(root, ".git/heed-merge"), false)
	if got := gittest.Script(t, root, "git status --porcelain; git log -1 --format=%s; git log -1 --format=%s fix-rounding"); got != "Add a licence\nTest a coupon with half a cent" {
		t.Fatalf("after Esc, the repository has %q", got)
	}

	testkit.Must(t, os.Remove(hook))
	w.choose("Merge worktree")
	w.agreeUntil("the merge begins", func() bool { return gittest.Run(t, root, "log", "-1", "--format=%s", "fix-rounding") == "Fix rounding" })
	testkit.AwaitFile(t, filepath.Join(root, "cart/README.md"), true)
	testkit.AwaitFile(t, filepath.Join(root, ".git/heed-merge"), false)
	w.agreeUntil("the worktree is removed", func() bool {
		w.press("Right") // from Cancel to Remove, once that question is there
		_, err := os.Stat(made.Workspace.Folder)
		return err != nil
	})
	if keys := readFile(filepath.Join(w.Home, "keys")); keys != "" {
		t.Errorf("the worktree's program got %q", keys)
	}
}

// agreeUntil presses Enter whenever the dialog has come to rest. It takes none while it loads, or in its first moment.
func (w *window) agreeUntil(what string, isDone func() bool) {
	w.t.Helper()
	w.eventually(what, func() bool {
		w.awaitStill(w.page())
		if isDone() {
			return true
		}
		w.press("Return")
		return false
	})
}
