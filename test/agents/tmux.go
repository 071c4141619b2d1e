package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"heed/backend/testkit"
)

// Each tab has a tmux server of its own, with the agent in window 0. Window 1 is a shell that can hide it.

const tmuxPrefix = "\x02"

func (t *Tab) tmuxSocket() string { return filepath.Join(t.Lab.Home, "tmux-"+t.ID) }

func (t *Tab) enterTmux() {
	t.t.Helper()
	// By default tmux holds Esc back for half a second, and joins two of them into one key.
	t.Lab.write(".tmux.conf", "set -s escape-time 10\n")
	t.enterShell("tmux -S "+t.tmuxSocket()+` new -n agent \; new-window -d -n other`, `0:agent\*`)
}

func (t *Tab) hasHiddenWindow() bool {
	_, err := os.Stat(t.tmuxSocket())
	return t.Lab.launch.hidesWindow && err == nil
}

// switchWindow presses tmux's keys, as a user does.
func (t *Tab) switchWindow(number string) {
	t.t.Helper()
	isShown := func() bool {
		return strings.Contains(t.ownScreen(), number+":agent*") || strings.Contains(t.ownScreen(), number+":other*")
	}
	if t.hasHiddenWindow() && !isShown() {
		time.Sleep(keyPause)
		t.Lab.Type(t.ID, tmuxPrefix)
		t.Lab.Type(t.ID, number)
		t.Await("tmux shows window "+number, isShown)
	}
}

func (t *Tab) hiddenScreen() string {
	t.t.Helper()
	return strings.TrimRight(t.tmux("capture-pane", "-p", "-t", ":0"), " \n")
}

func (t *Tab) sendKeys(keys string) {
	t.t.Helper()
	t.tmux("send-keys", "-t", ":0", "-l", keys)
}

func (t *Tab) tmux(args ...string) string {
	t.t.Helper()
	command := exec.CommandContext(t.t.Context(), "tmux", append([]string{"-u", "-S", t.tmuxSocket()}, args...)...)
	command.Env = []string{}
	output, err := command.Output()
	testkit.Must(t.t, err)
	return string(output)
}
