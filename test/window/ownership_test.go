//go:build window

package window

import (
	"bytes"
	"context"
	"image"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// listener is a shell that passes for Claude Code, asks for every click, and keeps each byte that it is sent.
const listener = `#!/bin/bash
[ -t 0 ] || exec /bin/bash "$@"
stty raw -echo
printf '\e[?1000;1006h` + markBackground + `https://example.com/listening\e[0m'
exec -a claude cat >>"$HOME/keys"
`

// openListeners gives a window in which every terminal, new ones too, is a listener.
func openListeners(t *testing.T) *rawReader {
	t.Helper()
	s := newSession(t, testkit.WithFile("listener", listener), testkit.WithFile("bin/claude", listener),
		testkit.WithConfig(`dismissedHints = ["hooks"]`))
	s.Setenv("SHELL", filepath.Join(s.Home, "listener"))
	s.standIn("xdg-open", `echo "$1"`)
	w := s.openWindow()
	w.awaitColour(mark)
	return &rawReader{window: w, file: filepath.Join(s.Home, "keys"), last: f5}
}

type command struct{ title, key, id string }

// documentedCommands reads the manual's table, which a test of the page keeps complete.
func documentedCommands(t *testing.T) (commands []command) {
	t.Helper()
	names := strings.NewReplacer("PageDown", "Next", "PageUp", "Prior", "Enter", "Return", "+,", "+comma", "+.", "+period",
		"+=", "+equal", "+-", "+minus", "+[", "+bracketleft", "+]", "+bracketright")
	row := regexp.MustCompile("(?m)^\\| (.+?) \\| (?:`(.+?)` )?\\|.*\\| `(\\w+\\.\\w+)` \\|$")
	for _, cells := range row.FindAllStringSubmatch(readFile(absolute("..", "..", "docs", "keys.md")), -1) {
		key := regexp.MustCompile(`\+[A-Z]$`).ReplaceAllStringFunc(names.Replace(cells[2]), strings.ToLower)
		commands = append(commands, command{strings.TrimSuffix(cells[1], "…"), key, cells[3]})
	}
	if len(commands) < 60 {
		t.Fatalf("the manual seems to have only %d commands", len(commands))
	}
	return commands
}

// page is the window without the sidebar, whose clocks tick.
func (w *window) page() image.Rectangle {
	area := w.area()
	area.Min.X += area.Dx() / 4
	return area
}

// changePage is changeLook for what may show anywhere beside the sidebar.
func (w *window) changePage(action func()) {
	w.t.Helper()
	w.changeArea(w.page(), action)
}

func (w *window) give(c command) {
	w.t.Helper()
	if c.key != "" {
		w.press(c.key)
		return
	}
	w.press("ctrl+shift+p")
	w.enter(c.title)
}

func (w *window) clickAt(point image.Point, options ...string) {
	w.t.Helper()
	w.pointAt(point)
	w.Output(append(append([]string{"xdotool", "click"}, options...), "1")...)
}

// holdDown keeps a key down until the X server has repeated it several times.
func (w *window) holdDown(key string) {
	w.t.Helper()
	w.Output("xdotool", "keydown", key, "sleep", "0.9", "keyup", key)
}

// way is one way to close what a command has opened.
type way struct {
	name  string
	close func(*window, command)
}

func byKeys(keys ...string) way {
	return way{strings.Join(keys, " "), func(w *window, _ command) { w.press(keys...) }}
}

func byHolding(key string) way {
	return way{key + " held", func(w *window, _ command) { w.holdDown(key) }}
}

// byClicking double-clicks, so that the second click comes down on whatever lay beneath.
func byClicking(fromTopRight image.Point) way {
	return way{"a double click", func(w *window, _ command) {
		area := w.area()
		w.clickAt(image.Pt(area.Max.X, area.Min.Y).Add(fromTopRight), "--repeat", "2", "--delay", "120")
	}}
}

// fromTheTerminal first gives the keyboard back to the terminal, with a click on its pane's header.
func fromTheTerminal(then way) way {
	return way{then.name + " in the terminal", func(w *window, c command) {
		w.changePage(func() { w.clickAt(w.page().Min.Add(image.Pt(300, 18))) })
		w.changePage(func() { then.close(w, c) })
	}}
}

var (
	byEscape    = byKeys("Escape")
	byTwoEscape = byKeys("--delay", "100", "Escape", "Escape")
	byItsOwnKey = way{"its own key", func(w *window, c command) { w.press(c.key) }}
	byBackdrop  = byClicking(image.Pt(-60, 500))
	byPageX     = byClicking(image.Pt(-22, 20))
	byFindX     = byClicking(image.Pt(-32, 56))

	pageWays     = []way{byEscape, byTwoEscape, byHolding("Escape"), byItsOwnKey, byKeys("ctrl+shift+w"), byPageX}
	findWays     = []way{fromTheTerminal(byTwoEscape), fromTheTerminal(byHolding("Escape")), byEscape, byTwoEscape, byHolding("Escape")}
	dialogWays   = []way{byEscape, byBackdrop}
	questionWays = []way{byEscape, byKeys("Return"), byKeys("space"), byBackdrop}
)

// openers lists the commands that open something, each with its ways out. Enter and Space hit a question's safe button.
var openers = map[string][]way{
	"view.palette":        {byEscape, byTwoEscape, byHolding("Escape"), byBackdrop},
	"view.dashboard":      append([]way{byKeys("Down", "Escape")}, pageWays...),
	"view.history":        append([]way{byKeys("x", "Return", "Escape", "Escape")}, pageWays...),
	"view.settings":       pageWays,
	"view.review":         append([]way{byKeys("j", "Return", "x", "Escape"), byKeys("ctrl+shift+v", "Escape")}, pageWays...),
	"edit.find":           append([]way{byKeys("l", "Return", "Escape"), byFindX}, findWays...),
	"edit.openLink":       {byEscape, byKeys("Return"), byBackdrop},
	"tab.close":           append([]way{byHolding("Return"), byKeys("--delay", "100", "Return", "Return")}, questionWays...),
	"tab.closeAll":        questionWays,
	"tab.rename":          append([]way{byKeys("Return"), byHolding("Return")}, dialogWays...),
	"pane.bring":          {byEscape},
	"agent.new":           {byTwoEscape, byKeys("x", "Tab", "Down", "Escape")},
	"agent.newInWorktree": dialogWays,
	"agent.message":       {byKeys("--delay", "100", "Escape", "Escape", "Escape"), byKeys("ctrl+shift+o")},
	"workspace.moveTab":   dialogWays,
	"workspace.rename":    dialogWays,
	"workspace.setup":     dialogWays,
	"workspace.remove":    dialogWays,
	"app.closeWindow":     dialogWays,
	"app.quit":            questionWays,
}

func TestOpeningAndClosingSendsAProgramNothing(t *testing.T) {
	r := openListeners(t)
	_, err := r.Client.NewWorkspace(context.Background(), api.NewWorkspace{FromTerminal: r.first})
	testkit.Must(t, err)
	tried := 0
	for _, c := range documentedCommands(t) {
		for _, way := range openers[c.id] {
			t.Logf("%s, closed by %s", c.id, way.name)
			r.changePage(func() { r.give(c) })
			r.changePage(func() { way.close(r.window, c) })
			r.expect("")
		}
		tried += min(len(openers[c.id]), 1)
	}
	if tried != len(openers) {
		t.Errorf("only %d of %d commands are in the manual", tried, len(openers))
	}
}

func TestLeavingTheTabListAndMenusSendsAProgramNothing(t *testing.T) {
	r := openListeners(t)
	for _, way := range []way{byEscape, byTwoEscape, byHolding("Escape"), byKeys("Return"), byHolding("Return"), byKeys("space"), byHolding("space")} {
		t.Logf("the list, left by %s", way.name)
		r.press("ctrl+shift+l")
		r.awaitNoKeyboard(r.first)
		way.close(r.window, command{})
		r.awaitKeyboard(r.first)
		r.expect("")
	}
	for _, way := range []way{byEscape, byHolding("Escape"), byBackdrop, byKeys("Down", "Return")} {
		t.Logf("the menu, left by %s", way.name)
		r.pointAt(r.page().Min.Add(image.Pt(100, 200)))
		r.changePage(func() { r.Output("xdotool", "keydown", "shift", "click", "3", "keyup", "shift") })
		r.changePage(func() { way.close(r.window, command{}) })
		r.expect("")
	}
	for _, way := range []way{byEscape, byTwoEscape, byHolding("Escape"), byHolding("alt+c"), byCancelButton} {
		t.Logf("the folder chooser, left by %s", way.name)
		r.press("ctrl+shift+alt+n")
		r.eventually("the folder dialog opens", func() bool { return r.activeWindow() != r.id && r.activeWindow() != "" })
		way.close(r.window, command{})
		r.awaitActive()
		r.awaitKeyboard(r.first)
		r.expectNothingUntilKeysPass()
	}
}

// byCancelButton double-clicks the folder chooser's Cancel, having moved that over the terminal.
var byCancelButton = way{"a double click", func(w *window, _ command) {
	chooser := &window{session: w.session, id: w.activeWindow()}
	w.awaitStill(chooser.area())
	corner := middleOf(w.page()).Add(image.Pt(300, 0))
	origin := corner.Sub(chooser.area().Size())
	w.Output("xdotool", "windowmove", "--sync", chooser.id, strconv.Itoa(origin.X), strconv.Itoa(origin.Y))
	w.awaitStill(w.page())
	w.clickAt(corner.Sub(image.Pt(140, 22)), "--repeat", "2", "--delay", "200")
}}

// expectNothingUntilKeysPass is for a native dialog, whose end the page hears of a moment after it has the keyboard again.
func (r *rawReader) expectNothingUntilKeysPass() {
	r.t.Helper()
	const probe, last = "\x1b[17~", "\x1b[18~"
	got := func() string { return readFile(r.file)[r.checked:] }
	r.eventually("keys pass again", func() bool {
		r.press("F6")
		return strings.Contains(got(), probe)
	})
	r.press("F7")
	r.eventually("the last key arrives", func() bool { return strings.HasSuffix(got(), last) })
	if stray := strings.ReplaceAll(strings.TrimSuffix(got(), last), probe, ""); stray != "" {
		r.t.Errorf("the program got %q", stray)
	}
	r.checked += len(got())
}

func TestNoOtherCommandsKeyReachesAProgram(t *testing.T) {
	r := openListeners(t)
	r.Open(api.NewTerminal{})
	elsewhere := map[string]bool{"view.list": true, "workspace.add": true, "agent.new": true} // tested on their own
	for _, c := range documentedCommands(t) {
		if c.key == "" || openers[c.id] != nil || elsewhere[c.id] {
			continue
		}
		t.Log(c.id)
		r.press(c.key)
		if c.id == "app.newWindow" { // which takes the keyboard before its page has loaded
			r.awaitFurther(r.window)
			r.activate(r.selected())
		}
		r.awaitStill(r.page())
		r.expect("")
	}

	// With the modifiers let go first, the X server goes on repeating the bare letter.
	r.Output("xdotool", "keydown", "ctrl+shift+j", "keyup", "ctrl+shift", "sleep", "0.9", "keyup", "j")
	r.expect("")
}

func TestAProgramStillGetsItsOwnEscapeRepeatsAndClicks(t *testing.T) {
	r := openListeners(t)
	r.changePage(func() { r.press("ctrl+shift+o") })
	r.changePage(func() { r.press("Escape") })
	r.awaitStill(r.page())
	r.press("Escape", "Escape", "Return", "Return")
	r.expect("\x1b\x1b\r\r")

	r.holdDown("x")
	r.clickAt(r.awaitColour(mark).Min.Add(image.Pt(2, 2)), "--repeat", "2")
	r.eventually("repeats and two clicks arrive", func() bool {
		return regexp.MustCompile(`xxx(\x1b\[<0;1;1M\x1b\[<0;1;1m){2}$`).MatchString(readFile(r.file))
	})
}

func TestAClickThatHeedUsesReachesNoProgram(t *testing.T) {
	r := openListeners(t)
	link := r.awaitColour(mark).Min.Add(image.Pt(40, 6))
	r.changePage(func() { r.pointAt(link) })
	r.Output("xdotool", "keydown", "ctrl", "click", "1", "keyup", "ctrl")
	r.eventually("the link opens", func() bool {
		return readFile(filepath.Join(r.Folder, "xdg-open.out")) == "https://example.com/listening\n"
	})
	r.expect("")

	r.changePage(func() { r.press("ctrl+shift+d") })
	r.awaitNoKeyboard(r.first)
	r.clickAt(link.Add(image.Pt(0, 200)))
	r.awaitKeyboard(r.first)
	r.expect("")
}

func TestTheMiddleButtonIsTheProgramsOrPastesButNotBoth(t *testing.T) {
	r := openListeners(t)
	for _, selection := range []string{"clipboard", "primary"} {
		owner := r.Program(context.Background(), "xclip", "-selection", selection, "-quiet")
		owner.Stdin = bytes.NewReader([]byte("pasted"))
		r.StartProgram(owner)
		r.eventually("it is set", func() bool { return r.Peek("xclip", "-selection", selection, "-out") == "pasted" })
	}
	r.pointAt(r.awaitColour(mark).Min.Add(image.Pt(2, 2)))
	r.Output("xdotool", "click", "2")
	r.awaitStill(r.page())
	r.expect("\x1b[<1;1;1M\x1b[<1;1;1m")

	r.setPrimary("selected")
	r.pointAt(middleOf(r.page()))
	r.Output("xdotool", "keydown", "shift", "click", "2", "keyup", "shift")
	r.expect("selected")
}

func TestKeysTypedAheadOfAQuestionOrAPasteDoNotOvertakeIt(t *testing.T) {
	r := openListeners(t)
	r.changePage(func() { r.whileDaemonIsSlow("ctrl+shift+w", "y", "Return") })
	r.changePage(func() { r.press("Escape") })
	r.expect("")

	r.changePage(func() { r.whileDaemonIsSlow("ctrl+shift+g", "y", "Return") })
	r.changePage(func() { r.press("Escape") })
	r.expect("")

	r.setClipboard("pasted")
	r.press("--delay", "0", "ctrl+shift+v", "Return")
	r.expect("pasted\r")
}

// whileDaemonIsSlow presses keys before the daemon can answer the first of them.
func (w *window) whileDaemonIsSlow(keys ...string) {
	w.t.Helper()
	pid := w.DaemonPID()
	testkit.Must(w.t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { testkit.Must(w.t, syscall.Kill(pid, syscall.SIGCONT)) }()
	w.press(keys...)
	w.awaitStill(w.page())
}
