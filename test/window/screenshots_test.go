//go:build window && screenshots

package window

import (
	"context"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/desktop"
	"heed/test/scripted"
)

// TestScreenshots remakes docs/images, and leaves more pictures to look at in build/dist/pictures.
// The agent on show is the real Claude Code, against a scripted model. The other tabs only report a status.
func TestScreenshots(t *testing.T) {
	s := newSession(t)
	lab := s.startLab(agents.Claude(), testkit.WithEnv("HEED_GPU=on"))
	s.addRepositories()
	claude := s.Open(api.NewTerminal{Name: "fix checkout rounding", Workspace: "storefront"})
	w := s.openWindow()
	w.resize(image.Pt(1280, 760))
	shell := s.splitOffShell(claude)
	w.addOtherTabs()
	w.show(claude)
	gate := startFixing(lab, lab.Tab(t, claude))
	s.Type(shell, "clear; git log --format='%C(yellow)%h%Creset %s'; git status --short --branch\r")
	s.AwaitText(shell, "cart/total.go")
	w.shoot("window")

	w.press("ctrl+shift+o")
	w.awaitNoKeyboard(claude)
	gate.Open()
	lab.Tab(t, claude).AwaitScreen(lab.Agent.Screens.Permission)
	w.awaitTitle("(6) Heed")
	w.press("Down", "Down") // the second row, which opens beside the list
	w.shoot("dashboard")

	w.press("Escape")
	w.review(lab, claude, shell)
	w.shoot("review")
}

// review lets the agent finish, and leaves its turn's changes open with one comment.
func (w *window) review(lab *agents.Lab, claude, shell string) {
	w.Run("close", shell)
	w.show(claude)
	lab.Tab(w.t, claude).Answer(lab.Agent.Screens.Permission, lab.Agent.Keys.Approve...)
	w.Await(claude, "its changes are counted", func(t api.Terminal) bool { return t.Changes.Files > 0 })
	w.press("ctrl+shift+e")
	w.Output("sleep", "3")
	w.press("n", "j", "c")
	w.enter("Add a test with a 15% coupon and 8.25% tax.")
}

// shoot takes the window in both themes and at two sizes, and gives the docs the first.
func (w *window) shoot(name string) {
	wide := w.area().Size()
	for _, size := range []image.Point{wide, {800, 500}} {
		w.resize(size)
		for _, theme := range []string{"dark", "light"} {
			_, err := w.Client.ChangeSettings(context.Background(), map[string]any{"theme": theme})
			testkit.Must(w.t, err)
			w.awaitStyle(map[string]uint32{"dark": preferDark, "light": noPreference}[theme])
			// An agent's spinner never rests, so this waits only for programs to redraw.
			w.Output("sleep", "3")
			path := desktop.PicturePath(strings.Join([]string{name, theme, strconv.Itoa(size.X)}, "-"))
			w.Save(w.Display.Photograph(w.area()), path)
			if size == wide && theme == "dark" {
				w.Output("pngquant", "--force", "--strip", "--nofs", "--speed", "1", "--output", absolute("..", "..", "docs", "images", name+".png"), path)
			}
		}
	}
	w.resize(wide)
}

const totalSource = `package cart

// Total is what the customer pays, in cents.
func Total(items []Item, coupon Coupon) int {
	sum := subtotal(items)
	net := round(sum - coupon.Discount(sum))
	return round(net * (1 + taxRate))
}
`

func (s *session) addRepositories() {
	testkit.WriteFile(s.t, filepath.Join(s.Home, "storefront", "cart", "total.go"), totalSource)
	testkit.WriteFile(s.t, filepath.Join(s.Home, "storefront", "run-tests"), "#!/bin/sh\necho ok storefront/$1\n")
	testkit.WriteFile(s.t, filepath.Join(s.Home, ".gitconfig"), "[user]\nname = Heed\nemail = heed@example.org\n")
	for _, repository := range [][2]string{{"storefront", "main"}, {"billing-api", "retry-webhooks"}, {"docs", "main"}} {
		name, branch := repository[0], repository[1]
		s.Output("git", "init", "--initial-branch", branch, name)
		s.Output("git", "-C", name, "add", ".")
		for _, subject := range []string{"Add the cart", "Charge tax by region", "Accept coupons"} {
			s.Output("git", "-C", name, "commit", "--allow-empty", "--message", subject)
		}
		_, err := s.Client.NewWorkspace(context.Background(), api.NewWorkspace{Folder: filepath.Join(s.Home, name)})
		testkit.Must(s.t, err)
	}
	trust := filepath.Join(s.Home, ".claude.json")
	testkit.WriteFile(s.t, trust, strings.ReplaceAll(readFile(trust), `/project"`, `/storefront"`))
}

