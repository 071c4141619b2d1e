package agents

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/scripted"
)

const (
	// keyPause is a person's pace. Agents take a quicker Enter for part of a
	// paste, and a key right after Esc for part of an escape sequence.
	keyPause = 200 * time.Millisecond
	// readingPause outlasts the moment for which agents ignore keys in a new dialog.
	readingPause = 600 * time.Millisecond
	// pollInterval is fine beside the one-second limits that tests measure, and cheap.
	pollInterval = 25 * time.Millisecond
)

// Tab is one terminal with a shell, in which the lab's agent runs. Its waits go
// by the screen and the model alone, never by the state that Heed gives.
type Tab struct {
	ID  string
	Lab *Lab

	t testing.TB
}

// Tab takes up a terminal, for use in the test t.
func (l *Lab) Tab(t testing.TB, id string) *Tab { return &Tab{ID: id, Lab: l, t: t} }

// NewTab opens a shell in the project's folder.
func (l *Lab) NewTab(t testing.TB) *Tab {
	t.Helper()
	terminal, err := l.Client.NewTerminal(context.Background(), api.NewTerminal{Cwd: l.Project, Cols: 120, Rows: 36})
	testkit.Must(t, err)
	tab := l.Tab(t, terminal.ID)
	tab.AwaitShell()
	tab.enter()
	return tab
}

// Launch opens a tab and starts the agent in it.
func (l *Lab) Launch(t testing.TB) *Tab {
	t.Helper()
	tab := l.NewTab(t)
	tab.Run(l.Line)
	return tab
}

// Run starts the agent with a shell command, accepts new hooks as a user would, and waits for its prompt.
func (t *Tab) Run(command string) {
	t.t.Helper()
	t.Type("clear; " + command + Enter)
	if t.Lab.ReviewDue() {
		t.Trust()
	}
	t.AwaitRest()
}

// ReviewDue reports whether the agent's next start opens its dialog about new hooks.
func (l *Lab) ReviewDue() bool { return l.unreviewed && l.Agent.Screens.Review != "" }

// Trust waits for the dialog about new hooks and accepts them.
func (t *Tab) Trust() {
	t.t.Helper()
	t.Answer(t.Lab.Agent.Screens.Review, t.Lab.Agent.Keys.Trust...)
	t.Lab.unreviewed = false
}

// Type sends keys at once. Give them in their plain form: they are encoded as the program has asked.
func (t *Tab) Type(keys string) {
	t.t.Helper()
	if t.Lab.launch.typesElsewhere && t.ShellPID() != 0 {
		t.sendKeys(keys)
		return
	}
	t.switchWindow("0")
	t.typeAsWindow(keys)
	if len(keys) > 1 && strings.HasSuffix(keys, Enter) {
		t.switchWindow("1")
	}
}

// Press sends keys one by one.
func (t *Tab) Press(keys ...string) {
	t.t.Helper()
	for _, key := range keys {
		time.Sleep(keyPause)
		t.Type(key)
	}
	t.switchWindow("1")
}

// Draft types text into the agent's prompt box and waits until it shows.
func (t *Tab) Draft(text string) {
	t.t.Helper()
	before := t.Screen()
	t.Type(text)
	t.Await(fmt.Sprintf("%q is typed", text), func() bool {
		screen := t.Screen()
		return screen != before && strings.Contains(screen, text)
	})
}

// Submit enters a prompt or a slash command.
func (t *Tab) Submit(text string) {
	t.t.Helper()
	t.Draft(text)
	t.Press(Enter)
}

// Prompt starts a turn in which the model gives these replies.
func (t *Tab) Prompt(replies ...scripted.Reply) {
	t.t.Helper()
	t.Submit("do " + t.Lab.Model.Script(replies...))
}

// Answer waits for a dialog, presses keys and waits until it has gone.
func (t *Tab) Answer(dialog string, keys ...string) {
	t.t.Helper()
	t.AwaitScreen(dialog)
	time.Sleep(readingPause - keyPause)
	t.Press(keys...)
	// One look can fall between an agent's erasing of its screen and its drawing of the same dialog.
	wasGone := false
	t.Await("the dialog closes", func() bool {
		before := wasGone
		wasGone = !t.Shows(dialog)
		return before && wasGone
	})
}

// AwaitHeld waits until the agent is in the middle of receiving answer.
func (t *Tab) AwaitHeld(answer Answer) {
	t.t.Helper()
	t.Await("the model holds its reply", answer.Gate.Holding)
}

// Finish lets the model end its answer, and waits until the agent has shown it and come to rest.
func (t *Tab) Finish(answer Answer) {
	t.t.Helper()
	answer.Gate.Open()
	t.AwaitScreen(answer.LastWord)
	t.AwaitRest()
}

// AwaitRest waits until the agent shows its prompt, with no turn running and no dialog.
func (t *Tab) AwaitRest() {
	t.t.Helper()
	s := t.Lab.Agent.Screens
	unrest := slices.DeleteFunc([]string{s.Busy, s.Review, s.Permission, s.Question, s.Plan}, func(p string) bool { return p == "" })
	ready, restless := regexp.MustCompile(s.Ready), regexp.MustCompile(strings.Join(unrest, "|"))
	t.Await("the agent is at rest", func() bool {
		screen := t.Screen()
		return ready.MatchString(screen) && !restless.MatchString(screen)
	})
}

// AwaitShell waits for the shell's prompt.
func (t *Tab) AwaitShell() {
	t.t.Helper()
	t.AwaitScreen(regexp.QuoteMeta(testkit.Prompt))
}

// AwaitScreen waits until the screen matches a regular expression.
func (t *Tab) AwaitScreen(pattern string) {
	t.t.Helper()
	t.Await("the screen shows "+pattern, func() bool { return t.Shows(pattern) })
}

// Await waits until condition holds; failing that, it ends the test with the screen and the model's last requests.
func (t *Tab) Await(what string, condition func() bool) {
	t.t.Helper()
	for deadline := time.Now().Add(patience()); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.t.Fatalf("timed out waiting until %s; the screen:\n%s\nthe model's last requests:\n%s", what, t.Screen(), t.Lab.Model.Recent())
		}
	}
}

// Shows reports whether the screen matches a regular expression.
func (t *Tab) Shows(pattern string) bool {
	t.t.Helper()
	return regexp.MustCompile(pattern).MatchString(t.Screen())
}

// Screen returns what the tab shows, or would if the agent's tmux window were not hidden.
func (t *Tab) Screen() string {
	t.t.Helper()
	if t.hasHiddenWindow() && t.ShellPID() != 0 {
		return t.hiddenScreen()
	}
	return t.ownScreen()
}

func (t *Tab) ownScreen() string {
	t.t.Helper()
	lines, err := t.Lab.Client.Text(context.Background(), t.ID, 0)
	testkit.Must(t.t, err)
	return strings.TrimRight(strings.Join(lines, "\n"), " \n")
}

// Notifications lists the calls for the user that this tab has raised so far, reminders apart.
func (t *Tab) Notifications() []api.Notification {
	var notifications []api.Notification
	for _, event := range t.Lab.Events.Of(api.EventNotify) {
		if n := event.Notification; n.TerminalID == t.ID && !n.Reminder {
			notifications = append(notifications, *n)
		}
	}
	return notifications
}

// patience is how long a wait may take. PATIENCE shortens it while a recipe is being worked out.
func patience() time.Duration {
	if duration, err := time.ParseDuration(os.Getenv("PATIENCE")); err == nil {
		return duration
	}
	return 2 * testkit.Patience
}
