package release

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

const (
	historyLines = 3000
	background   = "#123456"
)

func TestWhatTheReleaseStoredOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := newMachine(t, release, testkit.WithConfig("# mine\nsound = false\n\n[commands]\ntests = \"make test\"\n"))
		m.Launch()
		m.storeSettings()
		m.storeWorkspaces()
		m.storeTabs()
		m.storeAgentAndMessage()
		before := m.lastingState()
		// The defaults of settings that the release lacks.
		before.Settings.HookFolders = []string{}
		before.Settings.SaveHistory, before.Settings.HistoryDays, before.Settings.HistoryMegabytes = true, 30, 1024
		before.Settings.DarkColors, before.Settings.LightColors = map[string]string{}, map[string]string{}
		before.Settings.DarkImport, before.Settings.LightImport = map[string]string{}, map[string]string{}
		m.Stop()
		for _, stored := range []string{"tabs.json", "workspaces.json", "scrollback/*", "messages/*"} {
			if len(result(filepath.Glob(filepath.Join(m.Paths().State, stored))).of(t)) == 0 {
				t.Fatalf("the release stored no %s", stored)
			}
		}

		m.install(current)
		m.Launch()
		if diff := cmp.Diff(before, m.lastingState()); diff != "" {
			t.Errorf("the state differs (-release +current):\n%s", diff)
		}
		m.wantHistory("left")
		m.AwaitText("right", testkit.Prompt)
		m.heed("type", "right", "echo \"colour=$COLOUR.\"\r")
		m.AwaitText("right", "colour=teal.")
		m.heed("workspace", "worktree", "rm", "fix/login")
		m.heed("resume", "agent")
		m.AwaitText("agent", "[--resume roof-1]")
		m.Stop()
		if saved := readFile(t, filepath.Join(m.Paths().State, "tabs.json")); !strings.Contains(saved, background) {
			t.Errorf("the window's colours are lost:\n%s", saved)
		}
	})
}

func (m *machine) storeSettings() {
	m.heed("config", "set", "scrollback", "12345")
	m.heed("config", "set", "fontSize", "15.5")
	m.heed("config", "set", "theme", "light")

	// Only the page sets the colours, so the client has no method for it.
	palette := strings.Repeat(`"#000000",`, 15) + `"#ffffff"`
	colours := fmt.Sprintf(`{"foreground":"#eeeeee","background":%q,"cursor":"#eeeeee","palette":[%s]}`, background, palette)
	socket := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", m.Paths().Socket)
	}}
	defer socket.CloseIdleConnections()
	request := result(http.NewRequestWithContext(m.t.Context(), http.MethodPut, "http://heed/api/appearance", strings.NewReader(colours))).of(m.t)
	response, err := socket.RoundTrip(request)
	testkit.Must(m.t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		m.t.Fatalf("setting the colours: %s", response.Status)
	}
}

func (m *machine) storeWorkspaces() {
	m.heed("workspace", "add", gittest.Repository(m.t), "--name", "shop")
	m.heed("workspace", "setup", "shop", "true")
	inWorktree := m.heed("workspace", "worktree", "add", "shop", "fix/login")
	m.heed("rename", inWorktree, "login")
	m.heed("wait", inWorktree, "--timeout", "1m")
}

func (m *machine) storeTabs() {
	ctx := m.t.Context()
	left := m.shell("left", "--workspace", "shop")
	right := m.shell("right", "--beside", left, "--split", "right", "--env", "COLOUR=teal")
	below := m.shell("below", "--beside", right, "--split", "down", "--cwd", filepath.Join(m.Home, "bin"))
	for _, tab := range result(m.Client.Layout(ctx)).of(m.t).Tabs {
		if tab.ID == m.Terminal(left).TabID {
			tab.Root.Ratio = 0.3
			testkit.Must(m.t, m.Client.ChangeTab(ctx, tab.ID, api.TabChange{Root: &tab.Root, ActiveTerminalID: &right, Index: new(0), Selected: true}))
		}
	}
	result(m.Client.ChangeTerminal(ctx, below, api.TerminalChange{Muted: new(true)})).of(m.t)

	m.heed("type", left, fmt.Sprintf(`printf '\033[32mline\033[m %%d é界\n' $(seq %d)`+"\r", historyLines))
	m.AwaitText(left, fmt.Sprintf("line %d ", historyLines))
	m.heed("type", right, "heed report busy; heed report idle\r")
	m.AwaitStatus(right, api.StateIdle, api.AttentionFinished)
}

// storeAgentAndMessage leaves an agent in mid-turn, so that a message to it is parked.
func (m *machine) storeAgentAndMessage() {
	m.workingAgent("agent")
	m.heedPrints("parked", "send", "agent", "Then paint the door.\nIn green.")
}

// lastingState is all that the API shows and that a restart must not change.
type lastingState struct {
	Config     string
	Settings   api.Settings
	Layout     api.Layout
	Terminals  []api.Terminal
	Workspaces []api.Workspace
	Messages   []api.Message
	Problems   []api.Problem
}

func (m *machine) lastingState() lastingState {
	ctx := m.t.Context()
	state := lastingState{
		Config:   readFile(m.t, m.Paths().Config),
		Settings: result(m.Client.Settings(ctx)).of(m.t),
		Layout:   result(m.Client.Layout(ctx)).of(m.t),
		Problems: result(m.Client.Problems(ctx)).of(m.t),
	}
	for _, t := range result(m.Client.Terminals(ctx)).of(m.t) {
		lasting := api.Terminal{ID: t.ID, Name: t.Name, Cwd: t.Cwd, WorkspaceID: t.WorkspaceID, TabID: t.TabID, Muted: t.Muted, Parked: t.Parked}
		if t.Name != "agent" { // a restart cuts its turn off, which is a failure
			lasting.Attention = t.Attention
		}
		state.Terminals = append(state.Terminals, lasting)
	}
	for _, w := range result(m.Client.Workspaces(ctx)).of(m.t) {
		lasting := api.Workspace{ID: w.ID, Name: w.Name, Folder: w.Folder, Branch: w.Branch, ParentID: w.ParentID, Setup: w.Setup}
		state.Workspaces = append(state.Workspaces, lasting)
	}
	for _, message := range result(m.Client.Messages(ctx, "agent")).of(m.t) {
		message.Reason = ""
		state.Messages = append(state.Messages, message)
	}
	return state
}

func (m *machine) wantHistory(id string) {
	var history strings.Builder
	for line := range historyLines {
		fmt.Fprintf(&history, "line %d é界\n", line+1)
	}
	if got := m.heed("read", id, "--lines", "10000"); !strings.Contains(got, history.String()) {
		m.t.Errorf("the history is not whole; it has %d lines, and begins:\n%.500s", strings.Count(got, "\n"), got)
	}
}
