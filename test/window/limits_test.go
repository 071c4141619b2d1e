//go:build window && screenshots

package window

import (
	"image"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/desktop"
	"heed/test/scripted"
)

// TestScreenshotsOfALimit leaves pictures in build/dist/pictures of the real Claude Code at a usage limit, with tabs that it has opened.
func TestScreenshotsOfALimit(t *testing.T) {
	s := newSession(t)
	claude := agents.Claude()
	lab := s.startLab(claude)
	s.Open(api.NewTerminal{Name: "notes"})
	w := s.openWindow()
	w.resize(image.Pt(1100, 620))
	tab := lab.NewTab(t)
	s.Open(api.NewTerminal{Name: "server"})
	tab.Run("ANTHROPIC_API_KEY= CLAUDE_CODE_OAUTH_TOKEN=made-up claude")
	shoot := func(name string) {
		w.Output("sleep", "3") // for programs to redraw
		w.Save(w.Display.Photograph(w.area()), desktop.PicturePath(name))
	}

	open := claude.Tools.Guarded("heed new --name reviewer -- claude; heed new --name tests")
	tab.Prompt(agents.Calling(open), scripted.Reply{Limit: &scripted.Limit{ResetsAt: time.Now().Add(2 * time.Hour)}})
	tab.Answer(claude.Screens.Permission, claude.Keys.Approve...)
	s.Await(tab.ID, "it is limited", func(terminal api.Terminal) bool { return !terminal.LimitedUntil.IsZero() })
	shoot("limit-unseen")
	w.show(tab.ID)
	shoot("limit")
	_, err := s.Client.Continue(t.Context(), tab.ID, api.ContinueAtReset{})
	testkit.Must(t, err)
	shoot("limit-continuing")
	w.press("ctrl+shift+b")
	shoot("limit-collapsed")
}
