//go:build window

package window

import (
	"context"
	"image/color"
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

var dangerButton = shade{"a red button", func(c color.RGBA) bool { return c == color.RGBA{0xc9, 0x30, 0x2c, 0xff} }}

func TestAWorktreeIsMergedAndRemovedByKeyboard(t *testing.T) {
	w, root, made := openWorktree(t)
	waiting, journal := filepath.Join(w.Home, "waiting"), filepath.Join(root, ".git/heed-merge")
	hook := "#!/bin/sh\ntouch ~/waiting; while [ -e ~/waiting ]; do sleep 0.05; done\n"
	testkit.Must(t, os.WriteFile(filepath.Join(root, ".git/hooks/pre-merge-commit"), []byte(hook), 0o700))
	mergeUpToTheHook := func() {
		w.choose("Merge worktree")
		w.eventually("the plan shows", func() bool { return w.Display.Find(w.page(), primaryButton.holds).Dx() > 200 })
		// The dialog takes no Enter in its first moment, and none while it merges.
		w.eventually("the hook runs", func() bool {
			w.press("Return")
			_, err := os.Stat(waiting)
			return err == nil
		})
	}
	const describe = "git status --porcelain; git log -1 --format=%s; git log -1 --format=%s fix-rounding"

	mergeUpToTheHook()
	w.press("Escape")
	testkit.AwaitFile(t, journal, false)
	if got := gittest.Script(t, root, describe); got != "Add a licence\nTest a coupon with half a cent" {
		t.Fatalf("after Esc, the repository has %q", got)
	}

	testkit.Must(t, os.Remove(waiting))
	mergeUpToTheHook()
	w.changeLook(func() { testkit.Must(t, os.Remove(waiting)) })
	if got := gittest.Script(t, root, describe); got != "Merge branch 'fix-rounding'\nFix rounding" {
		t.Fatalf("after the merge, the repository has %q", got)
	}
	w.press("Return")
	w.awaitColour(dangerButton)
	w.press("Right", "Return")
	testkit.AwaitFile(t, made.Workspace.Folder, false)
	if keys := readFile(filepath.Join(w.Home, "keys")); keys != "" {
		t.Errorf("the worktree's program got %q", keys)
	}
}
