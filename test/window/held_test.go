//go:build window

package window

import (
	"bytes"
	"context"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
)

// restOfPrompt would leave a file behind if a shell ran it.
const restOfPrompt = "; touch harm"

// heldRule is the amber line above the notice of held keys, in the light theme.
var heldRule = shade{"amber", func(c color.RGBA) bool { return c == color.RGBA{0xd4, 0x7f, 0x00, 0xff} }}

// typeToAgent starts a stand-in agent from the shell, and leaves half a prompt in it.
func (w *window) typeToAgent() {
	w.t.Helper()
	w.Type(w.first, "(stty -icanon -echo; exec -a claude cat)\r")
	w.Await(w.first, "the agent runs", func(t api.Terminal) bool { return t.Agent == "claude" })
	w.Output("xdotool", "type", "please")
	w.AwaitText(w.first, "please")
}

// expectHeld types on blindly, and then acknowledges the hold.
func (w *window) expectHeld(id string) {
	w.t.Helper()
	w.awaitColour(heldRule)
	w.awaitKeyboard(id)
	w.enter(restOfPrompt)
	w.press("Escape", "Return", "ctrl+shift+k")
	w.enter("echo $((6 * 7))nd")
	w.AwaitText(id, "42nd")
	if _, err := os.Stat(filepath.Join(w.Home, "harm")); err == nil || strings.Contains(w.Screen(id), "harm") {
		w.t.Errorf("the rest of the prompt reached the shell:\n%s", w.Screen(id))
	}
}

func TestKeysAreHeldWhenTheHolderDiesUnderThem(t *testing.T) {
	w := openShell(t)
	w.typeToAgent()
	w.Kill()
	w.Output("xdotool", "type", "--delay", "30", " fix the build")
	w.awaitNewShell()
	w.expectHeld(w.first)
}

func TestWindowFollowsAStopAndStartFromOutsideAndHoldsAHalfTypedLine(t *testing.T) {
	w := openShell(t)
	w.AwaitText(w.first, testkit.Prompt)
	w.Output("xdotool", "type", "echo")
	w.AwaitText(w.first, "echo")
	w.Stop()
	if _, complaint, code := w.Run("daemon", "start"); code != 0 {
		t.Fatal(complaint)
	}
	w.expectHeld(w.first)
}

func (w *window) awaitNewShell() {
	w.t.Helper()
	w.eventually("a new daemon has the tab", func() bool {
		terminal, err := w.Client.Terminal(context.Background(), w.first)
		return err == nil && terminal.Agent == "" && terminal.Program == "bash"
	})
}

func TestKeysAreHeldWhenTheAgentDiesUnderThem(t *testing.T) {
	w := openShell(t)
	w.typeToAgent()
	shell := w.Terminal(w.first).PID
	testkit.Must(t, syscall.Kill(-w.onlyJobOf(shell), syscall.SIGKILL))
	w.expectHeld(w.first)
}

func TestKeysAreNotHeldWhenTheUserEndsTheAgent(t *testing.T) {
	w := openShell(t)
	w.typeToAgent()
	w.press("ctrl+c")
	w.Output("xdotool", "type", "echo $((6 ")
	w.Await(w.first, "the agent has gone", func(t api.Terminal) bool { return t.Agent == "" })
	w.enter("* 7))nd")
	w.AwaitText(w.first, "42nd")
}

func TestKeysAreHeldWhenATabClosesUnderThem(t *testing.T) {
	w := openShell(t)
	w.show(w.Open(api.NewTerminal{Command: []string{"bash", "-c", "read -n 5"}}))
	w.Output("xdotool", "type", "--delay", "100", "hello; touch harm")
	w.expectHeld(w.first)
}

// onlyJobOf returns the process group of what a shell runs.
func (s *session) onlyJobOf(shell int) int {
	s.t.Helper()
	children := process.Descendants(shell)
	if len(children) == 0 {
		s.t.Fatal("the shell runs nothing")
	}
	return children[0].Group
}

func TestKeysAreHeldWhenAScriptTakesTheKeyboardFromATextField(t *testing.T) {
	w := openShell(t)
	other := w.OpenShell()
	w.changePage(func() { w.press("ctrl+shift+f") })
	before := w.awaitStill(w.page())
	typist := w.Start("xdotool", "type", "--delay", "50", strings.Repeat("harm ", 1000))
	w.eventually("the typing has begun", func() bool { return !bytes.Equal(w.Display.Photograph(w.page()).Pix, before.Pix) })
	w.show(other)
	w.awaitColour(heldRule)
	typist.Signal(syscall.SIGTERM)
	w.eventually("the typing is over", typist.HasEnded)
	w.Output("xdotool", "keyup", "h", "a", "r", "m", "space")
	w.expectHeld(other)
}
