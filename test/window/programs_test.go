//go:build window

package window

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// agree waits for text, and then for the page to hold the very screen that the daemon has.
func (w *window) agree(text string) {
	w.t.Helper()
	w.AwaitText(w.first, text)
	w.awaitText(w.Screen(w.first))
}

func TestShellsEditAndRunLines(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			w := openShell(t, testkit.WithConfig(fmt.Sprintf("shell = %q", shell)),
				testkit.WithFile(".zshrc", "PS1='"+testkit.Prompt+" '; bindkey -e"),
				testkit.WithFile(".config/fish/config.fish", "function fish_prompt; echo '"+testkit.Prompt+" '; end"),
				testkit.WithFile(".local/share/fish/generated_completions/none", ""),
				testkit.WithFile("completed-한글.txt", "from the file\n"))
			w.AwaitText(w.first, testkit.Prompt)

			w.Output("xdotool", "type", "at compl")
			w.press("ctrl+a", "c", "ctrl+e", "Tab")
			w.AwaitText(w.first, "cat completed-한글.txt")
			w.press("shift+Return")
			w.AwaitText(w.first, "\nfrom the file\n"+testkit.Prompt)
			w.enter("sleep 1000")
			w.Await(w.first, "sleep runs", func(t api.Terminal) bool { return t.Program == "sleep" })
			w.press("ctrl+c")
			w.Await(w.first, "sleep has ended", func(t api.Terminal) bool { return !t.Running })
			w.enter("expr 6 \\* 7")
			w.agree("\n42\n" + testkit.Prompt)
		})
	}
}

func numberedLines(count int) string {
	var text strings.Builder
	for number := range count {
		fmt.Fprintf(&text, "echo \"line %d\" # 한글\n", number+1)
	}
	return text.String()
}

func TestVimEditsAndGivesTheScreenBack(t *testing.T) {
	w := openShell(t, testkit.WithFile("lines.sh", numberedLines(200)))
	w.Type(w.first, "vim --clean -c 'set number mouse=a' lines.sh\r")
	w.AwaitText(w.first, `"line 1"`)
	w.press("G", "o")
	w.enter("added")
	w.press("Escape")
	w.enter(":w")
	w.AwaitText(w.first, "written")
	w.agree("201 added")

	w.enter(":q")
	w.awaitText("lines.sh\n" + testkit.Prompt)
	if saved := readFile(filepath.Join(w.Home, "lines.sh")); saved != numberedLines(200)+"added\n\n" {
		t.Errorf("the file ends with %q", saved[len(saved)-40:])
	}
}

func TestLessSearchesScrollsAndReflows(t *testing.T) {
	w := openShell(t, testkit.WithFile("lines.sh", numberedLines(500)))
	w.enter("less lines.sh")
	w.AwaitText(w.first, `"line 1"`)
	w.enter("/line 300")
	w.AwaitText(w.first, `"line 300"`)
	w.pointAt(middleOf(w.area()))
	w.Output("xdotool", "click", "--repeat", "3", "4")
	w.AwaitText(w.first, `"line 299"`)
	rows := w.Terminal(w.first).Rows
	w.resize(image.Pt(800, 500))
	w.Await(w.first, "it shrinks", func(t api.Terminal) bool { return t.Rows < rows })
	w.agree(`"line 300"`)
}

// measureCell returns the place of the terminal's first cell on the screen.
func (w *window) measureCell() image.Rectangle {
	w.t.Helper()
	w.Type(w.first, `clear; printf '`+markBackground+` \e[0m\n'`+"\r")
	return w.awaitColour(mark)
}

func TestHtopTakesKeysAndClicks(t *testing.T) {
	w := openShell(t)
	cell := w.measureCell()
	w.Type(w.first, "htop --readonly --delay=100 --pid=$$\r")
	w.AwaitText(w.first, "Load average")
	w.press("F2")
	w.AwaitText(w.first, "Display options")
	w.press("F10")
	w.agree("F1Help")

	// Help is the first label of the last row.
	w.pointAt(middleOf(cell).Add(image.Pt(3*cell.Dx(), (w.Terminal(w.first).Rows-1)*cell.Dy())))
	w.Output("xdotool", "click", "1")
	w.AwaitText(w.first, "CPU usage bar")
}

func TestTmuxSplitsAndFollowsTheMouse(t *testing.T) {
	w := openShell(t, testkit.WithFile(".tmux.conf", "set -g mouse on\nset -g status-right 'pane #P'\n"))
	socket := filepath.Join(filepath.Dir(w.Home), "tmux")
	t.Cleanup(func() { w.Peek("tmux", "-S", socket, "kill-server") })
	w.Type(w.first, "tmux -S "+socket+"\r")
	w.AwaitText(w.first, "pane 0")
	w.press("ctrl+b", "percent")
	w.AwaitText(w.first, "pane 1")
	w.enter("echo $((6 * 7))nd")
	w.agree("│42nd")

	w.pointAt(middleOf(w.area()).Sub(image.Pt(200, 0)))
	w.Output("xdotool", "click", "1")
	w.AwaitText(w.first, "pane 0")
}

func TestWhatANarrowerFullScreenCutsOffIsNotCopied(t *testing.T) {
	w := openShell(t)
	wide := w.Terminal(w.first).Cols
	w.enter(`printf '\e[?1049h\e[Hfirst\nsecond\e[999Gx\r\nthird'; read`)
	w.agree("x\nthird")
	w.resize(image.Pt(700, 500))
	w.Await(w.first, "it is narrower", func(t api.Terminal) bool { return t.Cols < wide })
	w.agree("second\nthird")
}