func (s *session) splitOffShell(beside string) string {
	shell := s.Open(api.NewTerminal{Beside: beside, Split: api.DirectionRight})
	root := &api.Pane{Split: api.DirectionRight, Ratio: 0.66, First: &api.Pane{TerminalID: beside}, Second: &api.Pane{TerminalID: shell}}
	testkit.Must(s.t, s.Client.ChangeTab(context.Background(), s.Terminal(shell).TabID, api.TabChange{Root: root}))
	s.Type(shell, `PS1='\[\e[34m\]\W\[\e[0m\] $ '`+"\r")
	return shell
}

func (w *window) addOtherTabs() {
	for _, tab := range []struct {
		workspace, name, program, state, message string
		seen                                     bool
	}{
		{"storefront", "migrate orders table", "claude", "blocked", "Approve: make migrate", false},
		{"storefront", "add coupon tests", "codex", "done", "Added 14 tests; all pass", false},
		{"storefront", "upgrade the router", "codex", "working", "Updating imports", false},
		{"billing-api", "retry failed webhooks", "copilot", "error", "Rate limit reached", false},
		{"billing-api", "choose queue library", "gemini", "blocked", "River or Asynq?", true},
		{"billing-api", "trace slow invoices", "claude", "working", "Reading the query plan", false},
		{"billing-api", "document refunds", "codex", "done", "Wrote docs/refunds.md", true},
		{"docs", "rewrite install guide", "pi", "working", "Editing install.md", false},
		{"docs", "fix broken links", "qwen", "done", "Fixed 6 links", false},
	} {
		other := w.openAgentCalled(tab.program, api.NewTerminal{Name: tab.name, Workspace: tab.workspace})
		w.show(w.first)
		other.print("> " + tab.name + "\n\n" + tab.message + "\n")
		other.report("working", "")
		w.AwaitStatus(other.id, api.StateWorking, api.AttentionNone)
		other.report(tab.state, tab.message)
		w.Await(other.id, "it reports", func(t api.Terminal) bool { return t.Detail == tab.message })
		if tab.seen {
			w.show(other.id)
		}
	}
	w.Open(api.NewTerminal{Workspace: "docs"})
}

// startFixing leaves the agent mid-turn, about to ask whether it may run the tests once the gate opens.
func startFixing(lab *agents.Lab, tab *agents.Tab) *scripted.Gate {
	const prompt = "totals are a cent off when a coupon applies"
	file := filepath.Join(lab.Home, "storefront", "cart", "total.go")
	calling := func(text, tool string, args map[string]any) scripted.Reply {
		return scripted.Reply{Text: text, Calls: []scripted.Call{{Name: tool, Args: args}}}
	}
	replies := []scripted.Reply{
		calling("I'll look at how the total is worked out.", "Read", map[string]any{"file_path": file}),
		calling("The discount is rounded before tax, and then again after.", "Edit", map[string]any{
			"file_path": file, "old_string": "round(sum - coupon.Discount(sum))", "new_string": "sum - coupon.Discount(sum)",
		}),
		calling("The changelog should say so.", "Write", map[string]any{
			"file_path": filepath.Join(lab.Home, "storefront", "docs", "changes.md"), "content": "# Changes\n\n- Totals are rounded once, after tax.\n",
		}),
		calling("Now it is rounded once.\n\nRunning the cart's tests.", "Bash", map[string]any{"command": "./run-tests cart", "description": "Run the cart's tests"}),
	}
	gate := scripted.NewGate()
	replies[len(replies)-1].Gate = gate
	replies = append(replies, scripted.Reply{Text: "Totals are now rounded once, after tax."})
	for turn, reply := range replies {
		lab.Model.Intercept(func(request scripted.Request) bool {
			spoken := slices.DeleteFunc(slices.Clone(request.Messages), func(m scripted.Message) bool { return m.Role != scripted.RoleModel })
			return len(request.Tools) > 0 && len(spoken) == turn
		}, reply)
	}
	tab.AwaitShell()
	tab.Run("claude --permission-mode acceptEdits")
	tab.Submit(prompt)
	tab.Await("the model holds its reply", gate.Holding)
	return gate
}
