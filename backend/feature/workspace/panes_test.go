package workspace_test

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/session/layout"
	"heed/backend/testkit"
)

func (s *shop) move(move api.PaneMove) api.Tab {
	s.t.Helper()
	tab, err := s.Client.MovePanes(s.t.Context(), move)
	testkit.Must(s.t, err)
	return tab
}

func (s *shop) tabOf(terminalID string) api.Tab {
	s.t.Helper()
	all, err := s.Client.Layout(s.t.Context())
	testkit.Must(s.t, err)
	for _, tab := range all.Tabs {
		if tab.ID == s.Terminal(terminalID).TabID {
			return tab
		}
	}
	s.t.Fatalf("%s is in no tab of %+v", terminalID, all)
	return api.Tab{}
}

func TestAMovedPaneKeepsItsProgramMarkAndWorkspace(t *testing.T) {
	s := openShop(t)
	own := s.shell("--workspace", s.id)
	guest, _ := s.worktree("topic")
	before, err := s.Client.ChangeTerminal(t.Context(), guest, api.TerminalChange{Name: new("guest"), Unread: new(true)})
	testkit.Must(t, err)
	tab := s.move(api.PaneMove{TabID: before.TabID, Beside: own, Side: api.EdgeLeft})
	testkit.Must(t, s.Client.ChangeTab(t.Context(), tab.ID, api.TabChange{Index: new(0), WorkspaceID: &s.id}))
	check := func(when string, isSameProgram bool) {
		t.Helper()
		now := s.Terminal(guest)
		if (now.PID == before.PID) != isSameProgram || now.Name != "guest" || now.WorkspaceID != before.WorkspaceID || now.Attention != api.AttentionFinished {
			t.Errorf("%s, the terminal is %+v", when, now)
		}
		if got := s.tabOf(guest); got.WorkspaceID != s.id || strings.Join(layout.Terminals(got.Root), " ") != guest+" "+own {
			t.Errorf("%s, the tab is %+v", when, got)
		}
	}
	check("at once", true)
	s.Crash()
	check("after a crash", true)

	if alone := s.move(api.PaneMove{TerminalID: guest}); alone.WorkspaceID != before.WorkspaceID {
		t.Errorf("the pane became the tab %+v", alone)
	}
	s.move(api.PaneMove{TerminalID: guest, Beside: own, Side: api.EdgeLeft})
	s.Kill()
	s.Launch()
	check("after a power cut", false)
}

func TestRemovingAWorktreeEndsOnlyItsOwnPaneOfASharedTab(t *testing.T) {
	s := openShop(t)
	guest := s.shell("--workspace", s.id)
	own, _ := s.worktree("topic")
	s.move(api.PaneMove{TerminalID: guest, Beside: own, Side: api.EdgeRight})
	s.start(guest, "exec sleep 601")
	s.start(own, "exec sleep 602")
	account := s.account()
	if names(account, api.LossProgram, "601") || !names(account, api.LossProgram, "602") {
		t.Errorf("the account is %+v", account)
	}
	s.confirm(account)
	if s.isOpen(own) || s.tabOf(guest).WorkspaceID != s.id {
		t.Errorf("the tab is %+v", s.tabOf(guest))
	}
}
