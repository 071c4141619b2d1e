//go:build window && agents

package window

import (
	"bytes"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

func useTool(name string, args map[string]any) scripted.Reply {
	return agents.Calling(scripted.Call{Name: name, Args: args})
}

func replaceText(file, old, with string) scripted.Reply {
	return useTool("Edit", map[string]any{"file_path": file, "old_string": old, "new_string": with})
}

// expectChanges compares the changed lines of one of a terminal's patches.
func (w *window) expectChanges(id, since string, want ...string) {
	w.t.Helper()
	patch, complaint, _ := w.Run("diff", id, "--since", since)
	got := slices.DeleteFunc(strings.Split(patch, "\n"), func(line string) bool {
		return strings.IndexAny(line, "+-") != 0 || strings.HasPrefix(line, "--- ")
	})
	if difference := cmp.Diff(want, got); difference != "" {
		w.t.Fatalf("the changes since %s:\n%s%s", since, difference, complaint)
	}
}

func (w *window) awaitTurn(tab *agents.Tab, changes api.DiffStat) {
	w.t.Helper()
	tab.Await("the turn's changes are counted", func() bool {
		terminal := w.Terminal(tab.ID)
		return terminal.Outcome == api.OutcomeFinished && terminal.Changes == changes
	})
}

// awaitDiff looks at the panel alone, since Claude Code draws in a keyword's colour too.
func (w *window) awaitDiff() {
	w.t.Helper()
	panel := w.area()
	panel.Min.X += panel.Dx() * 3 / 5
	w.eventually("the panel shows coloured code", func() bool { return !w.Display.Find(panel, keywordColour.holds).Empty() })
}

func TestRealClaudeTakesATaskFromItsStartThroughReviewToMergeAndHistory(t *testing.T) {
	const firstReply = "The culprit was a premature rounding."
	s := newSession(t)
	lab := s.startLab(agents.Claude())
	testkit.WriteFile(t, filepath.Join(s.Home, ".gitconfig"), "[user]\nname = Heed\nemail = heed@example.org\n")
	testkit.WriteFile(t, filepath.Join(lab.Project, "total.go"), "func total() {\n\tround(net)\n\treturn gross\n}\n")
	git := func(args ...string) string { return s.Output(append([]string{"git", "-C", lab.Project}, args...)...) }
	git("init", "--quiet", "--initial-branch", "main")
	git("add", ".")
	git("commit", "--quiet", "--message", "Add the total")
	s.Run("config", "set", "theme", "dark")
	settings := filepath.Join(s.Home, ".claude", "settings.json")
	testkit.WriteFile(t, settings, strings.Replace(readFile(settings), `"default"`, `"acceptEdits"`, 1))
	s.Run("workspace", "add", lab.Project)
	s.Run("workspace", "setup", "project", "echo '// mine' >>total.go; echo mine >notes.txt")
	s.Open(api.NewTerminal{Workspace: "project"})
	w := s.openWindow()

	// Start.
	worktree := filepath.Join(lab.Project+".worktrees", "round-totals-once-at-checkout")
	total, check := filepath.Join(worktree, "total.go"), filepath.Join(worktree, "check.txt")
	firstTurn := lab.Model.Script(useTool("Read", map[string]any{"file_path": total}), replaceText(total, "round(net)", "keep(net)"),
		useTool("Write", map[string]any{"file_path": check, "content": "checked\n"}), scripted.Reply{Text: firstReply})
	w.changeLook(func() { w.press("ctrl+shift+g") })
	w.enter("Round totals once at checkout " + firstTurn)
	w.eventually("the task's tab is shown", func() bool { return w.selected() != w.first })
	tab := lab.Tab(t, w.selected())
	w.awaitTurn(tab, api.DiffStat{Files: 2, Added: 2, Removed: 1})

	// Review.
	w.expectChanges(tab.ID, "turn", "+++ b/check.txt", "+checked", "+++ b/total.go", "-\tround(net)", "+\tkeep(net)")
	w.expectChanges(tab.ID, "base", "+++ b/check.txt", "+checked", "+++ b/notes.txt", "+mine", "+++ b/total.go", "-\tround(net)", "+\tkeep(net)", "+// mine")
	w.press("ctrl+shift+e")
	w.awaitDiff()

	// Answer.
	secondTurn := lab.Model.Script(replaceText(total, "keep(net)", "keepExact(net)"), scripted.Reply{Text: "Renamed."})
	w.press("j", "c")
	w.enter("Say what was checked")
	w.press("Right", "j", "j", "j", "c")
	w.enter("Call it keepExact " + secondTurn)
	w.press("ctrl+Return")
	w.awaitTurn(tab, api.DiffStat{Files: 1, Added: 1, Removed: 1})
	message := "Please address these 2 review comments.\n\ncheck.txt:1\n> checked\n\nSay what was checked\n\ntotal.go:2\n> "
	if !slices.ContainsFunc(lab.Model.Requests(), func(r scripted.Request) bool { return r.Says(message) && r.Says("keep(net)\n\nCall it keepExact") }) {
		t.Fatalf("the comments did not reach the model:\n%s", lab.Model.Recent())
	}
	w.expectChanges(tab.ID, "turn", "+++ b/total.go", "-\tkeep(net)", "+\tkeepExact(net)")

	// Land.
	w.choose("Merge worktree")
	w.awaitMainButton()
	w.Output("sleep", "0.6") // the dialog takes no Enter before it can have been read
	w.changeLook(func() { w.press("Return") })
	w.eventually("main has the work", func() bool { return strings.Contains(git("show", "main:total.go"), "keepExact(net)") })
	w.awaitMainButton()
	w.press("Return")
	w.awaitColour(shade{"a red button", func(c color.RGBA) bool { return c == color.RGBA{0xff, 0x6f, 0x6b, 0xff} }})
	w.press("Tab", "Return")
	w.eventually("the worktree and its branch are gone", func() bool {
		_, err := os.Stat(worktree)
		return os.IsNotExist(err) && strings.TrimSpace(git("branch", "--format=%(refname:short)")) == "main"
	})
	if status := git("status", "--porcelain"); status != "" || readFile(filepath.Join(lab.Project, "check.txt")) != "checked\n" {
		t.Errorf("the checkout does not have the merged work, or has more:\n%s", status)
	}

	// History.
	w.kill()
	lab.Stop()
	lab.Daemon.Launch()
	w = s.openWindow()
	w.press("ctrl+shift+h")
	w.Output("xdotool", "type", "CULPRIT")
	w.awaitColour(shade{"a match's", func(c color.RGBA) bool { return c == color.RGBA{0x5c, 0x47, 0x16, 0xff} }})
	if found, _, _ := w.Run("history", "CULPRIT"); !strings.Contains(found, firstReply) || strings.Contains(found, "Renamed.") {
		t.Errorf("the history has:\n%s", found)
	}
	w.press("shift+Return")
	w.awaitDiff()
}

// awaitMainButton waits for a dialog's blue button, which is dim or absent while the dialog waits for git.
func (w *window) awaitMainButton() {
	w.t.Helper()
	const moreThanAFocusRing = 1000
	area := w.area()
	w.eventually("the dialog's main button is ready", func() bool {
		return bytes.Count(w.Display.Photograph(area).Pix, []byte{0x6a, 0xa5, 0xff, 0xff}) > moreThanAFocusRing
	})
}
